"""One web page with the tables and charts. It has no scripts and loads nothing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from jinja2 import Environment, PackageLoader, StrictUndefined

from rerank.evaluation.comparison import differences
from rerank.evaluation.measures import Measure
from rerank.evaluation.output import cells, charts
from rerank.evaluation.results import Evaluation


@dataclass(frozen=True)
class Chart:
    caption: str
    image: str


def html(evaluation: Evaluation, per_query: bool) -> str:
    """The report always holds each query's values. With no baseline, it compares with the first run."""
    if evaluation.baseline is None:
        evaluation = replace(evaluation, baseline=evaluation.runs[0])
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("report.html").render(
        evaluation=evaluation,
        cells=cells,
        colour=charts.colour,
        trade_offs=list(_trade_offs(evaluation)),
        curves=list(_curves(evaluation)),
        changes={run: list(_changes(evaluation, run)) for run in evaluation.comparisons},
    )


def _trade_offs(evaluation: Evaluation) -> Iterator[Chart]:
    if not evaluation.has_qrels or len(evaluation.runs) < 2:
        return
    for label in evaluation.scales:
        measured = evaluation.with_measures(["nDCG@10", f"{label}:nDCG@10", f"{label}:Mean@10"])
        captions = (f"Relevance and {label} together", f"Mean {label} of the top 10's relevant documents")
        for measure, caption in zip(measured.measures[1:], captions, strict=True):
            points = {
                run: (means["nDCG@10"], means[measure.key])
                for run, means in enumerate(measured.means.values())
                if not math.isnan(means[measure.key])
            }
            if points:
                yield Chart(
                    caption, charts.trade_off(points, "nDCG@10", measure.key, measured.direction(measure))
                )


def _curves(evaluation: Evaluation) -> Iterator[Chart]:
    prefixes = [f"{label}{view}:" for label in evaluation.scales for view in ("", "-order")]
    for prefix in ["", *prefixes] if evaluation.has_qrels else prefixes:
        measured = evaluation.with_measures(f"{prefix}IPrec@{recall}" for recall in charts.RECALLS)
        curves = [list(means.values()) for means in measured.means.values()]
        if not math.isnan(curves[0][0]):
            yield Chart(
                measured.measures[0].heading, charts.eleven_point(curves, list(measured.random.values()))
            )


def _changes(evaluation: Evaluation, run: str) -> Iterator[Chart]:
    assert evaluation.baseline is not None
    for measure in _headline_measures(evaluation):
        gaps = differences(
            evaluation.per_query[run][measure.key], evaluation.per_query[evaluation.baseline][measure.key]
        )
        if any(gaps.values()):
            yield Chart(measure.key, charts.query_differences(gaps, evaluation.direction(measure), "change"))


def _headline_measures(evaluation: Evaluation) -> list[Measure]:
    """One from each view: its nDCG or mean label, or else its first."""
    return [
        next((measure for measure in measures if measure.name in ("nDCG", "Mean")), measures[0])
        for measures in cells.sections(evaluation).values()
    ]
