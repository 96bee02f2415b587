"""The four views of a ranking. Each is built once from judgments, and turns rankings into values."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from statistics import fmean

from rerank.errors import RerankError
from rerank.evaluation.labels import Labels
from rerank.evaluation.measures import RANK_BIASED, RESIDUAL, Measure, View
from rerank.evaluation.rank_biased import graded_gain, mm, rbp
from rerank.evaluation.standard import Grades, Rankings, Standard, Values, dcg

type Scorer = Callable[[Rankings], Values]

SHUFFLES = 200  # of each query; fewer past 50 queries, whose mean is steady sooner


@dataclass(frozen=True)
class Judged:
    """One label beside relevance."""

    labels: Labels
    threshold: float
    qrels: Grades
    rel_threshold: int

    def is_true(self, label: float) -> bool:
        return self.labels.scale.gain(label) >= self.labels.scale.gain(self.threshold)

    @cached_property
    def relevant(self) -> Grades:
        """The labels of each query's relevant documents."""
        relevant = {}
        for query, grades in self.qrels.items():
            labels = self.labels.of(query)
            relevant[query] = {
                doc: labels[doc]
                for doc, grade in grades.items()
                if grade >= self.rel_threshold and doc in labels
            }
        return relevant

    def earned(self, gain: Callable[[float], float]) -> Grades:
        """What each document is known to earn: its label's gain if it is relevant, and 0 if it is not."""
        gain = cache(gain)
        return {
            query: {doc: 0 for doc, grade in self.qrels[query].items() if grade < self.rel_threshold}
            | {doc: gain(label) for doc, label in labels.items()}
            for query, labels in self.relevant.items()
        }

    def gain_for(self, measure: Measure) -> Callable[[float], float]:
        return self.labels.scale.gain if measure.name == "nDCG" else self.is_true


class Views:
    """Every measure asked for, each in its view."""

    def __init__(
        self, measures: Sequence[Measure], qrels: Grades, rel_threshold: int, judged: Mapping[str, Judged]
    ):
        self.keys = [measure.key for measure in measures]
        self.fixed: list[Scorer] = []
        self.ordered: list[tuple[list[Measure], Judged]] = []  # these depend on which runs are compared
        for group in _groups(measures, lambda measure: (measure.view, measure.label)):
            view, label = group[0].view, group[0].label
            if label is None:
                self.fixed.append(relevance_view(group, qrels, rel_threshold))
            elif view is View.ORDER:
                self.ordered.append((group, judged[label]))
            else:
                self.fixed.append((both_view if view is View.BOTH else coverage_view)(group, judged[label]))

    def measure(self, runs: Mapping[str, Rankings]) -> tuple[dict[str, Values], list["OrderView"]]:
        orders = [OrderView(group, judged, runs.values()) for group, judged in self.ordered]
        scorer = _joined([*self.fixed, *orders])
        values = {name: scorer(rankings) for name, rankings in runs.items()}
        return {name: {key: dict(found[key]) for key in self.keys} for name, found in values.items()}, orders


def relevance_view(measures: Sequence[Measure], qrels: Grades, rel_threshold: int) -> Scorer:
    def level(measure: Measure) -> int:
        return rel_threshold if measure.rel is None else measure.rel

    def grading(measure: Measure) -> object:
        return repr(measure.metric.params.get("gains")) if measure.name == "nDCG" else level(measure)

    views: list[Scorer] = []
    for group in _groups(measures, grading):
        if group[0].name == "nDCG":
            gains = group[0].metric.params.get("gains", {})
            grades = _regraded(qrels, lambda grade: gains.get(grade, grade))  # noqa: B023 (called at once)
        else:
            grades = _binary(qrels, level(group[0]))
        views.append(Standard([measure for measure in group if measure.name not in RANK_BIASED], grades))
        views += [_rank_biased(measure, grades) for measure in group if measure.name in RANK_BIASED]
    return _joined(views)


def both_view(measures: Sequence[Measure], judged: Judged) -> Scorer:
    """Only relevant documents earn their label's gain."""
    standard = [measure for measure in measures if measure.name not in RANK_BIASED]
    views: list[Scorer] = [
        Standard(group, judged.earned(judged.gain_for(group[0])))
        for group in _groups(standard, judged.gain_for)
    ]
    for measure in measures:
        if measure.name in ("uRBP", RESIDUAL):
            views.append(_rank_biased(measure, judged.earned(judged.is_true)))
        elif measure.name == "uRBPgr":
            views.append(_rank_biased(measure, judged.earned(lambda u: graded_gain(u, judged.labels.scale))))
        elif measure.name in ("RBP", "MM"):
            views.append(_label_alone(measure, judged))
    return _joined(views)


def coverage_view(measures: Sequence[Measure], judged: Judged) -> Scorer:
    """How much of the top has a label, and the mean label of its relevant documents."""

    def view(rankings: Rankings) -> Values:
        values: Values = {measure.key: {} for measure in measures}
        for measure in measures:
            for query, relevant in judged.relevant.items():
                top, labels = rankings.get(query, ())[: measure.cutoff], judged.labels.of(query)
                if measure.name == "Labelled":
                    found: list[float] = [doc in labels for doc in top]
                else:
                    found = [relevant[doc] for doc in top if doc in relevant]
                if found:
                    values[measure.key][query] = fmean(found)
        return values

    return view


