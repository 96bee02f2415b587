from pathlib import Path

import pytest

from rerank.errors import RerankError
from rerank.formats import Document, read_collection, read_qrels, read_run, read_topics


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    """The id of a data set registered from local files."""
    folder = tmp_path_factory.mktemp("dataset")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IR_DATASETS_HOME", str(folder))
        ir_datasets = pytest.importorskip("ir_datasets")
        formats = ir_datasets.formats

        def local(name, text):
            (folder / name).write_text(text, encoding="utf-8")
            return ir_datasets.util.LocalDownload(folder / name)

        topics = "<top>\n<num> Number: 1\n<title> bricks\n<desc> Description:\nRed ones\n"
        topics += "<narr> Narrative:\nAny\n</top>\n"
        docs = formats.TsvDocs(local("docs", "d1\tA red brick\nd2\tJustice\n"))
        ir_datasets.registry.register("formats-test", ir_datasets.Dataset(docs))
        ir_datasets.registry.register(
            "formats-test/v1.1",
            ir_datasets.Dataset(
                docs,
                formats.TrecQueries(local("topics", topics)),
                formats.TrecQrels(local("qrels", "1 0 d1 2\n"), {}),
                formats.TrecScoredDocs(local("run", "1 Q0 d2 2 1.0 t\n1 Q0 d1 1 2.0 t\n")),
            ),
        )
        yield "formats-test/v1.1"


def test_an_id_serves_for_every_input(dataset):
    assert list(read_collection(dataset)) == [Document("d1", "A red brick"), Document("d2", "Justice")]
    assert read_topics(Path(dataset)) == {"1": "bricks"}
    assert read_topics(dataset, field="desc") == {"1": "Red ones"}
    assert read_qrels(dataset) == {"1": {"d1": 2}}
    assert list(read_run(dataset)["1"].items()) == [("d1", 2), ("d2", 1)]


def test_a_file_of_the_same_name_wins(dataset, file, tmp_path, monkeypatch):
    file(dataset, "9\tlocal\n")
    monkeypatch.chdir(tmp_path)
    assert read_topics(dataset) == {"9": "local"}


@pytest.mark.parametrize(
    ("name", "message"),
    [("formats-test", "has no queries"), ("absent/set", "no such file, folder or ir_datasets id")],
)
def test_refusals(dataset, name, message):
    with pytest.raises(RerankError, match=message):
        read_topics(name)
