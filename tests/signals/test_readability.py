import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rerank.signals.formulas import formulas
from rerank.signals.models import Models, shipped_models
from rerank.signals.readability import paper_features, read_snippets, readability, readability_and_faults
from rerank.signals.words import Words

DEFAULT, KANUNGO = shipped_models(), Models("kanungo")
PROSE = "The best butter is made from the cream of cows that are fed on grass."
FAULTY = {
    "menu or list": [
        "Home | Recipes | Butter | Log In | Cart",
        "My Shop. My Orders. All Items. Saved. Sold. Messages. Related Links.",
        "Shop > Dairy > Salted Butter > Offers",
        "home recipes butter log in cart contact us privacy policy",
    ],
    "keyword stuffing": ["cheap butter best butter cheap butter online buy butter cheap butter sale"],
    "code": ['var page="7600"; var shop="dairy";track(0);visit();', '<img src="a.png" alt="x"> a pat <hr>'],
    "garbage characters": ["★★★ The best butter ♦♦ is made \ufffd\ufffd from cream."],
    "all capitals": [PROSE.upper()],
    "misspellings": ["We recieve teh best butter and definately ship it to you."],
    "choppy": ["the cream is ... our cows and ... in the dairy ... for sale ..."],
    "query word without context": ["The farm is known for its butter ...", "Butter ... The farm is old."],
    "broken prepositional phrase": ["Never wash the churn with ...", "... of the cream is skimmed off."],
    "broken at conjunction": ["We skim the cream and ...", "... and the cream is skimmed off."],
    "broken adjective/noun": ["Be sure to use a clean ...", "Pour the cream into the ..."],
    "split married word": ["The shop also sells ice ...", "The best band of that year was Cheap ..."],
    "broken subject/verb/object": ["... broke the churn in a day.", "The farmer and his wife were ..."],
    "broken adverb/verb": ["When the cream had set, the cook carefully ..."],
    "broken address": ["The dairy is at 12 Mill Road ..."],
    "broken phone number": ["Call the dairy on 555 010 ...", "... 555-0100 is the number to call."],
    "broken date/time": [
        "The fair opens on August 29, ...",
        "The fair opens at 10: ...",
        "It shut in May ...",
    ],
}


def read(texts, query="butter"):
    return read_snippets([query] * len(texts), texts, DEFAULT)


def faults(*arguments):
    return readability_and_faults(*arguments)[1]


def scores(texts, models=DEFAULT):
    return readability(*read(texts), models)


def test_the_papers_features_by_hand():
    features = paper_features(*read(["... The <b>Cats</b> nap, too. ... Dogs dig an idea ..."], "cat"))
    sentence_length, syllables, complex_percent = 8 / 2, 10 / 8, 100 / 8
    assert {name: float(values[0]) for name, values in features.items()} == pytest.approx(
        {
            "FOG": 0.4 * (sentence_length + complex_percent),
            "FLESCH": 206.835 - 1.015 * sentence_length - 84.6 * syllables,
            "FLESCH_KINCAID": 0.39 * sentence_length + 11.8 * syllables - 15.59,
            "CPWRD": 26 / 8,
            "SYLPWRD": syllables,
            "PCMPLXWRDS": complex_percent,
            "NSNIP": 2,
            "BELLIP": 1,
            "ELLIP": 1,
            "CAPFRAC": 3 / 26,
            "PUNCFRAC": 2 / 28,
            "STOPFRAC": 3 / 8,
            "HITFRAC": 1 / 8,
        }
    )


def test_only_three_of_the_papers_features_see_ellipses():
    features = paper_features(*read(["... cats nap ... Dogs dig ...", "cats nap Dogs dig"]))
    assert {name for name, (cut, whole) in features.items() if cut != whole} == {"NSNIP", "BELLIP", "ELLIP"}


def test_sentence_and_syllable_counts():
    texts = ["Dr. Wu paid 3.50 for tea.She left.", "Cats nap.\n\nDogs dig.", "idea", "baked", "blorf"]
    counts = formulas(Words.of(texts, DEFAULT.lexicon))
    assert counts["words_per_sentence"][:2].tolist() == [7 / 2, 2]
    assert counts["syllables_per_word"][2:].tolist() == [3, 1, 1]


@pytest.mark.parametrize(
    ("fault", "text"), [(name, text) for name, texts in FAULTY.items() for text in texts]
)
def test_each_fault_is_named_and_lowers_the_score(fault, text):
    assert fault in faults(*read([text]), DEFAULT)[0]
    faulty, clean = scores([text, PROSE])
    assert faulty < clean - 0.25


def test_clean_text_has_no_faults():
    texts = [
        PROSE,
        "Dr. Wu paid $3.50 for butter on May 5, 2020. It was fresh. ...",
        "See example.com/butter for ACME™ recipes (and more).",
        "",
        "这是 一个 关于 猫 ...",
    ]
    assert faults(*read(texts), DEFAULT) == [()] * len(texts)


@pytest.mark.parametrize("models", [DEFAULT, KANUNGO])
def test_markup_and_typography_change_nothing(models):
    texts = [
        "... Bread & butter don't keep for long in the ...",
        "… Bread &amp; <b>butter</b> don’t keep for<br>long in the …",
        '&hellip; Bread &amp;amp; <EM class="hit">butter</EM> don&#39;t keep&nbsp;for long\nin the <b>...</b>',
    ]
    assert len(set(scores(texts, models))) == len(set(faults(*read(texts), models))) == 1


def test_the_papers_model_is_another_one_that_prefers_prose():
    texts = [PROSE, FAULTY["menu or list"][0]]
    prose, menu = scores(texts, KANUNGO)
    assert prose > 4 and menu < 2.5 and menu != scores(texts)[1]


PIECES = [
    *"butter The of and May 12 555 Road ice U.S. é 猫 <b> &amp; ... . , | - = 's".split(),
    " ",
    " ",
    "\n",
]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join) | st.text(max_size=30), max_size=6)
)
def test_results_do_not_depend_on_the_batch(texts):
    for models in DEFAULT, KANUNGO:
        together = scores(texts, models)
        np.testing.assert_array_equal(together, [scores([text], models)[0] for text in texts])
        assert not ((together < 1) | (together > 5)).any()
    assert faults(*read(texts), DEFAULT) == [faults(*read([text]), DEFAULT)[0] for text in texts]


def test_huge_and_odd_snippets_get_a_score():
    assert np.isfinite(
        scores(["x" * 200_000, "a." * 100_000, "a &#" + "1" * 5000 + ";", "<b " * 50_000])
    ).all()
