import numpy as np
import pandas as pd
import pytest

from eval.tanaka import published
from eval.tanaka.baselines import generality, new_dale_chall
from eval.tanaka.cooccurrence import jaccard
from eval.tanaka.documents import eleven_points, probabilities
from eval.tanaka.ranking import at_most_ten
from eval.tanaka.selection import eliminate, measurer
from rerank import Models
from rerank.signals.words import Words


@pytest.mark.parametrize("measure", published.MEASURES)
def test_elimination_drops_noise_first_and_the_strongest_feature_last(measure):
    features = pd.DataFrame(np.random.default_rng(0).random((300, 3)), columns=["strong", "noise", "weak"])
    measured = measurer(
        features, (0.7 * features.strong + 0.3 * features.weak).to_numpy(), np.arange(300) % 5
    )
    assert [name for name, _ in eliminate(tuple(features), measured, measure)] == [
        "-",
        "noise",
        "weak",
        "strong",
    ]


def test_jaccard():
    coefficients = jaccard(np.array([[4, 2, 0], [2, 3, 0], [0, 0, 0]]))
    assert coefficients[0] == pytest.approx([np.nan, 2 / 5, 0], nan_ok=True)


def test_a_label_of_3_is_neither_high_nor_low():
    labels = pd.DataFrame({"concreteness": [5, 4, 3, 3, 1], "comprehensibility": [5, 3, 4, 2, 4]})
    assert probabilities(labels) == pytest.approx([1 / 2, 1, 0, 1 / 3])


def test_eleven_points():
    assert (
        eleven_points([False, True, True, False, False, True], [6, 5, 4, 3, 2, 1])
        == [2 / 3] * 7 + [1 / 2] * 4
    )


def test_draws_keep_at_most_ten_passages_of_one_query():
    draws = (
        at_most_ten(pd.DataFrame({"query": ["a"] * 30 + ["b"] * 4, "id": range(34)}))
        .groupby("query")
        .id.agg(set)
    )
    assert len(draws["a.0"]) == 10 and draws["a.0"] != draws["a.1"] and draws["b.0"] == {30, 31, 32, 33}


def test_dale_chall_and_generality():
    words = Words.of(["The cats ruminate. The 12 cats sit."], Models().lexicon)
    assert new_dale_chall(words, ["the", "cat", "sit"]) == pytest.approx(64 - 95 / 6 - 0.69 * 3)
    assert generality(words, {"the": 1000, "rare": 10}) == pytest.approx(
        (2 * np.log(1000) + 4 * np.log(10)) / 6
    )
