import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rerank.text.fold import fold, original_offsets
from rerank.text.keys import KeyTable, keys_of_words
from rerank.text.tokens import Gap, Tokens

awkward_text = st.text(st.sampled_from("ab Z1.,'\n-!é’…中\x00\u0301"), max_size=40) | st.text(max_size=40)


def spelled(text):
    tokens = Tokens.of([text])
    return [word.decode() for word in tokens.spellings(np.arange(len(tokens)))]


def test_tokens_keep_contractions_and_numbers_whole():
    text = "Don’t pay 1,000.50 for Zoë's well-known 'café'."
    assert spelled(text) == ["don't", "pay", "1,000.50", "for", "zoe", "well", "known", "cafe"]


@pytest.mark.parametrize(
    ("text", "sentences", "paragraphs"),
    [
        ("Dr. Wu paid 3.50 for tea.She left.", 2, 1),
        ("Cats nap.\n\nDogs dig.", 2, 2),
        ("Cats nap.\r\n \r\nDogs dig.", 2, 2),
        ("A title\nThe line is wrapped\nin two, as\nwe see.", 2, 1),
        ("See example.com or ASP.NET, e.g. in the U.S. today! Why? no idea. fine", 4, 1),
        ("...", 0, 0),
    ],
)
def test_sentences_and_paragraphs(text, sentences, paragraphs):
    tokens = Tokens.of([text])
    assert (len(tokens.sentences) - 1, len(tokens.paragraphs) - 1) == (sentences, paragraphs)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("don’t", "don't"),
        ("so…", "so..."),
        ("cafe\u0301 café", "cafe cafe"),
        ("donâ\x80\x99t donâ€™t", "don't don't"),
        ("ﬁne\u00adly", "finely"),
    ],
)
def test_ways_to_type_a_text_fold_alike(typed, plain):
    assert fold(typed) == plain.encode()


def test_offsets_lead_back_to_the_original():
    text = "“Zoë’s” ﬁne… cafe\u0301 itâ\x80\x99s слово"
    tokens = Tokens.of([text])
    edges = original_offsets(text, np.array([tokens.starts, tokens.ends]).T - tokens.bounds[0])
    assert [text[start:end] for start, end in edges] == [
        "Zoë’s",
        "ﬁne",
        "cafe\u0301",
        "itâ\x80\x99s",
        "слово",
    ]


def test_gaps_name_the_marks_between_tokens():
    tokens = Tokens.of(["... a, b | c ...", "(d)"])
    assert tokens.after.tolist() == [Gap.COMMA, Gap.BAR, Gap.ELLIPSIS, Gap.BRACKET]
    assert tokens.leading.tolist() == [Gap.ELLIPSIS, Gap.BRACKET]


@given(st.lists(awkward_text, max_size=5))
def test_a_text_is_cut_the_same_in_any_batch(texts):
    batch = Tokens.of(texts)
    for number, text in enumerate(texts):
        alone, (first, stop) = Tokens.of([text]), batch.offsets[number : number + 2]
        assert batch.keys[first:stop].tolist() == alone.keys.tolist()
        assert batch.after[first:stop].tolist() == alone.after.tolist()
        assert [s - first for s in batch.sentences if first <= s <= stop] == alone.sentences.tolist()


@given(st.text("abC 12-.\n", max_size=60))
def test_tokens_agree_with_a_regular_expression(text):
    assert spelled(text) == re.findall(r"(?:[a-z0-9]|(?<=\d)\.(?=\d))+", text.lower())


@given(
    st.sets(st.text("ab", min_size=1, max_size=30), max_size=40),
    st.lists(st.text("ab", min_size=1, max_size=30)),
)
def test_the_key_table_agrees_with_a_dict(known, asked):
    places = {word: place for place, word in enumerate(known)}
    asked = [*asked, *known]
    table = KeyTable(keys_of_words([word.encode() for word in places]))
    assert table.find(keys_of_words([word.encode() for word in asked])).tolist() == [
        places.get(w, -1) for w in asked
    ]
