import math

import numpy as np
import pytest
from scipy import stats

from rerank import Document, Index, RerankError, Scorer, evaluate, read_run, read_topics
from rerank.evaluation import Scale
from rerank.evaluation.association import Contingency, Correlation
from rerank.evaluation.predictors import first_stage, nqc, result_concreteness
from rerank.evaluation.queries import predict_queries

TOPICS = {"a": "the red bricks", "b": "justice", "c": "zebra"}
TEXTS = ["A red brick wall.", "Justice is an idea.", "A brick, a brick and a stone.", "1234"]
DOCUMENTS = [Document(str(number), text) for number, text in enumerate(TEXTS)]
RUN = {"a": {"0": 3.0, "2": 2.0, "3": 1.0}, "b": {"1": 5.0}, "other": {"absent": 1.0}}


def test_predictors_on_a_small_collection(caplog):
    found = predict_queries(TOPICS, iter(DOCUMENTS), RUN).predictors
    scores = Scorer().documents(TEXTS)["concreteness"]
    in_one, in_two = math.log(1 + 3.5 / 1.5), math.log(1 + 2.5 / 2.5)
    assert found["result_concreteness"] == pytest.approx(
        [scores[[0, 2]].mean(), scores[1], np.nan], nan_ok=True
    )
    assert found["idf"] == pytest.approx([(in_one + in_two) / 2, in_one, np.nan], nan_ok=True)
    assert found["nqc"] == pytest.approx([np.std([3, 2, 1]) / 2, 0, np.nan], nan_ok=True)
    assert found["concreteness"][0] > found["concreteness"][1] and "no results for 1 query (c)" in caplog.text


def test_queries_of_stop_words_alone_have_no_idf():
    assert np.isnan(predict_queries({"a": "to be", "b": ""}, DOCUMENTS, RUN).predictors["idf"]).all()


def test_only_the_ten_best_results_count_whatever_the_runs_order():
    documents = [Document(str(n), TEXTS[0] if n >= 5 else TEXTS[1]) for n in range(15)]
    found = result_concreteness({"a": "brick"}, documents, {"a": {str(n): n for n in range(15)}})
    assert found == pytest.approx(Scorer().documents(TEXTS[:1])["concreteness"])


def test_nqc_needs_scores_and_reads_the_top_100():
    assert math.isnan(nqc({"x": -1, "y": -2, "z": -3}))
    assert nqc({str(n): 2.0 if n < 100 else 1.0 for n in range(200)}) == 0


def test_an_index_and_its_collection_agree(sample, sample_index):
    topics, index = read_topics(sample / "topics.tsv"), Index(sample_index)
    run = first_stage(topics, index, None, 1000)
    searched = predict_queries(topics, index, qrels=sample / "qrels.txt")
    for name, values in predict_queries(topics, sample / "corpus.jsonl", run).predictors.items():
        assert searched.predictors[name] == pytest.approx(values)
    by_query = evaluate({"run": run}, sample / "qrels.txt").per_query["run"]["AP"]
    assert searched.targets["AP"].tolist() == [by_query[topic] for topic in topics]


def test_judged_means_by_query_by_document_and_on_another_scale():
    def judged(labels, **options):
        return predict_queries(TOPICS, DOCUMENTS, RUN, labels=labels, **options).targets[
            "judged_concreteness"
        ]

    expected = pytest.approx([4.5, 1, np.nan], nan_ok=True)
    assert judged({"a": {"0": 5, "unretrieved": 4}, "b": {"1": 1}}) == expected
    assert judged({"0": 5, "1": 1, "2": 4}) == expected
    assert judged({"0": 0, "1": 100, "2": 25}, label_scale=Scale(100, 0)) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"documents": DOCUMENTS}, "cannot be searched"),
        ({"run": RUN}, "need documents"),
        ({"documents": DOCUMENTS, "run": {"z": {"0": 1}}}, "none of the topics"),
        ({"documents": DOCUMENTS[:1], "run": RUN}, "collection lacks"),
        ({"labels": {"z": {"0": 3}}}, "no topic has a labelled document"),
        ({"labels": {"0": 3}}, "name no queries"),
        ({"query_threshold": 0.5}, "from 1 to 5"),
    ],
)
def test_inputs_that_do_not_fit_are_refused(arguments, message):
    with pytest.raises(RerankError, match=message):
        predict_queries(TOPICS, **arguments)


def test_correlations_and_intervals_match_scipy():
    random = np.random.default_rng(1)
    x = random.normal(size=60)
    y = (x + random.normal(size=60)).round()
    found = Correlation.of(np.append(x, np.nan), np.append(y, 1))
    assert found.queries == 60 and found == Correlation.of(x, y)
    for estimate, test in (
        (found.pearson, stats.pearsonr),
        (found.spearman, stats.spearmanr),
        (found.kendall, stats.kendalltau),
    ):
        assert (
            estimate.low < estimate.value == pytest.approx(test(x, y).statistic)
            and estimate.value < estimate.high
        )
    interval = stats.pearsonr(x, y).confidence_interval(
        method=stats.BootstrapMethod(method="percentile", rng=random)
    )
    assert (found.pearson.low, found.pearson.high) == pytest.approx(tuple(interval), abs=0.02)


@pytest.mark.filterwarnings("error")
def test_too_few_or_constant_values_have_no_correlation():
    assert math.isnan(Correlation.of(np.array([1.0, 2]), np.array([1.0, 2])).pearson.value)
    assert math.isnan(Correlation.of(np.ones(5), np.arange(5.0)).kendall.value)
    assert Correlation.of(np.arange(3.0), np.arange(3.0)).spearman.low == pytest.approx(1)


def test_conditional_probabilities():
    queries, documents = np.array([4, 4, 3, 2, 1, 1, 1, np.nan]), np.array([5, 4, 2, 4, 4, 4, 1, 5.0])
    assert Contingency.of(queries, documents, 3, 4) == Contingency(3, 4, 2, 1, 3, 1, 2 / 3, 1 / 4)
    assert Contingency.of(queries, documents).query_threshold == 2
    assert math.isnan(Contingency.of(queries, documents, 5, 4).p_concrete)


def test_predictions_follow_the_judged_means_of_dl_2019(data):
    folder = data / "collections/trec-dl-2019"
    topics, run = read_topics(folder / "topics.tsv"), read_run(folder / "run.bm25-full-msmarco.top100.txt")
    labels = data / "labels/trec-dl-2019.concreteness.qrels"
    found = predict_queries(topics, folder / "corpus.jsonl.gz", run, labels=labels)
    judged = found.targets["judged_concreteness"]
    assert stats.pearsonr(found.predictors["concreteness"], judged).statistic >= 0.50
    assert stats.pearsonr(found.predictors["result_concreteness"], judged).statistic >= 0.85
