import math
from itertools import permutations
from statistics import fmean

import ir_measures as ir
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rerank.errors import RerankError
from rerank.evaluation import Evaluator, Labels, Scale, evaluate


def ranked(docs, query="q"):
    return {query: {doc: -place for place, doc in enumerate(docs)}}


def means(run, qrels, labels=None, **settings):
    return evaluate({"run": run}, qrels, labels, **settings).means["run"]


def concrete(**labels):
    return Labels({"q": labels})


DOCS = st.sampled_from(["a", "b", "c", "d10", "d9", "é"])
QUERIES = st.sampled_from(["1", "2", "3"])
QRELS = st.dictionaries(QUERIES, st.dictionaries(DOCS, st.integers(0, 3), min_size=1), min_size=1)
RUNS = st.dictionaries(QUERIES, st.dictionaries(DOCS, st.sampled_from([0.0, 1.0, 2.5, -3.0]), min_size=1))


@given(QRELS, RUNS, st.integers(1, 3))
def test_relevance_equals_ir_measures_with_ties_and_missing_queries(qrels, run, level):
    keys = {
        "AP": ir.AP(rel=level),
        "AP(rel=1)@2": ir.AP @ 2,
        "P@2": ir.P(rel=level) @ 2,
        "RR": ir.RR(rel=level),
        "R@3": ir.R(rel=level) @ 3,
        "Bpref": ir.Bpref(rel=level),
        "NumRet": ir.NumRet,
        "NumRelRet": ir.NumRet(rel=level),
        "nDCG@3": ir.nDCG @ 3,
        "nDCG(judged_only=True)@2": ir.nDCG(judged_only=True) @ 2,
        "nDCG(gains={3:7})": ir.nDCG(gains={3: 7}),
        "nDCG(gains={3:700})": ir.nDCG(gains={3: 700}),
    }
    ours = Evaluator(qrels, measures=keys, rel_threshold=level).means(run)
    for key, theirs in keys.items():
        assert ours[key] == pytest.approx(theirs.calc_aggregate(qrels, run)), key


@pytest.mark.parametrize("scores", [(1, 1), (16.0000002, 16.0000001)])
def test_ties_as_float32_break_by_falling_id_in_every_measure(scores):
    run = {"q": dict(zip(["d10", "d9"], scores, strict=True))}
    found = means(run, {"q": {"d10": 1}}, measures=["AP", "RR@5", "Judged@1", "RBP(p=0.5)"])
    assert found == {"AP": 0.5, "RR@5": 0.5, "Judged@1": 0, "RBP(p=0.5)": 0.25}


def test_counts_are_sums_over_every_judged_query():
    qrels = {"q": {"a": 2, "b": 1, "c": 2}, "nothing": {"a": 0}, "missing": {"a": 2}}
    keys = ["NumQ", "NumRel", "NumRet", "NumRelRet"]
    found = means(ranked("abx") | ranked("a", "nothing"), qrels, measures=keys, rel_threshold=2)
    assert list(found.values()) == [3, 3, 4, 1]


def test_negative_grades_earn_nothing():
    run = ranked("ab") | ranked("a", "spam")
    qrels = {"q": {"a": -2, "b": 1}, "spam": {"a": -2}}
    found = means(run, qrels, measures=["AP", "nDCG", "nDCG@2", "RBP", "Judged@2", "Bpref", "infAP"])
    assert found["AP"] == 0.25
    assert found["nDCG"] == found["nDCG@2"] == pytest.approx(0.5 / math.log2(3))
    assert found["RBP"] == pytest.approx(0.08)
    assert found["Judged@2"] == 1


def test_fractional_gains():
    labels = Labels({"q": {"a": 1.5, "b": 0.5}}, scale=Scale(0, 2))
    found = means(ranked("ba"), {"q": {"a": 1, "b": 1}}, labels)
    assert round(found["concreteness:nDCG@10"], 4) == round(found["concreteness-order:nDCG@3"], 4) == 0.7967


@given(st.dictionaries(DOCS, st.integers(0, 4), min_size=1), st.lists(DOCS, unique=True))
def test_ndcg_is_the_same_for_whole_and_fractional_gains(labels, order):
    def ndcg(factor):
        scaled = Labels({"q": {doc: label * factor for doc, label in labels.items()}}, scale=Scale(0, 4))
        keys = ["concreteness:nDCG", "concreteness:nDCG@2", "concreteness:nDCG(judged_only=True)@2"]
        return Evaluator({"q": dict.fromkeys(labels, 1)}, scaled, measures=keys).means(ranked(order))

    assert ndcg(0.37) == pytest.approx(ndcg(1))


@pytest.mark.parametrize(
    ("scale", "labels", "threshold"), [(Scale(0, 3), (3, 3, 1), 2), (Scale(30, 0), (0, 0, 20), 10)]
)
def test_rank_biased_measures_on_the_worked_case(scale, labels, threshold):
    expected = {"RBP(p=0.8)": 0.328, "u:uRBP": 0.2, "u:uRBPgr": 0.2512, "u:RBP": 0.36, "u:MM": 0.3433}
    named = {"u": Labels({"q": dict(zip("abc", labels, strict=True))}, scale=scale)}
    qrels = {"q": {"a": 1, "b": 0, "c": 1}}
    found = means(ranked("abc"), qrels, named, measures=expected, label_threshold=threshold)
    assert found == pytest.approx(expected, abs=5e-5)


