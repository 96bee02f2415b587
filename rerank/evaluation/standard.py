"""The standard measures, through ir_measures, on rankings in trec_eval's order."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

import ir_measures
import numpy as np

from rerank.errors import RerankError
from rerank.evaluation.measures import COUNTS, Measure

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
        distinct = set().union(*(docs.values() for docs in grades.values()))
        whole = all(grade % 1 == 0 and grade <= 100 for grade in distinct)
        self.own: list[Measure] = []
        groups = defaultdict(list)
        for measure in measures:
            is_count = measure.name in COUNTS and not (measure.name == "NumRet" and measure.metric.params)
            if is_count or (measure.name == "nDCG" and not whole):
                self.own.append(measure)
            else:  # ir_measures mixes up measures that differ in judged_only, so they go in separate calls
                judged_only = measure.metric.params.get("judged_only", False)
                groups[None if judged_only else measure.cutoff, judged_only, measure.name == "Judged"].append(
                    measure
                )
        # A query with nothing to find scores 0 without asking trec_eval, which can crash on one.
        findable = {
            query: dict(zip(docs, map(int, docs.values()), strict=True))
            for query, docs in grades.items()
            if groups and max(docs.values(), default=0) > 0
        }
        self.calls = [
            _Call(group, grades if is_judged else findable, depth)
            for (depth, _, is_judged), group in groups.items()
        ]

    def __call__(self, rankings: Rankings) -> Values:
        values = {
            measure.key: {
                query: _own_value(measure, docs, rankings.get(query, ()))
                for query, docs in self.grades.items()
            }
            for measure in self.own
        }
        for call in self.calls:
            values |= {key: dict.fromkeys(self.grades, 0.0) | found for key, found in call(rankings).items()}
        return values


class _Call:
    """One call of ir_measures, on no more of each ranking than its measures read."""

    def __init__(self, measures: Iterable[Measure], qrels: Grades, depth: int | None):
        self.qrels, self.depth = qrels, depth
        distinct: dict[ir_measures.Measure, ir_measures.Measure] = {}
        self.metrics = {
            measure.key: distinct.setdefault(metric := _plain(measure), metric) for measure in measures
        }
        self.evaluator = ir_measures.evaluator(distinct, qrels) if qrels else None

    def __call__(self, rankings: Rankings) -> Values:
        # Scores that fall strictly leave no ties for ir_measures' providers to break their own ways.
        run = {
            query: dict(zip(docs[: self.depth], count(0.0, -1.0), strict=False))
            for query, docs in rankings.items()
            if query in self.qrels
        }
        found: dict[int, dict[str, float]] = defaultdict(dict)  # by id(), as a metric is slow to hash
        for query, metric, value in self.evaluator.iter_calc(run) if self.evaluator else ():
            found[id(metric)][query] = value
        return {key: found[id(metric)] for key, metric in self.metrics.items()}


def _plain(measure: Measure) -> ir_measures.Measure:
    """The metric without what is already applied: thresholds and gains to grades, RR's cutoff to the run."""
    params = {name: value for name, value in measure.metric.params.items() if name != "gains"}
    if "rel" in params:
        params["rel"] = 1
    if measure.name == "RR":
        params.pop("cutoff", None)
    return type(measure.metric)(**params)


def _own_value(measure: Measure, grades: Mapping[str, float], ranking: Sequence[str]) -> float:
    """What ir_measures lacks: counts for queries that it skips, and nDCG with fractional gains."""
    if measure.name == "NumQ":
        return 1.0
    if measure.name == "NumRet":
        return float(len(ranking))
    if measure.name == "NumRel":
        return float(sum(grade > 0 for grade in grades.values()))
    if measure.metric["judged_only"]:
        ranking = [doc for doc in ranking if grades.get(doc, -1) >= 0]
    ideal = dcg(sorted(grades.values(), reverse=True)[: measure.cutoff])
    return dcg(grades.get(doc, 0) for doc in ranking[: measure.cutoff]) / ideal if ideal else 0.0