class OrderView:
    """Tanaka et al.'s protocol: the order of the relevant, labelled documents that every run retrieved."""

    def __init__(self, measures: Sequence[Measure], judged: Judged, compared: Iterable[Rankings]):
        self.pool = judged.relevant
        for rankings in compared:
            self.pool = {
                query: {doc: labels[doc] for doc in rankings.get(query, ()) if doc in labels}
                for query, labels in self.pool.items()
            }
        self.parts = []
        for group in _groups(measures, judged.gain_for):
            grades = _regraded(self.pool, judged.gain_for(group[0]))
            findable = {query: docs for query, docs in grades.items() if any(docs.values())}
            self.parts.append((group, findable))
        self.scorer = _joined([Standard(group, grades) for group, grades in self.parts])

    def __call__(self, rankings: Rankings) -> Values:
        kept = {
            query: [doc for doc in rankings[query] if doc in docs]
            for query, docs in self.pool.items()
            if docs
        }
        return self.scorer(kept)

    def random_order(self) -> Values:
        """What a random order scores on average: exact for nDCG and AP, else over seeded shuffles."""
        values: Values = {}
        for group, grades in self.parts:
            for measure in group:
                if measure.name in ("nDCG", "AP"):
                    values[measure.key] = {query: _expected(measure, docs) for query, docs in grades.items()}
            if others := [measure for measure in group if measure.key not in values]:
                values |= _shuffled(Standard(others, grades), grades)
        return values


def _expected(measure: Measure, grades: Mapping[str, float]) -> float:
    gains = sorted(grades.values(), reverse=True)
    size, top = len(gains), gains[: measure.cutoff]
    if measure.name == "nDCG":
        return dcg([fmean(gains)] * len(top)) / dcg(top)
    another = (sum(gains) - 1) / max(size - 1, 1)  # the chance that one more document is true, given one is
    return sum((1 + (rank - 1) * another) / rank for rank in range(1, len(top) + 1)) / size


def _shuffled(view: Scorer, grades: Grades) -> Values:
    shuffle = random.Random(0).sample
    draws = [
        view({query: shuffle(sorted(docs), len(docs)) for query, docs in grades.items()})
        for _ in range(max(1, SHUFFLES * 50 // max(len(grades), 50)))
    ]
    return {key: {query: fmean(draw[key][query] for draw in draws) for query in grades} for key in draws[0]}


def _rank_biased(measure: Measure, grades: Grades) -> Scorer:
    # The residual is what RBP would add if every unjudged document earned 1.
    residual = measure.name == RESIDUAL
    gains = _regraded(grades, lambda grade: 0 if residual else max(grade, 0))
    return lambda rankings: {
        measure.key: {
            query: rbp(measure, rankings.get(query, ()), docs, residual) for query, docs in gains.items()
        }
    }


def _label_alone(measure: Measure, judged: Judged) -> Scorer:
    """RBP on the label whatever the relevance, or MM, which joins that with RBP on relevance."""
    if measure.name == "MM" and not _labels_beyond_relevant(judged):
        raise RerankError(
            f"{measure.key} means nothing when only relevant documents have labels: "
            f"use {measure.label}:uRBP, or label the other documents too"
        )
    relevance = _rank_biased(measure, _binary(judged.qrels, judged.rel_threshold))

    def view(rankings: Rankings) -> Values:
        values = {}
        for query, topical in relevance(rankings)[measure.key].items():
            ranking, labels = rankings.get(query, ()), judged.labels.of(query)
            alone = rbp(
                measure, ranking, {doc: judged.is_true(labels[doc]) for doc in ranking if doc in labels}
            )
            values[query] = mm(topical, alone) if measure.name == "MM" else alone
        return {measure.key: values}

    return view


def _labels_beyond_relevant(judged: Judged) -> bool:
    """Whether any labelled document is plainly not relevant: unjudged, or of the lowest grade."""
    lowest = min(grade for docs in judged.qrels.values() for grade in docs.values())
    level = min(judged.rel_threshold, max(lowest, 0) + 1)
    relevant = {query: {doc for doc in docs if docs[doc] >= level} for query, docs in judged.qrels.items()}
    if judged.labels.by_document:
        return not set().union(*relevant.values()).issuperset(judged.labels.by_document)
    return any(not docs.issuperset(judged.labels.of(query)) for query, docs in relevant.items())


def _binary(qrels: Grades, level: int) -> Grades:
    # A negative grade stays: to bpref and infAP it means "pooled but not judged".
    return _regraded(qrels, lambda grade: 1 if grade >= level else min(grade, 0))


def _regraded(grades: Grades, change: Callable[[float], float]) -> Grades:
    change = cache(change)
    return {query: {doc: change(grade) for doc, grade in docs.items()} for query, docs in grades.items()}


def _groups(measures: Iterable[Measure], key: Callable[[Measure], object]) -> Iterable[list[Measure]]:
    groups = defaultdict(list)
    for measure in measures:
        groups[key(measure)].append(measure)
    return groups.values()


def _joined(views: Sequence[Scorer]) -> Scorer:
    return lambda rankings: {key: values for view in views for key, values in view(rankings).items()}
