import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rerank.errors import RerankError
from rerank.training.data import data_path
from rerank.training.embeddings import spacy_key
from rerank.training.words import build_lexicon, mrc_nouns
from rerank.training.words.ratings import as_entry, own_ratings, pooled, with_own


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("Ice-Cream", "ice cream"),
        (" Café ", "cafe"),
        ("don’t", "don't"),
        ("shepherd's pie", "shepherd pie"),
        (".22 caliber", None),
        ("one two three four five", None),
        ("", None),
    ],
)
def test_entries_are_spelt_as_the_lexicon_spells_them(text, entry):
    assert as_entry(text) == entry


@given(st.text("abS-' é", max_size=12))
def test_an_entry_is_its_own_spelling(text):
    entry = as_entry(text)
    assert entry is None or as_entry(entry) == entry


def test_a_second_panel_moves_to_the_first_ones_scale():
    main = pd.Series(np.linspace(1, 5, 201))
    other = pd.Series([*(main * 100 + 50), 350])
    assert pooled(main, other).to_numpy() == pytest.approx([*main, 3])


def test_own_ratings_replace_published_ones_and_weigh_more():
    published = pd.DataFrame({"concreteness": [5.0, 1.5], "age": [4, 9], "weight": 1.0}, ["cloud", "idea"])
    table = with_own(published, own_ratings({"Cloud": 1, "cloud": 2, "kubelet": 2}))
    assert table.concreteness.to_dict() == {"cloud": 1.5, "idea": 1.5, "kubelet": 2}
    assert table.weight["cloud"] > table.weight["idea"]
    assert table.age["cloud"] == 4


@pytest.mark.parametrize("ratings", [{"brick": 7}, {"brick": float("nan")}, {"b2b": 3}])
def test_bad_ratings_are_refused_before_any_work(ratings, tmp_path):
    with pytest.raises(RerankError, match=next(iter(ratings))):
        build_lexicon(tmp_path / "lexicon.npz", ratings)


def test_missing_data_names_the_setting(monkeypatch, tmp_path):
    monkeypatch.delenv("RERANK_DATA", raising=False)
    with pytest.raises(RerankError, match="set RERANK_DATA"):
        data_path("norms")
    monkeypatch.setenv("RERANK_DATA", str(tmp_path))
    with pytest.raises(RerankError, match="norms: not found"):
        data_path("norms")


def test_keys_are_spacys():
    assert spacy_key("coffee") == 3197928453018144401


def test_mrc_nouns_have_the_papers_range_and_even_folds(data):
    nouns = mrc_nouns()
    assert len(nouns) == 3774
    assert nouns.perceivability.agg(["min", "max"]).tolist() == pytest.approx([0.097, 0.950], abs=0.001)
    assert set(nouns.fold.value_counts()) == {754, 755}
