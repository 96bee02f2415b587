import numpy as np
import pytest

from rerank import Models, Reranker, RerankError, Searcher, rank, read_topics, save_run
from rerank.formats import read_qrels
from rerank.ranking.learned import RelevanceModel
from rerank.signals.model_file import write_model
from rerank.signals.models import shipped_models
from rerank.training.relevance import Example, fit, from_file


@pytest.fixture(scope="module")
def train(sample, sample_index, tmp_path_factory):
    run, searcher = tmp_path_factory.mktemp("run") / "bm25.run", Searcher(sample_index, Reranker(depth=0))
    save_run(run, searcher.search_topics(read_topics(sample / "topics.tsv")), searcher.reranker)
    given = {
        "topics": sample / "topics.tsv",
        "qrels": sample / "qrels.txt",
        "documents": sample / "corpus.jsonl",
    }
    return lambda **changes: from_file(run, shipped_models(), **given | changes)


def test_fitting_finds_the_feature_that_matters_for_each_length():
    generator = np.random.default_rng(0)

    def example(length_class):
        features = dict(zip(["first_stage", "short", "long"], generator.normal(size=(3, 30)), strict=True))
        grades = 1.0 * (features["long" if length_class else "short"] > 1)
        return Example("q", [""] * 30, features, length_class, grades)

    model = fit([[example(length_class) for _ in range(40)] for length_class in (0, 1)], 0.01)
    assert model.passages[1] > 5 * abs(model.passages[2])
    assert model.documents[2] > 5 * abs(model.documents[1])


def test_a_users_model_beats_the_first_stage_and_is_the_one_that_ranks(train, sample_index, tmp_path):
    trained = train()
    assert trained.figures["queries"] == 12
    assert trained.figures["learned nDCG@10"] > trained.figures["first stage nDCG@10"]
    assert train(documents=Searcher(sample_index).index).figures == trained.figures

    write_model(tmp_path / "relevance.npz", trained.files["relevance"])
    docs = ["A red brick.", "Brick, brick and more brick?", "Justice matters."]
    own, shipped = (
        rank("brick", docs, models=models).parts["relevance"] for models in (Models(tmp_path), None)
    )
    assert own != pytest.approx(shipped)


def test_the_shipped_model_has_the_features_that_training_gives(train):
    shipped = shipped_models().load("relevance", RelevanceModel.from_arrays)
    assert shipped.features == train().files["relevance"]["features"].tolist()


def test_too_few_judged_queries_are_refused(train, sample, tmp_path):
    grades = read_qrels(sample / "qrels.txt")["1"]
    (tmp_path / "qrels").write_text("".join(f"1 0 {id} {int(grade)}\n" for id, grade in grades.items()))
    with pytest.raises(RerankError, match=r"only 1 of the queries.*at least 10"):
        train(qrels=tmp_path / "qrels")
