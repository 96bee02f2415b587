"""Judgments and measures, prepared once and applied to any number of runs."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike

from rerank.errors import RerankError
from rerank.evaluation import inputs, views
from rerank.evaluation.inputs import ByLabel, NamedLabels, Runs, how_many, some
from rerank.evaluation.labels import Scale
from rerank.evaluation.measures import Measure, View, default_measures, parse_measures
from rerank.evaluation.results import Evaluation, aggregate
from rerank.evaluation.standard import Grades, Rankings, Values
from rerank.formats import Source, read_qrels, read_topics

log = logging.getLogger("rerank")


class Evaluator:
    """Reads judgments once, then measures runs: `evaluate` with every check, `means` in a tight loop.

    `qrels` is a path or {query: {document: grade}}. `labels` is a path or `Labels` (concreteness), or a
    mapping from names to such. `topics`, a topics file or query ids, limits the queries that count.
    `label_threshold` and `label_scale` apply to all labels, or are mappings by name; by default the
    scale is 1 to 5 and a label is true from three quarters of the way up, which there is 4.
    """

    def __init__(
        self,
        qrels: Source | Grades | None = None,
        labels: NamedLabels | None = None,
        *,
        measures: Iterable[str] | None = None,
        rel_threshold: int = 1,
        label_threshold: ByLabel[float] = None,
        label_scale: ByLabel[Scale] = None,
        topics: Source | Iterable[str] | None = None,
        encoding: str = "utf-8",
    ):
        self.rel_threshold, self.encoding = rel_threshold, encoding
        self.labels = inputs.load_labels(labels, label_scale, encoding)
        if qrels is None and not self.labels:
            raise RerankError("nothing to measure against: give --qrels FILE, --labels FILE or both")
        self.thresholds = {}
        for name, threshold in inputs.by_label(label_threshold, self.labels, "--label-threshold").items():
            scale = self.labels[name].scale
            self.thresholds[name] = scale.default_threshold if threshold is None else threshold
            if self.thresholds[name] not in scale:
                raise RerankError(f"--label-threshold {threshold:g} is off {name}'s scale of {scale}")
        self.measures = self._parse(measures, has_qrels=qrels is not None)

        if isinstance(topics, str | PathLike):
            topics = read_topics(topics, encoding=encoding)
        self.topics = None if topics is None else set(topics)
        self._qrels_name = (
            "the labels" if qrels is None else "the qrels" if isinstance(qrels, Mapping) else str(qrels)
        )
        if isinstance(qrels, str | PathLike):
            qrels = read_qrels(qrels, encoding=encoding)
        # Without qrels, what is judged can depend on the runs, so the views wait for them.
        self.qrels = None if qrels is None else self._on_topic(qrels)
        self._views = None if self.qrels is None else self._prepare(self.measures, self.qrels)
        if qrels is not None:
            self._check_labels(qrels)

    def per_query(self, run: Grades) -> Values:
        """{measure: {query: value}} for one run of {query: {document: score}}."""
        return self._measure({"": inputs.rankings_of(run)}, self.measures)[0][""]

    def means(self, run: Grades) -> dict[str, float]:
        """{measure: mean} for one run."""
        values = self.per_query(run)
        return {measure.key: aggregate(measure, values[measure.key]) for measure in self.measures}

    def evaluate(self, runs: Runs, *, baseline: str | None = None, test: str = "t") -> Evaluation:
        """Measure runs side by side, and report where they and the judgments do not match."""
        named = inputs.name_runs(runs)
        if not named:
            raise RerankError("no run to evaluate: give one or more")
        rankings = {name: inputs.rankings_of(run, self.encoding) for name, run in named.items()}
        qrels = self._qrels_for(rankings)
        for name, ranked in rankings.items():
            inputs.check_overlap(name, ranked, self._qrels_name, qrels)
        warnings = list(self._mismatches(rankings, qrels))
        for warning in warnings:
            log.warning("%s", warning)

        def measured(measures: Sequence[Measure]) -> Evaluation:
            per_query, orders = self._measure(rankings, measures)
            return Evaluation(
                measures=measures,
                per_query=per_query,
                random_per_query={
                    key: value for order in orders for key, value in order.random_order().items()
                },
                queries=list(qrels),
                has_qrels=self.qrels is not None,
                scales={name: labels.scale for name, labels in self.labels.items()},
                notes=list(self._notes(measures, qrels)),
                warnings=warnings,
                baseline=baseline,
                test=test,
                with_measures=lambda keys: measured(self._parse(keys, has_qrels=self.qrels is not None)),
            )

        return measured(self.measures)

    def _parse(self, keys: Iterable[str] | None, has_qrels: bool) -> list[Measure]:
        keys = [keys] if isinstance(keys, str) else keys
        return parse_measures(keys or default_measures(has_qrels, self.labels), has_qrels, self.labels)

    def _on_topic(self, qrels: Grades) -> Grades:
        if not any(qrels.values()):
            raise RerankError(f"{self._qrels_name}: no judgments for these runs; check the file and its ids")
        kept = {query: qrels[query] for query in sorted(qrels) if self.topics is None or query in self.topics}
        if not kept:
            raise RerankError(f"the topics and {self._qrels_name} have no query in common: check their ids")
        return kept

    def _qrels_for(self, rankings: Mapping[str, Rankings]) -> Grades:
        return self.qrels or self._on_topic(
            inputs.labelled_as_relevant(self.labels.values(), rankings.values(), self.rel_threshold)
        )

    def _check_labels(self, qrels: Grades) -> None:
        for name, labels in self.labels.items():
            if name in qrels and labels.by_document:
                raise RerankError(f"{name!r} is a query, not a name for labels: pass Labels({{query: ...}})")
            labelled = labels.by_query or {next(iter(qrels)): labels.by_document}
            inputs.check_overlap(f"the {name} labels", labelled, self._qrels_name, qrels)

    def _judged(self, name: str, qrels: Grades) -> views.Judged:
        return views.Judged(self.labels[name], self.thresholds[name], qrels, self.rel_threshold)

    def _prepare(self, measures: Sequence[Measure], qrels: Grades) -> views.Views:
        judged = {name: self._judged(name, qrels) for name in self.labels}
        return views.Views(measures, qrels, self.rel_threshold, judged)

    def _measure(
        self, rankings: Mapping[str, Rankings], measures: Sequence[Measure]
    ) -> tuple[dict[str, Values], list[views.OrderView]]:
        prepared = self._views if measures is self.measures else None
        return (prepared or self._prepare(measures, self._qrels_for(rankings))).measure(rankings)

    def _mismatches(self, rankings: Mapping[str, Rankings], qrels: Grades) -> Iterator[str]:
        for name, ranked in rankings.items():
            if missing := qrels.keys() - ranked.keys():
                yield f"{name}: no hits for {some(missing, 'judged')}, scored as 0 (see --topics)"
            unjudged = ranked.keys() - qrels.keys()
            if unjudged := unjudged if self.topics is None else unjudged & self.topics:
                yield f"{name}: {some(unjudged, 'unjudged')} left out"
        if not any(grade >= self.rel_threshold for docs in qrels.values() for grade in docs.values()):
            yield f"no grade in {self._qrels_name} reaches {self.rel_threshold}: check --rel-threshold"

    def _notes(self, measures: Sequence[Measure], qrels: Grades) -> Iterator[str]:
        queries = how_many(len(qrels))
        if self.qrels is None:
            yield f"{queries}. With no qrels, every labelled document counts as relevant."
        else:
            yield f"{queries}. Relevant: grade {self.rel_threshold} or more."
        for name, labels in self.labels.items():
            judged = self._judged(name, qrels)
            side = "more" if labels.scale.direction > 0 else "less"
            note = f"{name}: {labels.scale}, true at {judged.threshold:g} or {side}"
            yield f"{note}; {labels.agreement}." if labels.agreement else f"{note}."
            if any(measure.label == name and measure.view is View.BOTH for measure in measures):
                no_gain, no_true = (
                    sum(not any(map(earns, docs.values())) for docs in judged.relevant.values())
                    for earns in (labels.scale.gain, judged.is_true)
                )
                if no_gain or no_true:
                    yield (
                        f"{name}: {how_many(no_true)} with nothing true to find "
                        f"and {no_gain} with no gain score 0."
                    )
        if any(measure.view is View.ORDER for measure in measures):
            yield "Order: only the relevant, labelled documents that every run retrieved."
        if any(measure.view in (View.ORDER, View.COVERAGE) for measure in measures):
            yield "Order, coverage and level leave out a query with nothing to find."


def evaluate(
    runs: Runs,
    qrels: Source | Grades | None = None,
    labels: NamedLabels | None = None,
    *,
    measures: Iterable[str] | None = None,
    rel_threshold: int = 1,
    label_threshold: ByLabel[float] = None,
    label_scale: ByLabel[Scale] = None,
    topics: Source | Iterable[str] | None = None,
    encoding: str = "utf-8",
    baseline: str | None = None,
    test: str = "t",
) -> Evaluation:
    """Measure `runs`: paths, or a mapping from names to paths or to {query: {document: score}}.

    `baseline` names the run that the others are compared with. `Evaluator` describes the rest.
    """
    evaluator = Evaluator(
        qrels,
        labels,
        measures=measures,
        rel_threshold=rel_threshold,
        label_threshold=label_threshold,
        label_scale=label_scale,
        topics=topics,
        encoding=encoding,
    )
    return evaluator.evaluate(runs, baseline=baseline, test=test)
