"""Predict how concrete a query's results are, and test that against judgments (Tanaka et al. 2013, section 5.3)."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from rerank.errors import RerankError
from rerank.evaluation import predictors
from rerank.evaluation.association import Contingency, Correlation
from rerank.evaluation.evaluator import Evaluator
from rerank.evaluation.inputs import DEFAULT_LABEL, LabelSource, load_labels
from rerank.evaluation.labels import Labels, Scale
from rerank.evaluation.predictors import Documents
from rerank.evaluation.standard import Grades
from rerank.formats import Run, Source, read_collection
from rerank.retrieval.frequencies import document_frequencies
from rerank.retrieval.index import Index
from rerank.signals.models import Models
from rerank.signals.scorer import Columns, Scorer

JUDGED = "judged_concreteness"
CONCRETENESS_PREDICTORS = ("concreteness", "result_concreteness")
HITS = 1000


@dataclass(frozen=True)
class QueryPrediction:
    """Columns with a value for each topic, NaN where it has none, and how they go together."""

    topics: Mapping[str, str]
    predictors: Columns
    """`concreteness` from the query's words; with documents, also `idf`, `result_concreteness` and `nqc`."""
    targets: Columns
    """`judged_concreteness`, from 1 to 5, and each measure of the first stage's effectiveness."""
    query_threshold: float | None = None
    document_threshold: float | None = None

    def records(self) -> Iterator[dict[str, Any]]:
        columns = {
            name: values.round(4).tolist() for name, values in (self.predictors | self.targets).items()
        }
        for place, (topic, query) in enumerate(self.topics.items()):
            yield {"id": topic, "query": query} | {name: values[place] for name, values in columns.items()}

    @cached_property
    def correlations(self) -> dict[str, dict[str, Correlation]]:
        """{target: {predictor: Correlation}}."""
        return {
            target: {name: Correlation.of(predicted, actual) for name, predicted in self.predictors.items()}
            for target, actual in self.targets.items()
        }

    @cached_property
    def contingencies(self) -> dict[str, Contingency]:
        """The paper's two conditional probabilities, for each predictor of concreteness."""
        thresholds = self.query_threshold, self.document_threshold
        return {
            name: Contingency.of(self.predictors[name], self.targets[JUDGED], *thresholds)
            for name in CONCRETENESS_PREDICTORS
            if name in self.predictors and JUDGED in self.targets
        }


def predict_queries(
    topics: Mapping[str, str],
    documents: Documents | None = None,
    run: Run | None = None,
    *,
    labels: LabelSource | None = None,
    label_scale: Scale | None = None,
    qrels: Source | Grades | None = None,
    measures: Sequence[str] = (),
    rel_threshold: int = 1,
    query_threshold: float | None = None,
    document_threshold: float | None = None,
    models: Models | None = None,
    encoding: str = "utf-8",
) -> QueryPrediction:
    """Predict from each query's words and, given `documents`, from its first stage: `run`, or else BM25.

    With `labels` of concreteness or `qrels`, the predictions are compared with them. `measures` are
    named as for `evaluate`. The thresholds part concrete from abstract, and are medians by default.
    """
    for threshold in query_threshold, document_threshold:
        if threshold is not None and not 1 <= threshold <= 5:
            raise RerankError(f"a threshold of concreteness is from 1 to 5, not {threshold:g}")
    if documents is None and (run is not None or qrels is not None or measures):
        raise RerankError(
            "runs, qrels and measures need documents: give an index, or a run and its collection"
        )
    judged = {} if labels is None else load_labels({DEFAULT_LABEL: labels}, label_scale, encoding)
    scorer = Scorer(models)
    predicted, targets = scorer.queries(list(topics.values())), {}

    if documents is not None:
        is_measured = bool(judged or measures) or qrels is not None
        run = predictors.first_stage(topics, documents, run, HITS if is_measured else predictors.NQC_DEPTH)
        if is_measured:
            usual = ["nDCG@10", "AP"] * (qrels is not None) + [f"{name}:nDCG@10" for name in judged]
            evaluator = Evaluator(
                qrels,
                judged,
                measures=measures or usual,
                rel_threshold=rel_threshold,
                topics=topics,
                encoding=encoding,
            )
            for measure, values in evaluator.evaluate({"the run": run}).per_query["the run"].items():
                targets[measure] = np.array([values.get(topic, math.nan) for topic in topics])
        predicted |= _from_documents(topics, documents, run, scorer.models)
    if judged:
        targets = {JUDGED: judged_means(topics, judged[DEFAULT_LABEL], run)} | targets
    return QueryPrediction(topics, predicted, targets, query_threshold, document_threshold)


def judged_means(topics: Mapping[str, str], labels: Labels, run: Run | None) -> np.ndarray:
    """The mean of all of each topic's labels, moved to 1-5. Labels that name no query count in its top 10."""
    if labels.by_document and run is None:
        raise RerankError(
            "these labels name no queries: give an index or a run, to say whose documents they are"
        )
    means = np.full(len(topics), np.nan)
    for place, topic in enumerate(topics):
        known = labels.of(topic)
        chosen = predictors.top(run[topic], predictors.RESULTS) if run and labels.by_document else known
        if found := [known[document] for document in chosen if document in known]:
            means[place] = 1 + 4 * labels.scale.gain(fmean(found)) / labels.scale.gain(labels.scale.best)
    if np.isnan(means).all():
        raise RerankError("no topic has a labelled document: check that the labels belong to these topics")
    return means


def _from_documents(topics: Mapping[str, str], documents: Documents, run: Run, models: Models) -> Columns:
    if isinstance(documents, Index):
        concreteness = predictors.top_concreteness(topics, documents, run, models)
        lucene = documents.lucene
        idfs = [
            predictors.mean_idf(document_frequencies(lucene, query), lucene.size) for query in topics.values()
        ]
    else:
        counter = predictors.TermCounter(list(topics.values()), models)
        collection = read_collection(documents) if isinstance(documents, str | Path) else documents
        concreteness = predictors.top_concreteness(topics, counter.passing(collection), run, models)
        idfs = counter.mean_idfs()
    nqcs = [predictors.nqc(scores) for scores in run.values()]
    return {"idf": np.array(idfs), "result_concreteness": concreteness, "nqc": np.array(nqcs)}
