import pytest
from hypothesis import given
from hypothesis import strategies as st

from rerank.errors import RerankError
from rerank.signals.scorer import Scorer
from rerank.snippets.writer import Snippet, write_snippets

FILLER = "The valley is quiet in winter, and few people pass through it. " * 6
MENU = "\n".join(["Home", "Butter", "Butter Churns", "Log In", "Cart", "Contact"]) + "\n\n"
SENTENCE = "Farmers churned butter by hand until the first machines arrived."


def write(query, text, budget=200):
    return write_snippets(query, [text], budget=budget)[0]


def marked(snippet):
    return [snippet.text[start:end] for start, end in snippet.matches]


def test_prefers_a_sentence_to_a_menu_with_the_same_words():
    snippet = write("butter churns", MENU + FILLER + SENTENCE + " " + FILLER)
    assert SENTENCE in snippet.text and "..." not in snippet.text and "Cart" not in snippet.text
    assert marked(snippet) == ["churned", "butter"]
    assert snippet.readability > 4 and snippet.faults == ()


def test_joins_two_sentences_to_cover_the_query():
    text = f"Butter is made from cream. {FILLER}Margarine is made from oil. {FILLER}"
    assert (
        write("butter margarine", text, 70).text
        == "Butter is made from cream. ... Margarine is made from oil."
    )


def test_cuts_a_long_sentence_at_a_pause():
    text = "Butter keeps for months in a cold cellar, although the farmers of the upper valley seldom wait so long."
    assert write("butter", text, 60).text == "Butter keeps for months in a cold cellar ..."


def test_keeps_the_marks_that_belong_to_words():
    text = "“Butter costs $5 and is 80% fat.”"
    assert write("butter", text).text == text


def test_offsets_count_the_characters_of_the_text_as_given():
    snippet = write("cafe creme", "The cafe\u0301 â€™round the corner… sells crème and 😀 Cafés.")
    assert marked(snippet) == ["cafe\u0301", "crème", "Cafés"]


def test_reports_what_the_scorer_would():
    snippet = write("butter", "Home | Butter | Log In | Cart | Contact")
    assert snippet.readability == Scorer().snippets([snippet.text], "butter")["readability"][0] < 2.5
    assert snippet.faults


def test_texts_with_no_match_or_no_words():
    unmatched, empty, emoji, chinese = write_snippets("zebra", [SENTENCE, "", "😀", "猫" * 500])
    assert (unmatched.text, unmatched.matches) == (SENTENCE, ())
    assert empty == emoji == Snippet("")
    assert chinese == Snippet("猫" * 196 + " ...")
    assert write_snippets("zebra", []) == []


def test_bad_arguments():
    with pytest.raises(RerankError, match="allow 20"):
        write("butter", SENTENCE, 5)
    with pytest.raises(RerankError, match="list of texts"):
        write_snippets("butter", SENTENCE)


WORDS = [
    "butter",
    "Churns",
    "The",
    "of",
    "and",
    "é",
    "e\u0301",
    "猫",
    "ﬁ",
    "½",
    "â€™",
    "x" * 45,
    "\u200b" * 30,
]
GAPS = [" ", " ", " ", ". ", ", ", "\n\n", "-", '" ', " (", "!", " | ", ""]
TEXTS = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)).map("".join), max_size=60).map(
    "".join
)


@given(st.lists(TEXTS, max_size=3), st.integers(20, 200))
def test_only_quotes_within_the_budget_whatever_the_batch(texts, budget):
    for text, snippet in zip(texts, write_snippets("butter churn", texts, budget=budget), strict=True):
        assert snippet == write("butter churn", text, budget)
        assert len(snippet.text) <= budget
        place = 0
        for piece in snippet.text.removeprefix("... ").removesuffix(" ...").split(" ... "):
            place = text.index(piece, place) + len(piece)
        assert all(0 <= start < end <= len(snippet.text) for start, end in snippet.matches)
        assert {word.replace("\u200b", "") for word in marked(snippet)} <= {"butter", "Churns", ""}
