import json
import random
import shutil
from itertools import product

import pytest

from rerank import (
    Document,
    Index,
    Models,
    Reranker,
    RerankError,
    Searcher,
    annotate,
    build_index,
    rank,
    read_collection,
)
from rerank.retrieval.jvm import java
from rerank.signals.models import SHIPPED

CATS = [Document("a", "The cat sat on a mat.", "Cats"), Document("007", " \x00"), Document("中", "猫 cat")]
RECORDS = [
    {"id": "a", "contents": "The cat sat on a mat."},
    {"id": "b", "contents": "A cat implies obligations."},
]


def found(folder, query="cat", **options):
    return [(hit.id, hit.score) for hit in Searcher(Index(folder, **options)).search(query, 100)]


def test_every_document_is_accounted_for_and_pyserini_reads_them(tmp_path, lucene_searcher):
    report = build_index(CATS, tmp_path / "index")
    assert (report.indexed, report.empty) == (2, ["007"])
    assert {hit.id: hit.document for hit in Searcher(tmp_path / "index").search("cat")} == {
        "a": CATS[0],
        "中": CATS[2],
    }
    raw = json.loads(lucene_searcher(str(tmp_path / "index")).doc("a").raw())
    assert raw == {"id": "a", "contents": "Cats\nThe cat sat on a mat.", "title": "Cats"}


def test_an_index_is_replaced_only_when_told_to(tmp_path):
    build_index(CATS, tmp_path / "index")
    with pytest.raises(RerankError, match="--overwrite"):
        build_index([Document("new", "cat")], tmp_path / "index")
    assert len(found(tmp_path / "index")) == 2
    build_index([Document("new", "cat")], tmp_path / "index", overwrite=True)
    assert [id for id, _ in found(tmp_path / "index")] == ["new"]


@pytest.mark.parametrize("name", ["notes.txt", "_notes.txt", "signals/notes.txt"])
@pytest.mark.parametrize("is_index", [False, True])
def test_overwriting_never_deletes_a_users_file(tmp_path, sample_index, name, is_index):
    folder = tmp_path / "index"
    if is_index:
        shutil.copytree(sample_index, folder)
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("mine", encoding="utf-8")
    with pytest.raises(RerankError, match=r"not an index|no part of"):
        build_index(CATS, folder, overwrite=True)
    assert (folder / name).read_text(encoding="utf-8") == "mine"


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        ([*CATS, CATS[0]], "twice"),
        ([Document("a b", "cat")], "white space"),
        ([Document("a", "")], "no document"),
        ([], "no document"),
    ],
)
def test_a_bad_collection_leaves_nothing_behind(tmp_path, documents, message):
    with pytest.raises(RerankError, match=message):
        build_index(documents, tmp_path / "index")
    assert [path.name for path in tmp_path.iterdir() if "lock" not in path.name] == []


def test_the_store_finds_ids_that_begin_with_one_another(tmp_path):
    names = ["".join(letters) for size in (1, 2, 3, 9) for letters in product("aé", repeat=size)]
    stored = random.Random(0).sample(names, len(names) // 2)
    build_index([Document(id, "A cat.") for id in stored], tmp_path / "index")
    source, rows = Index(tmp_path / "index").source, {id: row for row, id in enumerate(stored)}
    for wanted in (names, names[:6], ["", "0", "ü" * 50], []):
        assert source.find(wanted).tolist() == [rows.get(id, -1) for id in wanted]


def test_stored_signals_equal_fresh_ones(sample, sample_index):
    first = Searcher(sample_index, Reranker(depth=0)).search("disease symptoms", 100)
    contents = {document.id: document.contents for document in read_collection(sample / "corpus.jsonl")}
    fresh = rank("disease symptoms", [contents[id] for id in first.ids], first.scores, first.ids)
    assert found(sample_index, "disease symptoms") == [(hit.id, hit.score) for hit in fresh]


def test_other_models_score_afresh(tmp_path, sample_index):
    shutil.copy(SHIPPED / "comprehensibility.npz", tmp_path / "concreteness.npz")
    signals = Searcher(sample_index, Reranker(models=Models(tmp_path))).search("disease")[0].signals
    assert signals["concreteness"] == pytest.approx(signals["comprehensibility"])


@pytest.mark.parametrize("flag", ["-storeRaw", "-storeContents"])
def test_pyserinis_index_gives_the_same_with_and_without_a_store(tmp_path, pyserini_index, flag):
    folder = pyserini_index(RECORDS, flag)
    before = found(folder)
    assert annotate(folder, tmp_path / "elsewhere") == 2
    assert not (folder / "signals").exists()
    annotate(folder)
    assert len(before) == 2
    assert found(folder) == found(folder, signals=tmp_path / "elsewhere") == before


def test_a_changed_index_is_noticed_and_annotate_mends_it(pyserini_index):
    folder = pyserini_index(RECORDS, "-storeRaw")
    annotate(folder)
    indexer = java("io.anserini.index.SimpleIndexer")(
        ["-index", str(folder), "-input", "", "-collection", "JsonCollection", "-append", "-storeRaw"]
    )
    indexer.writer.deleteDocuments(
        java("org.apache.lucene.search.TermQuery")(java("org.apache.lucene.index.Term")("id", "a"))
    )
    indexer.addRawDocument(json.dumps({"id": "a", "contents": "A new cat."}))
    indexer.close()
    with pytest.raises(RerankError, match="rerank annotate"):
        found(folder)
    annotate(folder)
    assert {hit.id: hit.document.text for hit in Searcher(folder).search("cat")} == {
        "a": "A new cat.",
        "b": RECORDS[1]["contents"],
    }


def test_an_index_without_text_serves_bm25_alone(pyserini_index):
    folder = pyserini_index(RECORDS)
    assert len(Searcher(folder, Reranker(depth=0)).search("cat").ids) == 2
    with pytest.raises(RerankError, match="stores no text"):
        found(folder)


@pytest.mark.parametrize("processes", [1, 2])
def test_a_run_that_needs_no_text_reads_none(pyserini_index, processes):
    unweighted = Reranker(relevance="first-stage", concreteness=0, readability=0, comprehensibility=0)
    searcher = Searcher(pyserini_index([{"id": "a", "contents": "A cat."}]), unweighted)
    assert dict(searcher.search_topics({"1": "cat"}, processes=processes))["1"].ids == ["a"]


def test_pyserinis_duplicate_ids_are_refused(pyserini_index):
    with pytest.raises(RerankError, match="'a' 2 times"):
        found(pyserini_index([RECORDS[0], RECORDS[0]], "-storeRaw"))


def test_a_missing_index_is_named(tmp_path):
    with pytest.raises(RerankError, match="not a Lucene index"):
        Searcher(tmp_path / "nothing")
