"""The standard measures, through ir_measures, on rankings in trec_eval's order."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

import ir_measures
import numpy as np

from rerank.errors import RerankError
from rerank.evaluation.measures import Measure

type Grades = Mapping[str, Mapping[str, float]]  # {query: {document: grade, gain or score}}
type Rankings = Mapping[str, Sequence[str]]  # {query: documents, best first}; none is empty
type Values = dict[str, dict[str, float]]  # {measure: {query: value}}


def trec_order(scores: Mapping[str, float]) -> list[str]:
    """Documents as trec_eval orders them: by falling score as float32, then by falling id."""
    with np.errstate(over="ignore"):
        rounded = np.fromiter(scores.values(), np.float64, len(scores)).astype(np.float32)
    if np.isnan(rounded).any():
        doc = list(scores)[np.isnan(rounded).argmax()]
        raise RerankError(f"the score of document {doc!r} is NaN: give every document of a run a number")
    if (rounded[:-1] > rounded[1:]).all():
        return list(scores)
    return [doc for _, doc in sorted(zip(rounded.tolist(), scores, strict=True), reverse=True)]


def dcg(gains: Iterable[float]) -> float:
    return sum(gain / math.log2(rank + 1) for rank, gain in enumerate(gains, 1) if gain > 0)


class Standard:
    """Measures on one set of grades. Every graded query gets a value, as with `trec_eval -c`."""

    def __init__(self, measures: Iterable[Measure], grades: Grades):
        self.grades = grades
        # trec_eval takes whole grades only, and keeps a table as long as the highest.
        whole = all(
            grade % 1 == 0 and grade <= 100 for docs in grades.values() for grade in set(docs.values())
        )
        self.own: list[Measure] = []
        # ir_measures mixes up measures that differ in judged_only, so they go in separate calls.
        groups: dict[tuple[int | None, bool], dict[str, ir_measures.Measure]] = defaultdict(dict)
        for measure in measures:
            if measure.name in ("NumQ", "NumRel") or (measure.name == "nDCG" and not whole):
                self.own.append(measure)
            else:
                judged_only = measure.metric.params.get("judged_only", False)
                groups[None if judged_only else measure.cutoff, judged_only][measure.key] = _plain(measure)
        qrels = {query: {doc: int(grade) for doc, grade in docs.items()} for query, docs in grades.items()}
        for docs in qrels.values():
            if max(docs.values(), default=-1) < 0:
                docs["no document"] = 0  # trec_eval crashes on a query with no grade of 0 or more
        self.groups = [
            (depth, metrics, ir_measures.evaluator(set(metrics.values()), qrels))
            for (depth, _), metrics in groups.items()
        ]

    def __call__(self, rankings: Rankings) -> Values:
        values = {
            measure.key: {
                query: _own_value(measure, docs, rankings.get(query, ()))
                for query, docs in self.grades.items()
            }
            for measure in self.own
        }
        for depth, metrics, evaluator in self.groups:
            # Scores that fall strictly leave no ties for ir_measures' providers to break their own ways.
            run = {
                query: dict(zip(docs[:depth], count(0.0, -1.0), strict=False))
                for query, docs in rankings.items()
                if query in self.grades
            }
            found = {metric: dict.fromkeys(self.grades, 0.0) for metric in metrics.values()}
            for query, metric, value in evaluator.iter_calc(run):
                found[metric][query] = value
            values |= {key: found[metric] for key, metric in metrics.items()}
        return values


def _plain(measure: Measure) -> ir_measures.Measure:
    """The metric without what is already applied: thresholds and gains to grades, RR's cutoff to the run."""
    params = {name: value for name, value in measure.metric.params.items() if name != "gains"}
    if "rel" in params:
        params["rel"] = 1
    if measure.name == "RR":
        params.pop("cutoff", None)
    return type(measure.metric)(**params)


def _own_value(measure: Measure, grades: Mapping[str, float], ranking: Sequence[str]) -> float:
    """What ir_measures lacks: counts for a query with no hits, and nDCG with fractional gains."""
    if measure.name == "NumQ":
        return 1.0
    if measure.name == "NumRel":
        return float(sum(grade > 0 for grade in grades.values()))
    if measure.metric["judged_only"]:
        ranking = [doc for doc in ranking if grades.get(doc, -1) >= 0]
    ideal = dcg(sorted(grades.values(), reverse=True)[: measure.cutoff])
    return dcg(grades.get(doc, 0) for doc in ranking[: measure.cutoff]) / ideal if ideal else 0.0
