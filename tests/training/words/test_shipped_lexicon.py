import re

import pandas as pd
import pytest

from rerank.signals.models import SHIPPED, shipped_models
from rerank.signals.words import Words
from rerank.training.words.build import STEPS
from rerank.training.words.model import RANGES
from rerank.training.words.ratings import ENTRY


@pytest.fixture(scope="module")
def table():
    lexicon = shipped_models().lexicon
    return pd.DataFrame({column: lexicon[column][:-1] for column in STEPS}, lexicon.entries)


def concreteness(text):
    words = Words.of([text], shipped_models().lexicon)
    return words.lexicon["concreteness"][words.units].mean()


def test_entries_are_distinct_well_formed_and_in_range(table):
    assert (SHIPPED / "lexicon.npz").stat().st_size < 4_500_000
    assert table.index.is_unique
    assert all(ENTRY.fullmatch(entry) or re.fullmatch("-[a-z]{0,8}", entry) for entry in table.index)
    words = table[~table.index.str.contains("[ -]")]
    assert len(words) > 130_000
    for column, (low, high) in RANGES.items():
        assert words[column].between(low, high).all()


@pytest.mark.parametrize("text", ["brick", "bricks", "geese", "ice cream", "ice-creams", "blorffish"])
def test_concrete(text):
    assert concreteness(text) > 4


@pytest.mark.parametrize("text", ["justice", "ideas", "although", "don't", "blorfness", "blorfism"])
def test_abstract(text):
    assert concreteness(text) < 2.6


@pytest.mark.parametrize("idiom", ["red tape", "cold feet", "kick the bucket"])
def test_an_idiom_is_more_abstract_than_its_words(idiom):
    assert concreteness(idiom) < concreteness(idiom.replace(" ", ", ")) - 0.5


def test_plain_facts(table):
    assert table.syllables[["idea", "baked", "the"]].tolist() == [3, 1, 1]
    assert table.stop[["the", "don't", "brick"]].tolist() == [1, 1, 0]
    assert table.listed[["received", "recieve", "-"]].tolist() == [1, 0, 0]
    assert min(table.noun["brick"], table.verb["is"], table.adjective["happy"], table.name["london"]) > 0.8
    assert table.age["dogs"] < 6 < 11 < table.age["hypertension"]
