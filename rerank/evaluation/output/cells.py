"""What the tables of every format share: their rows, and how numbers read."""

import math
from collections.abc import Iterator

from rerank.evaluation.comparison import ALPHA, Comparison
from rerank.evaluation.measures import COUNTS, Measure
from rerank.evaluation.results import TESTS, Evaluation

MISSING = "n/a"
COMPARISON_HEADER = ["change", "95% CI", "W/T/L", "p(t)", "Holm", "p(rand)", "Holm"]
COMPARISON_KEY = (
    "W/T/L: queries won, tied and lost. p: two-sided paired t and randomisation tests, "
    "each followed by Holm's correction over the runs compared on that measure."
)


def sections(evaluation: Evaluation) -> dict[str, list[Measure]]:
    """The measures under their views' headings."""
    grouped: dict[str, list[Measure]] = {}
    for measure in evaluation.measures:
        grouped.setdefault(measure.heading, []).append(measure)
    return grouped


def number(measure: Measure, value: float | None) -> str:
    if value is None or math.isnan(value):
        return MISSING
    return f"{value:.0f}" if measure.name in COUNTS else f"{value:.4f}"


def query_count(evaluation: Evaluation, measure: Measure) -> str:
    """How many queries a mean is over: a range, where that differs by run."""
    counts = {len(values[measure.key]) for values in evaluation.per_query.values()}
    return str(min(counts)) if len(counts) == 1 else f"{min(counts)}-{max(counts)}"


def is_best(evaluation: Evaluation, run: str, measure: Measure) -> bool:
    """Whether no run beats this one, and it beats some run, at the precision shown."""
    direction = evaluation.direction(measure)
    shown = {name: round(direction * means[measure.key], 4) for name, means in evaluation.means.items()}
    values = [value for value in shown.values() if not math.isnan(value)]
    return bool(values) and shown[run] == max(values) > min(values)


def comparison_cells(c: Comparison) -> list[str]:
    p_values = (c.p_t, c.p_t_holm, c.p_randomisation, c.p_randomisation_holm)
    return [
        f"{c.difference:+.4f}" if c.queries else MISSING,
        f"±{c.high - c.difference:.4f}" if c.queries > 1 else MISSING,
        f"{c.wins}/{c.ties}/{c.losses}",
        *(MISSING if math.isnan(p) else "<.001" if p < 0.001 else f"{p:.3f}" for p in p_values),
    ]


def query_rows(evaluation: Evaluation, measure: Measure) -> Iterator[list[str]]:
    """For each query: its id, then each run's value."""
    for query in evaluation.queries:
        yield [
            query,
            *(number(measure, values[measure.key].get(query)) for values in evaluation.per_query.values()),
        ]


def marks_note(evaluation: Evaluation) -> str:
    """What follows a pair of significance marks in a table's notes."""
    return (
        f"significantly better or worse than {evaluation.baseline} "
        f"({TESTS[evaluation.test]}, Holm-corrected p < {ALPHA})."
    )
