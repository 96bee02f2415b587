"""From fit to file, on an invented language in which a word's first feature is its concreteness."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from rerank.signals.lexicon import Lexicon
from rerank.signals.words import Words
from rerank.training.words import Accuracy
from rerank.training.words.build import lexicon_arrays, lexicon_rows
from rerank.training.words.endings import ending_rows, longest_ending
from rerank.training.words.material import Material, usage_shares
from rerank.training.words.model import FROM_RELATIVES, RANGES, predict
from rerank.training.words.network import Network
from rerank.training.words.relatives import families, outside_family, spelling_relations
from rerank.training.words.validation import cross_validate, predict_without

STEMS = ["".join(letters) for letters in product("bdfgk", "aeiou", "lmnpr", "tvxz")]
PLAIN = len(STEMS)


@pytest.fixture(scope="module")
def material():
    spellings = STEMS + [f"{stem}s" for stem in STEMS]
    facts = {"frequency": 2, "spoken_frequency": 1.3, "syllables": 1, "stop": 0, "listed": 1}
    words = pd.DataFrame(facts | {"noun": 1, "verb": 0, "adjective": 0, "name": 0}, spellings, dtype=float)
    family = families(spellings, {word: [word[:4]] for word in spellings})
    expressions = pd.Index([f"{first} {last}" for first, last in zip(STEMS, STEMS[::-1], strict=True)])
    return Material(
        words=words,
        features=np.random.default_rng(0).normal(size=(len(words), 8)).astype("f"),
        plain=np.tile(np.arange(PLAIN), 2),
        inflected=np.repeat([0, 1], PLAIN),
        family=family,
        relations=[outside_family(each, family) for each in spelling_relations(spellings, set(STEMS))],
        expressions=expressions,
        expression_features=np.zeros((PLAIN, 1), "f"),
        expression_forms={entry + ending: entry for entry in expressions for ending in ("", "s")},
    )


@pytest.fixture(scope="module")
def ratings(material):
    truth = 3 + material.features[:PLAIN, 0] / 2
    words = pd.DataFrame(dict.fromkeys([*RANGES, *FROM_RELATIVES], truth), STEMS)
    expressions = pd.DataFrame({"concreteness": truth[::-1]}, material.expressions)
    return pd.concat([words, expressions]).assign(weight=1.0)


def test_the_network_learns_a_curve_from_rows_with_gaps():
    features = np.random.default_rng(0).normal(size=(2000, 4)).astype("f")
    truth = np.column_stack([abs(features[:, 0]), 50 + features[:, 1]])
    targets = truth.copy()
    targets[::2, 0] = targets[1::2, 1] = np.nan
    network = Network(hidden=(32,), epochs=60, input_dropout=0, rate=0.01, decay=0).fit(features, targets)
    assert abs(network.predict(features) - truth).mean() < 0.1


def test_the_network_settles_where_the_weights_say():
    targets = np.tile([[0.0], [4.0]], (500, 1))
    network = Network(hidden=(4,), epochs=100, rate=0.02, decay=0).fit(
        np.zeros((1000, 1), "f"), targets, 1 + targets / 2
    )
    assert network.predict(np.zeros((1, 1), "f")).item() == pytest.approx(3, abs=0.1)


def test_cross_validation_finds_signal_and_none_in_noise(material, ratings):
    rated = ratings.concreteness[STEMS]
    assert cross_validate(material, ratings, rated).r > 0.8
    noise = pd.Series(np.random.default_rng(1).permutation(rated), STEMS)
    assert abs(cross_validate(material, ratings.assign(concreteness=noise), noise).r) < 0.15


def test_no_rating_of_a_test_entry_or_its_inflections_reaches_the_fit(material, ratings):
    test = pd.Index([STEMS[0], material.expressions[5]])
    spiked = ratings.copy()
    for entry in [*test, *(test + "s")]:
        spiked.loc[entry] = 99
    pd.testing.assert_frame_equal(
        predict_without(material, spiked, test, members=1),
        predict_without(material, ratings, test, members=1),
    )


def test_the_written_lexicon_gives_back_the_predictions(material, ratings):
    predicted = predict(material, ratings, members=1)
    assert Accuracy.of(predicted.concreteness, ratings.concreteness[material.expressions]).r > 0.7
    assert predicted.concreteness["balts"] == predicted.concreteness["balt"]
    rows = lexicon_rows(material, predicted)
    words = Words.of(["Balts, balt-kurz, zzzat"], Lexicon(lexicon_arrays(rows)))
    expected = rows.concreteness[["balts", "balt kurz", "balt kurz", "-t"]]
    assert words.lexicon["concreteness"][words.units] == pytest.approx(expected.to_numpy(), abs=0.011)


def test_a_compound_is_related_to_its_parts():
    words = ["cat", "fish", "catfish", "happy", "happiness"]
    starts, ends, *_ = (each.toarray() for each in spelling_relations(words, set(words)))
    assert np.argwhere(starts).tolist() == [[2, 0], [4, 3]]
    assert np.argwhere(ends).tolist() == [[2, 1]]


def test_many_uses_outweigh_the_prior_and_none_leave_it():
    words = pd.Index([*STEMS, "often", "never"])
    tally = pd.DataFrame({"uses": 10, "noun": 8}, STEMS)
    tally.loc["often"] = 1000, 0
    shares = usage_shares(words, np.zeros((len(words), 2), "f"), [tally]).noun
    assert shares["often"] < 0.01
    assert shares["never"] == pytest.approx(0.8, abs=0.05)


def test_a_few_odd_words_make_no_ending():
    concreteness = {f"{stem}fish": 5 for stem in STEMS[:40]} | {"raffish": 1, "sniffish": 1, "hope": 1}
    words = pd.DataFrame({"concreteness": concreteness})
    endings = ending_rows(words.assign(frequency=2, spoken_frequency=1, syllables=2, listed=1, name=0))
    assert endings.concreteness[longest_ending("blorffish", endings.index)] > 4.5
    assert longest_ending("blorf", endings.index) == "-"
    assert not endings.listed.any()
