import random

import numpy as np
import pytest

from rerank.errors import RerankError
from rerank.formats import read_collection, write_records
from rerank.signals.model_file import read_model, write_model
from rerank.signals.models import Models, shipped_models
from rerank.signals.readability.layout import Layout
from rerank.signals.readability.ngrams import SLOTS, ngram_scores
from rerank.signals.scorer import Scorer
from rerank.training.snippets import cross_validate, from_file, kanungo
from rerank.training.snippets.default import _ngram_counts
from rerank.training.snippets.rated import read_rated, research_snippets

MODELS = shipped_models()


@pytest.fixture(scope="module")
def records(sample):
    """From a judge of odd taste, who gives shouting 10 out of 10 and prose 0."""
    texts = [each.text[:120] for each in read_collection(sample / "corpus.jsonl")][:60]
    return [
        {"query": f"topic {number}", "text": shown, "readability": rating}
        for number, text in enumerate(texts)
        for shown, rating in ((text, 0), (text.upper(), 10))
    ]


@pytest.fixture
def saved(tmp_path):
    def save(records):
        write_records(tmp_path / "ratings.csv", records)
        return tmp_path / "ratings.csv"

    return save


@pytest.mark.parametrize("paper", [False, True])
def test_learns_a_users_taste_on_their_scale(records, saved, tmp_path, paper):
    trained = from_file(saved(records), MODELS, scale=(0, 10), paper=paper)
    assert trained.figures["snippets"] == len(records) and trained.figures["r"] > 0.9
    write_model(tmp_path / "own" / "readability.npz", trained.files["readability"])
    text = "The best butter is made from the cream of cows that are fed on grass, and it keeps for weeks."
    prose, shouting = Scorer(Models(tmp_path / "own")).snippets([text, text.upper()])["readability"]
    assert prose < 2 and shouting > 4


def test_cross_validation_cannot_learn_noise(records, saved):
    """Each text comes twice with one label, so a split that ignored queries would score high."""
    ratings = random.Random(0).choices(range(1, 6), k=len(records))
    noise = [each | {"readability": rating} for each, rating in zip(records, ratings, strict=True)] * 2
    assert from_file(saved(noise), MODELS).figures["r"] < 0.3


def test_training_and_scoring_count_the_same_ngrams(records, saved):
    layout = Layout(*read_rated(saved(records), MODELS, "utf-8", (0, 10)).read(MODELS))
    weights = np.random.default_rng(0).integers(-99, 99, SLOTS, np.int16)
    np.testing.assert_allclose(_ngram_counts(layout) @ weights, ngram_scores(layout, weights), atol=1e-6)


def test_bad_ratings(records, saved):
    for bad, scale, message in [
        (records, (1, 5), r"ratings.csv.*2.*off the scale"),
        (records[:30], (0, 10), "give at least 100"),
        ([each | {"query": "one"} for each in records], (0, 10), "of 1 queries"),
        ([each | {"readability": 3} for each in records], (1, 5), "every rating is the same"),
        ([each | {"readability": ""} for each in records], (1, 5), "rates 0 snippets"),
        ([{"text": "Cats nap."}], (1, 5), "no 'readability' field"),
    ]:
        with pytest.raises(RerankError, match=message):
            from_file(saved(bad), MODELS, scale=scale)


def test_the_papers_shipped_trees_have_two_splits_and_its_shrinkage():
    trees = read_model(Models("kanungo").path("readability"))["trees"].tobytes().decode()
    count = trees.count("\nTree=")
    assert 100 < count <= kanungo.MOST_TREES
    assert trees.count("\nnum_leaves=3\n") == count and trees.count("\nshrinkage=0.05\n") == count - 1


def test_accuracy_on_real_snippets_of_unseen_queries(data):
    rated = research_snippets(MODELS)
    scores = cross_validate(rated, read_model(MODELS.path("readability"))["openers"], MODELS)
    assert np.corrcoef(scores[rated.is_real], rated.labels[rated.is_real])[0, 1] >= 0.87
