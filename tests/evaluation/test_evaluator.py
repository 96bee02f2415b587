import math
from copy import deepcopy

import numpy as np
import pytest

from rerank.errors import RerankError
from rerank.evaluation import Evaluator, Labels, Scale, evaluate
from rerank.evaluation.inputs import name_runs

QRELS = {"q1": {"a": 1, "b": 0}, "q2": {"c": 1, "d": 1}}
LABELS = Labels({"q1": {"a": 5}, "q2": {"c": 2, "d": 4}})
RUN = {"q1": {"a": 2, "b": 1}, "q2": {"x": 3, "c": 2, "d": 1}}


def test_a_missing_query_scores_zero_and_both_mismatches_are_reported():
    evaluation = evaluate({"run": {"q1": {"a": 1}, "q3": {"a": 1}}}, QRELS)
    assert evaluation.means["run"]["AP"] == 0.5
    assert "1 judged query (q2)" in evaluation.warnings[0]
    assert "1 unjudged query (q3)" in evaluation.warnings[1]


def test_topics_limit_the_queries(tmp_path):
    (tmp_path / "topics.tsv").write_text("q1\tred brick\n", encoding="utf-8")
    for topics in (tmp_path / "topics.tsv", ["q1"]):
        evaluation = evaluate({"run": {"q1": {"a": 1}, "q3": {"a": 1}}}, QRELS, topics=topics)
        assert evaluation.means["run"]["AP"] == 1
        assert not evaluation.warnings


def test_runs_pair_by_query_id():
    evaluation = evaluate({"one": RUN, "other": dict(reversed(RUN.items()))}, QRELS, baseline="one")
    comparison = evaluation.comparisons["other"]["AP"]
    assert (comparison.wins, comparison.ties, comparison.losses, comparison.p_t) == (0, 2, 0, 1)


def test_an_evaluator_gives_the_same_numbers_twice_and_changes_nothing():
    run = deepcopy(RUN)
    evaluator = Evaluator(QRELS, LABELS)
    first = deepcopy(evaluator.per_query(run))
    Evaluator(QRELS, measures=["nDCG@1", "P@7"]).means(run)
    evaluator.per_query({"q2": {"d": 1}})["AP"].clear()
    assert evaluator.per_query(run) == first
    assert evaluator.means(run) == evaluator.evaluate({"run": run}).means["run"]
    assert run == RUN


def test_scores_may_be_numpy_numbers_in_any_order():
    run = {"q1": {"b": np.float32(1), "a": np.int64(2)}, "q2": {}}
    assert Evaluator(QRELS).means(run)["AP"] == 0.5


@pytest.mark.parametrize(
    ("run", "settings", "message"),
    [
        ({"Q1": {"a": 1}}, {}, "no query in common .*'Q1' against 'q1'"),
        ({}, {}, "no query in common"),
        ({"q1": {"A": 1}}, {}, "no document in common .*'A' against 'a'"),
        ({"q1": {"a": math.nan}}, {}, "'a' is NaN"),
        (RUN, {"topics": ["q9"]}, "topics and the qrels have no query"),
        (RUN, {"labels": Labels({"1": {"a": 5}})}, "labels and the qrels have no query"),
        (RUN, {"labels": Labels(by_document={"z": 5})}, "labels and the qrels have no document"),
        (RUN, {"labels": LABELS, "label_threshold": 6}, "off concreteness's scale"),
        (RUN, {"labels": LABELS, "label_threshold": {"ease": 3}}, "no labels have that name"),
        (RUN, {"labels": {"a b": LABELS}}, "cannot name labels"),
        (RUN, {"labels": {"q1": {"a": 5}}}, "is a query, not a name"),
        (RUN, {"baseline": "other"}, "not one of the runs"),
    ],
)
def test_inputs_that_do_not_belong_together_are_refused(run, settings, message):
    with pytest.raises(RerankError, match=message):
        evaluate({"run": run}, QRELS, **settings)


def test_a_threshold_that_nothing_reaches_is_reported():
    assert "check --rel-threshold" in evaluate({"run": RUN}, QRELS, rel_threshold=2).warnings[0]


def test_labels_by_document_equal_labels_by_query():
    by_document = {"concreteness": {"a": 5, "c": 2, "d": 4}}
    assert evaluate({"run": RUN}, QRELS, by_document).means == evaluate({"run": RUN}, QRELS, LABELS).means


@pytest.mark.parametrize("labels", [LABELS, Labels(by_document={"a": 5, "c": 2, "d": 4, "elsewhere": 5})])
def test_without_qrels_every_labelled_document_is_relevant(labels):
    evaluation = evaluate({"run": RUN}, labels=labels)
    assert evaluation.means["run"]["concreteness:AP"] == pytest.approx((1 + 1 / 3) / 2)
    assert "AP" not in evaluation.means["run"]
    assert "every labelled document counts as relevant" in str(evaluation)
    with pytest.raises(RerankError, match="--qrels"):
        evaluate({"run": RUN}, labels=labels, measures=["AP"])


def test_each_label_has_its_own_scale_and_threshold():
    evaluation = evaluate(
        {"run": RUN},
        QRELS,
        {"concreteness": LABELS, "difficulty": {"q1": {"a": 90}, "q2": {"c": 10, "d": 60}}},
        label_scale={"difficulty": Scale(100, 0)},
        label_threshold={"concreteness": 2},
    )
    values = evaluation.per_query["run"]
    assert values["concreteness-order:AP"] == {"q1": 1, "q2": 1}
    assert values["difficulty:AP"] == {"q1": 0, "q2": 0.5}
    assert "difficulty: 100 (worst) to 0 (best), true at 25 or less." in evaluation.notes


def test_runs_take_their_files_names_and_as_much_path_as_they_need():
    paths = ["x/a/run", "y/a/run", "b/run", "run", "c/bm25", "c/bm25"]
    assert list(name_runs(paths)) == ["x/a/run", "y/a/run", "b/run", "run", "bm25", "bm25 (2)"]
