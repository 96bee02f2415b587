import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rerank import Reranker, RerankError, rank

ABSTRACT, CONCRETE = "Justice matters.", "A red brick."
NO_WEIGHTS = {"concreteness": 0, "readability": 0, "comprehensibility": 0}
documents = st.sampled_from(
    [ABSTRACT, CONCRETE, "", "123", "Home | Bricks | Log in", "The dog ran up the muddy hill."]
)
scored = st.lists(
    st.tuples(documents, st.floats(-1e6, 1e6) | st.sampled_from([17.0, 17.0000001])), max_size=12
)


def order(ranking):
    return [hit.index for hit in ranking]


def test_without_relevance_the_concrete_text_leads_unless_the_weight_is_negative():
    assert order(rank("x", [ABSTRACT, CONCRETE], relevance="none")) == [1, 0]
    assert order(rank("x", [CONCRETE, ABSTRACT], relevance="none", concreteness=-2)) == [1, 0]


@given(scored, st.integers(1, 14), st.floats(-3, 3), st.sampled_from(["learned", "first-stage", "none"]))
def test_a_rerank_is_a_permutation_with_falling_scores_and_an_unmoved_tail(pairs, depth, weight, relevance):
    docs, scores = [doc for doc, _ in pairs], [score for _, score in pairs]
    ranking = rank("brick", docs, scores, depth=depth, concreteness=weight, relevance=relevance)
    assert sorted(order(ranking)) == list(range(len(docs)))
    assert (np.diff(np.float32([hit.score for hit in ranking])) < 0).all()
    assert order(ranking)[depth:] == sorted(range(len(docs)), key=lambda place: -scores[place])[depth:]


@given(scored)
def test_zero_weights_keep_the_order_by_relevance(pairs):
    docs, scores = [doc for doc, _ in pairs], [score for _, score in pairs]
    ranking = rank("brick", docs, scores, relevance="first-stage", **NO_WEIGHTS)
    assert order(ranking) == sorted(range(len(docs)), key=lambda place: -scores[place])
    assert order(rank("brick", docs, relevance="first-stage", **NO_WEIGHTS)) == list(range(len(docs)))


def test_depth_zero_changes_nothing():
    ranking = rank("x", [ABSTRACT, CONCRETE], [7.25, 7.25], ["a", "b"], depth=0)
    assert [(hit.id, hit.score, hit.move) for hit in ranking] == [("a", 7.25, 0), ("b", 7.25, 0)]


def test_a_hit_shows_what_each_part_added():
    hit = rank("brick", [ABSTRACT, CONCRETE], [5.01, 5.0], relevance="first-stage", concreteness=2)[0]
    assert (hit.index, hit.rank, hit.move, hit.document.text) == (1, 1, 1, CONCRETE)
    assert hit.parts["concreteness"] == pytest.approx(2 * hit.signals["concreteness"])
    assert sum(hit.parts.values()) == pytest.approx(hit.score, abs=1e-4)
    assert [hit.snippet.text[start:end] for start, end in hit.snippet.matches] == ["brick"]


def test_tie_breaking_steps_are_not_blown_up():
    ranking = rank("x", [ABSTRACT, CONCRETE], [9.0, 8.999999], relevance="first-stage", concreteness=0.01)
    assert order(ranking) == [1, 0]


def test_a_null_takes_the_mean_of_the_head():
    ranking = rank("x", ["你好", ABSTRACT, CONCRETE], relevance="none")
    assert order(ranking) == [2, 0, 1]
    assert set(ranking[1].signals.values()) == {None}


def test_the_depth_does_not_change_what_relevance_adds():
    docs, scores = [CONCRETE] * 150, np.linspace(30, 1, 150)
    parts = {
        rank("x", docs, scores, depth=depth, relevance="first-stage")[0].parts["relevance"]
        for depth in (5, 100, 150)
    }
    assert len(parts) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rank("x", ["a"], [1, 2]), "1 documents came with 2 scores"),
        (lambda: rank("x", ["a"], [float("nan")]), "not a finite number"),
        (lambda: rank(None, ["a"]), "query is NoneType"),
        (lambda: Reranker(concreteness=float("nan")), "weight of concreteness"),
        (lambda: Reranker(relevance="magic"), "one of"),
        (lambda: Reranker(depth=-1), "depth"),
        (lambda: Reranker(adaptive=float("inf")), "adaptive"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(RerankError, match=message):
        call()


@pytest.mark.parametrize("relevance", ["learned", "first-stage", "none"])
@pytest.mark.parametrize(
    ("query", "menu", "prose"),
    [
        (
            "garden tools",
            "Garden Tools | Spades | Rakes | Shovels | Hoses | Wheelbarrows | Garden Gloves | Cart | Sign In",
            "Good garden tools last for years if you look after them. Wash the soil off and keep them dry.",
        ),
        (
            "inflation",
            "Home > News > Economy > Inflation | Inflation rate | Inflation calculator | Subscribe | Privacy",
            "Inflation is a general rise in prices, which reduces the purchasing power of money over time.",
        ),
    ],
)
def test_a_page_of_menus_ranks_below_prose(query, menu, prose, relevance):
    assert order(rank(query, [menu, prose], relevance=relevance)) == [1, 0]


def test_an_adaptive_weight_grows_for_abstract_results_and_shrinks_for_concrete_ones():
    def weight(text):
        hit = rank("x", [text], concreteness=1, adaptive=1)[0]
        return hit.parts["concreteness"] / hit.signals["concreteness"]

    assert (
        weight("The dog ran up the muddy hill.")
        < 1
        < weight("The notion of justice is a matter of principle.")
    )
    assert len(rank("x", ["123", ""], adaptive=1)) == 2
