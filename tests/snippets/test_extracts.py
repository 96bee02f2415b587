import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rerank.ranking.reranker import Reranker
from rerank.signals.matching import QueryTerms
from rerank.signals.models import shipped_models
from rerank.signals.scorer import Scorer
from rerank.signals.words import Words
from rerank.snippets.extracts import coverage, extract_readability

PROSE = "Butter is made by churning cream until the fat separates. Most cooks keep it in a cold place."
ITEMS = [
    "Home",
    "Butter",
    "Salted Butter",
    "Churning",
    "Cream",
    "Recipes",
    "Offers",
    "Log In",
    "Cart",
    "Contact Us",
]
MENUS = [separator.join(ITEMS * 3) for separator in ("\n", "\n\n", " | ", " ", ". ")]


def signal(query, texts):
    models = shipped_models()
    words, terms = Words.of(texts, models.lexicon), QueryTerms([query], models.lexicon)
    return extract_readability(words, terms, terms.match(words), models)


def test_a_page_of_menus_scores_low_and_ranks_below_prose():
    *menus, prose = signal("churning butter", [*MENUS, PROSE])
    assert max(menus) < 2.5 and prose > 4
    reranker = Reranker(relevance="none", concreteness=0, comprehensibility=0, readability=1)
    assert reranker.rank("churning butter", [*MENUS, PROSE])[0].index == len(MENUS)


def test_scores_the_covering_extract_and_not_the_best_one():
    text = "The valley is quiet in winter, and few people pass through it. " * 8 + MENUS[2]
    assert signal("butter", [text])[0] < 2.5 < 3.5 < signal("valley", [text])[0]


def test_a_short_text_scores_as_the_snippet_that_it_is():
    assert signal("cream", ["", PROSE])[1] == Scorer().snippets([PROSE], "cream")["readability"][0]


@given(
    st.lists(
        st.text("ab ,.'\n1é猫", max_size=400) | st.sampled_from(["", "1,0" * 200, "a'b" * 99]), max_size=4
    )
)
def test_the_signal_does_not_depend_on_the_batch(texts):
    np.testing.assert_array_equal(signal("ab b", texts), [signal("ab b", [text])[0] for text in texts])


@given(st.lists(st.integers(-1, 2), min_size=1, max_size=20), st.data())
def test_coverage_counts_each_term_once(matches, data):
    first = data.draw(st.integers(0, len(matches) - 1))
    stop = data.draw(st.integers(first + 1, len(matches)))
    found = coverage(np.array([first]), np.array([stop]), np.array(matches), np.array([1.0, 2, 4]))
    assert found == sum(2**term for term in set(matches[first:stop]) - {-1})
