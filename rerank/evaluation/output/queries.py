"""A query prediction as text, as JSON and as a scatter plot."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson

from rerank.evaluation.association import Contingency, Estimate
from rerank.evaluation.output.cells import MISSING
from rerank.evaluation.queries import JUDGED, QueryPrediction
from rerank.formats import Source, atomic_file, error_at

PLOT_FORMATS = ("png", "svg", "pdf")
_QUERY_WIDTH = 32


def json(prediction: QueryPrediction, per_query: bool = True) -> str:
    report = {
        "queries": list(prediction.records()) if per_query else None,
        "conditional": prediction.contingencies,
        "correlations": prediction.correlations,
    }
    present = {name: part for name, part in report.items() if part is not None}
    return orjson.dumps(present, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def table(prediction: QueryPrediction, per_query: bool = True) -> str:
    blocks = [_grid(list(_query_rows(prediction)), texts=2)] if per_query else []
    blocks += [_contingency(name, each) for name, each in prediction.contingencies.items()]
    for target, by_predictor in prediction.correlations.items():
        rows = [
            [name, str(each.queries), *map(_estimate, (each.pearson, each.spearman, each.kendall))]
            for name, each in by_predictor.items()
        ]
        blocks.append(
            _grid([[f"Correlation with {target}", "queries", "Pearson", "Spearman", "Kendall"], *rows])
        )
    if prediction.correlations:
        blocks.append("In brackets: the 95% bootstrap interval, over queries.")
    return "".join(f"{block}\n\n" for block in blocks)[:-1]


def plot_format(path: Source) -> str:
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in PLOT_FORMATS:
        raise error_at(path, None, "a plot's name must end in .png, .svg or .pdf")
    return suffix


def save_plot(prediction: QueryPrediction, path: Source) -> None:
    """A panel for each predictor and target, with a dot for each query."""
    from matplotlib.figure import Figure

    from rerank.evaluation.output.charts import FAINT, colour

    suffix = plot_format(path)
    if not prediction.targets:
        raise error_at(path, None, "there is nothing to plot the predictions against: give labels or qrels")
    rows, columns = len(prediction.targets), len(prediction.predictors)
    figure = Figure(figsize=(3 * columns + 0.6, 2.7 * rows), layout="constrained")
    panels = figure.subplots(rows, columns, sharey="row", squeeze=False)
    for row, (target, actual) in zip(panels, prediction.targets.items(), strict=True):
        row[0].set_ylabel(target)
        for axes, (name, predicted) in zip(row, prediction.predictors.items(), strict=True):
            axes.scatter(predicted, actual, s=16, color=colour(1), alpha=0.7, linewidths=0)
            axes.set_title(f"r = {_estimate(prediction.correlations[target][name].pearson)}", size=9)
            axes.set_xlabel(name)
            axes.spines[["top", "right"]].set_visible(False)
            if target == JUDGED and (cuts := prediction.contingencies.get(name)):
                axes.axvline(cuts.query_threshold, color=FAINT, linestyle=":")
                axes.axhline(cuts.document_threshold, color=FAINT, linestyle=":")
    with atomic_file(path, "wb") as file:
        figure.savefig(file, format=suffix, dpi=130)


def _query_rows(prediction: QueryPrediction) -> Iterator[list[str]]:
    yield ["id", "query", *prediction.predictors, *prediction.targets]
    for record in prediction.records():
        topic, query, *values = record.values()
        query = query if len(query) <= _QUERY_WIDTH else f"{query[: _QUERY_WIDTH - 3]}..."
        yield [_printable(topic), _printable(query), *map(_number, values)]


def _contingency(predictor: str, counts: Contingency) -> str:
    rows = [
        [f"Queries by {predictor}", "concrete documents", "abstract documents"],
        ["concrete query", str(counts.concrete_concrete), str(counts.concrete_abstract)],
        ["abstract query", str(counts.abstract_concrete), str(counts.abstract_abstract)],
    ]
    return (
        f"{_grid(rows)}\n"
        f"P(ConcD|ConcQ) = {_number(counts.p_concrete)}, P(AbstD|AbstQ) = {_number(counts.p_abstract)}\n"
        f"Concrete: a query from {_number(counts.query_threshold)}; "
        f"its documents from a judged mean of {_number(counts.document_threshold)}."
    )


def _grid(rows: Sequence[Sequence[str]], texts: int = 1) -> str:
    """The first `texts` columns go to the left, and the numbers to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    layout = "  ".join(f"{{:{'<' if place < texts else '>'}{width}}}" for place, width in enumerate(widths))
    return "\n".join(layout.format(*row) for row in rows)


def _printable(text: str) -> str:
    """A query must not be able to steer the terminal with escape codes."""
    return "".join(character if character.isprintable() else " " for character in text)


def _number(value: float) -> str:
    return MISSING if math.isnan(value) else f"{value:.3f}"


def _estimate(estimate: Estimate) -> str:
    if math.isnan(estimate.value):
        return MISSING
    return f"{estimate.value:+.3f} [{estimate.low:+.2f}, {estimate.high:+.2f}]"
