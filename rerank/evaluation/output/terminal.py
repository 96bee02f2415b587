"""Plain tables for a terminal. Measures run down, as their names are long and runs are few."""

import shutil
import textwrap
from collections.abc import Callable, Iterator, Sequence

from rich.cells import cell_len

from rerank.evaluation.measures import Measure
from rerank.evaluation.output import cells
from rerank.evaluation.results import Evaluation

type Row = Sequence[str]  # a row of one cell is a heading

MARKS = {1: " +", -1: " -", 0: "  "}
GAP = "  "


def table(evaluation: Evaluation, per_query: bool) -> str:
    width = min(max(shutil.get_terminal_size((100, 24)).columns, 80), 120)
    names, blocks = evaluation.runs, []
    # Where the runs' names do not fit across, the columns take numbers.
    if sum(_widths(_means(evaluation, names))) > width:
        numbered = [f"[{number}]" for number in range(1, len(names) + 1)]
        blocks.append("\n".join(f"{number} {name}" for number, name in zip(numbered, names, strict=True)))
        names = numbered
    for measure in evaluation.measures if per_query else ():
        blocks += _grids([[measure.key, *names], *cells.query_rows(evaluation, measure)], width)
    blocks += _grids(_means(evaluation, names), width)

    notes = list(evaluation.notes)
    for run, compared in evaluation.comparisons.items():
        rows = _by_view(evaluation, lambda measure: cells.comparison_cells(compared[measure.key]), short=True)  # noqa: B023
        title = textwrap.fill(f"{run} against {evaluation.baseline}", width, break_on_hyphens=False)
        blocks.append(f"{title}\n" + "\n\n".join(_grids([["", *cells.COMPARISON_HEADER], *rows], width)))
    if evaluation.comparisons:
        notes += [f"+ or - after a mean: {cells.marks_note(evaluation)}", cells.COMPARISON_KEY]
    blocks.append(
        "\n".join(
            textwrap.fill(note, width, subsequent_indent="  ", break_on_hyphens=False) for note in notes
        )
    )
    return "\n\n".join(blocks) + "\n"


def _means(evaluation: Evaluation, names: Sequence[str]) -> list[Row]:
    def row(measure: Measure) -> Row:
        means = [
            cells.number(measure, means[measure.key])
            + (MARKS[evaluation.verdict(run, measure)] if evaluation.comparisons else "")
            for run, means in evaluation.means.items()
        ]
        random = (
            cells.number(measure, evaluation.random[measure.key]) if measure.key in evaluation.random else ""
        )
        return [*means, *([random] if evaluation.random else []), cells.query_count(evaluation, measure)]

    header = [name + (MARKS[0] if evaluation.comparisons else "") for name in names]
    return [["", *header, *(["random"] if evaluation.random else []), "queries"], *_by_view(evaluation, row)]


def _by_view(evaluation: Evaluation, row: Callable[[Measure], Row], short: bool = False) -> Iterator[Row]:
    for heading, measures in cells.sections(evaluation).items():
        yield [heading]
        yield from (
            [f"  {measure.short_key if short else measure.key}", *row(measure)] for measure in measures
        )


def _widths(rows: Sequence[Row]) -> list[int]:
    columns = zip(*(row for row in rows if len(row) > 1), strict=True)
    return [max(map(cell_len, column)) + len(GAP) * (i > 0) for i, column in enumerate(columns)]


def _grids(rows: Sequence[Row], width: int) -> Iterator[str]:
    """One grid, or as many as the columns need, each with the first column again."""
    widths, start = _widths(rows), 1
    for end in range(2, len(widths) + 1):
        if end == len(widths) or widths[0] + sum(widths[start : end + 1]) > width:
            yield _grid([[row[0], *row[start:end]] for row in rows])
            start = end


def _grid(rows: Sequence[Row]) -> str:
    widths = _widths(rows)

    def line(row: Row) -> str:
        pads = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=False)]
        return "".join(
            [row[0], pads[0], *(pad + cell for pad, cell in zip(pads[1:], row[1:], strict=True))]
        ).rstrip()

    return "\n".join([line(rows[0]), "-" * sum(widths), *map(line, rows[1:])])