def test_the_residual_is_the_weight_of_unknown_ranks():
    keys = ["RBP-residual(p=0.5)", "RBP-residual(p=0.5)@1", "concreteness:RBP-residual(p=0.5)"]
    found = means(ranked("axbc"), {"q": {"a": 1, "b": 1, "c": 0}}, concrete(a=5), measures=keys)
    assert list(found.values()) == [1 / 4 + 1 / 16, 1 / 2, 1 / 4 + 1 / 8 + 1 / 16]


@pytest.mark.parametrize("level", [1, 2, 3])
@pytest.mark.parametrize("labels", [concrete(a=5, b=2), Labels(by_document={"a": 5, "b": 2})])
def test_mm_is_refused_when_only_relevant_documents_have_labels(labels, level):
    qrels = {"q": {"a": 3, "b": 2, "c": 0}, "r": {"c": 0}}
    with pytest.raises(RerankError, match="only relevant documents have labels"):
        Evaluator(qrels, labels, measures=["concreteness:MM"], rel_threshold=level)


def test_only_relevant_documents_earn_and_unretrieved_ones_count_against():
    qrels = {"q": {"off": 1, "hit": 2, "missed": 2, "plain": 2}, "nothing": {"x": 2}}
    labels = Labels({"q": {"off": 5, "hit": 4, "missed": 5, "plain": 1}})
    evaluation = evaluate(
        {"run": ranked(["off", "hit", "unjudged", "plain"])}, qrels, labels, rel_threshold=2
    )
    values = evaluation.per_query["run"]
    assert values["concreteness:AP"] == {"q": 0.25, "nothing": 0}
    assert values["concreteness:nDCG@10"]["q"] == pytest.approx(3 / math.log2(3) / (4 + 3 / math.log2(3)))
    assert values["concreteness:Labelled@10"] == {"q": 0.75}
    assert values["concreteness:Mean@10"] == {"q": 2.5}
    assert values["concreteness-order:AP"] == {"q": 1}
    assert "1 query with nothing true to find and 1 with no gain score 0" in str(evaluation)


def test_the_papers_protocol_keeps_what_every_run_retrieved():
    qrels, labels = {"q": dict.fromkeys("abc", 1)}, concrete(a=2, b=2, c=5)
    alone = evaluate({"long": ranked("abc")}, qrels, labels)
    together = evaluate({"long": ranked("abc"), "short": ranked("cb")}, qrels, labels)
    assert alone.means["long"]["concreteness-order:AP"] == pytest.approx(1 / 3)
    assert [run["concreteness-order:AP"] for run in together.means.values()] == [0.5, 1]
    assert together.random["concreteness-order:AP"] == 0.75


@pytest.mark.parametrize("labels", [(5,), (5, 1, 4, 2.5), (4, 4, 5), (1, 2, 3, 3, 4)])
def test_the_random_order_is_the_mean_over_all_orders(labels):
    docs = "abcde"[: len(labels)]
    keys = [f"concreteness-order:{name}" for name in ("AP", "AP@2", "nDCG@3", "nDCG", "RR")]
    evaluator = Evaluator(
        {"q": dict.fromkeys(docs, 1)}, concrete(**dict(zip(docs, labels, strict=True))), measures=keys
    )
    every = [evaluator.means(ranked(order)) for order in permutations(docs)]
    random = evaluator.evaluate({"run": ranked(docs)}).random
    for key in keys:
        assert random[key] == pytest.approx(
            fmean(run[key] for run in every), abs=0.05 if "RR" in key else 1e-12
        )


def test_trec_evals_names_are_read():
    keys = ["map", "ndcg_cut.5,10", "P_1", "AP", "concreteness:map"]
    found = means(ranked("a"), {"q": {"a": 1}}, concrete(a=5), measures=keys)
    assert list(found) == ["AP", "nDCG@5", "nDCG@10", "P@1", "concreteness:AP"]


@pytest.mark.parametrize(
    ("key", "message"),
    [
        *(
            (key, "cannot read")
            for key in ("", "Nope", "P", "nDCG@ten", "AP(x=1)", "AP(", "a:b:AP", "AP(2)", "map@5")
        ),
        ("P@0", "cutoff"),
        ("RBP(p=1.0)", "between 0 and 1"),
        ("IPrec@0.125", "two decimals"),
        ("ERR@20", "not offered"),
        ("uRBP", "concreteness:uRBP"),
        ("ease:AP", "--labels ease=FILE"),
        ("concreteness-order:uRBP", "drop '-order'"),
        ("concreteness:AP(rel=2)", "--rel-threshold"),
        ("concreteness:Judged@10", "Labelled"),
    ],
)
def test_a_bad_measure_is_named_with_its_cure(key, message):
    with pytest.raises(RerankError, match=message):
        Evaluator({"q": {"a": 1}}, concrete(a=5), measures=[key])
