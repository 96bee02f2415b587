import pytest

from rerank import Models, Reranker, Scorer, Searcher


@pytest.fixture
def rated(cli, tmp_path):
    ratings = "word,concreteness\nDisease,5\nblorfness,4.5\nquantum blorf,1.25\n"
    (tmp_path / "ratings.csv").write_text(ratings, encoding="utf-8")
    cli("train", "ratings", "--input", tmp_path / "ratings.csv", "--output", tmp_path / "models")
    return Models(tmp_path / "models")


def test_a_users_ratings_lie_over_the_lexicon(rated):
    words = ["disease", "blorfness", "Quantum blorf", "brick"]
    ours, theirs = Scorer().words(words), Scorer(rated).words(words)
    assert theirs["concreteness"].tolist() == [5, 4.5, 1.25, ours["concreteness"][3]]
    assert theirs["imageability"][0] == ours["imageability"][0]


def test_they_reach_documents_and_outdate_stored_signals(rated, sample_index):
    assert Scorer(rated).documents(["The blorfness."])["concreteness_avg"].tolist() == [4.5]
    hits = Searcher(sample_index, Reranker(models=rated)).search("disease")
    texts = [hit.document.contents for hit in hits]
    fresh, shipped = (Scorer(models).documents(texts)["concreteness"].tolist() for models in (rated, None))
    assert [hit.signals["concreteness"] for hit in hits] == fresh != shipped
