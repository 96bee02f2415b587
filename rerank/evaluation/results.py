"""The outcome of an evaluation."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module

from rerank.errors import RerankError
from rerank.evaluation.comparison import ALPHA, Comparison, compare
from rerank.evaluation.labels import Scale
from rerank.evaluation.measures import COUNTS, RESIDUAL, Measure
from rerank.evaluation.standard import Values

TESTS = {"t": "paired t-test", "randomisation": "paired randomisation test"}
# Each format is a function of this name in this module.
FORMATS = {
    "table": "terminal",
    "json": "records",
    "csv": "records",
    "trec": "records",
    "markdown": "papers",
    "latex": "papers",
    "html": "report",
}


def aggregate(measure: Measure, values: Mapping[str, float]) -> float:
    """The mean over queries (NaN over none), or for a count the sum."""
    total = math.fsum(values.values())
    return total if measure.name in COUNTS else total / len(values) if values else math.nan


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Runs measured side by side. `str()` gives the terminal's table and `render` any other form."""

    measures: Sequence[Measure]
    per_query: Mapping[str, Values]  # {run: {measure: {query: value}}}, without queries that are left out
    random_per_query: Values  # a random order's expected values, in the paper's protocol
    queries: Sequence[str]
    has_qrels: bool
    scales: Mapping[str, Scale]
    notes: Sequence[str]  # thresholds, query counts and the judges' agreement
    warnings: Sequence[str]  # where runs and judgments do not match
    baseline: str | None
    test: str  # the one behind the significance marks
    with_measures: Callable[[Iterable[str]], "Evaluation"]  # the same runs on other measures

    def __post_init__(self) -> None:
        if self.test not in TESTS:
            raise RerankError(f"no test is called {self.test!r}: choose from {', '.join(TESTS)}")
        if self.baseline is not None:
            self._check_run(self.baseline)

    @property
    def runs(self) -> list[str]:
        return list(self.per_query)

    @cached_property
    def means(self) -> dict[str, dict[str, float]]:
        """{run: {measure: mean}}."""
        return {run: self._means(values) for run, values in self.per_query.items()}

    @cached_property
    def random(self) -> dict[str, float]:
        """{measure: mean} for a random order."""
        return self._means(self.random_per_query)

    @cached_property
    def comparisons(self) -> dict[str, dict[str, Comparison]]:
        """`compare` with the baseline that the evaluation was given, if any."""
        return {} if self.baseline is None else self.compare(self.baseline)

    def compare(self, baseline: str) -> dict[str, dict[str, Comparison]]:
        """{run: {measure: Comparison}} for each run but the baseline."""
        self._check_run(baseline)
        compared: dict[str, dict[str, Comparison]] = {run: {} for run in self.runs if run != baseline}
        for measure in self.measures:
            by_run = {run: values[measure.key] for run, values in self.per_query.items()}
            for comparison in compare(measure.key, by_run, baseline, self.direction(measure)):
                compared[comparison.run][measure.key] = comparison
        return compared

    def direction(self, measure: Measure) -> int:
        """1 where a higher value is better, -1 where a lower one is."""
        if measure.name == "Mean" and measure.label:
            return self.scales[measure.label].direction
        return -1 if measure.name == RESIDUAL else 1

    def verdict(self, run: str, measure: Measure) -> int:
        """1 if the run is significantly better than the baseline, -1 if worse, else 0."""
        comparison = self.comparisons.get(run, {}).get(measure.key)
        if (
            comparison
            and (comparison.p_t_holm if self.test == "t" else comparison.p_randomisation_holm) < ALPHA
        ):
            return 1 if comparison.difference * self.direction(measure) > 0 else -1
        return 0

    def render(self, format: str = "table", *, per_query: bool = False) -> str:
        """The evaluation as a table, or as json, csv, trec, markdown, latex or html."""
        if format not in FORMATS:
            raise RerankError(f"no format is called {format!r}: choose from {', '.join(FORMATS)}")
        return getattr(import_module(f"rerank.evaluation.output.{FORMATS[format]}"), format)(self, per_query)

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    __repr__ = __str__

    def _means(self, values: Values) -> dict[str, float]:
        return {m.key: aggregate(m, values[m.key]) for m in self.measures if m.key in values}

    def _check_run(self, name: str) -> None:
        if name not in self.per_query:
            raise RerankError(
                f"the baseline {name!r} is not one of the runs: choose from {', '.join(self.runs)}"
            )
