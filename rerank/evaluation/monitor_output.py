"""The monitor's report as text, as JSON and as a plot."""

import math
import warnings
from collections.abc import Iterable, Sequence
from datetime import timedelta
from itertools import groupby, islice
from pathlib import Path

import orjson
from rich.cells import cell_len

from rerank.evaluation.monitor import Check, Report
from rerank.formats import Source, atomic_file, error_at

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
_FAULTS_SHOWN = 5


def as_json(report: Report) -> str:
    tables = {
        name: [row._asdict() for row in getattr(report, name)]
        for name in ("checks", "days", "faults", "worst")
    }
    fields = {"checked_day": report.checked_day, "dropped": report.dropped, **tables, "notes": report.notes}
    return orjson.dumps(fields, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def as_text(report: Report) -> str:
    on_day = f" on {report.checked_day}" if report.checked_day else ""
    days = [
        (
            each.engine,
            each.date or "",
            each.snippets,
            each.unscored,
            _score(each.mean),
            f"{_score(each.low)} to {_score(each.high)}",
        )
        for each in report.days
    ]
    faults = [
        (
            engine,
            each.fault,
            f"{each.share:.1%}",
            "" if each.reference_share is None else f"{each.reference_share:.1%}",
        )
        for engine, found in groupby(report.faults, lambda each: each.engine)
        for each in islice(found, _FAULTS_SHOWN)
    ]
    worst = [
        line
        for each in report.worst
        for line in (
            f"{each.readability:.2f}  {each.engine}: {each.query}  [{', '.join(each.faults)}]",
            f"      {each.text}",
        )
    ]
    columns = "engine", "date", "snippets", "unscored", "mean", "95% interval"
    verdicts = [verdict(check) for check in report.checks]
    sections = {
        "Mean readability, 1 to 5, with intervals clustered by query": _table(columns, days),
        f"Commonest faults{on_day}": _table(("engine", "fault", "share", "reference"), faults)
        if faults
        else [],
        f"Worst snippets{on_day}": worst,
        f"Check of {report.checked_day}: one-sided, with Holm's correction across engines": verdicts,
        "Notes": report.notes,
    }
    blocks = ["\n".join(map(printable, [title, *lines])) for title, lines in sections.items() if lines]
    return "\n\n".join(blocks) + "\n"


def verdict(check: Check) -> str:
    days = f"{check.reference_days} day{'s' * (check.reference_days > 1)}"
    return printable(
        f"{check.engine}: {'DROP' if check.dropped else 'no drop'}, "
        f"{check.mean:.2f} against {check.reference_mean:.2f} "
        f"over {check.reference_from} to {check.reference_to} ({days}); p = {check.p:.2g}"
    )


def printable(text: str) -> str:
    """A log's text must not move the cursor or forge a line of the report."""
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)


def _score(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:.2f}"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """Two columns of names, then numbers."""
    cells = [[printable(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(place: int, cell: str) -> str:
        padding = " " * (widths[place] - cell_len(cell))
        return cell + padding if place < 2 else padding + cell

    return ["  ".join(padded(*each) for each in enumerate(row)).rstrip() for row in cells]


def plot_format(path: Source) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in PLOT_SUFFIXES:
        raise error_at(path, None, f"a plot's name must end in one of {', '.join(PLOT_SUFFIXES)}")
    return suffix[1:]


def write_plot(report: Report, path: Source) -> None:
    """Each engine's daily mean and interval, with its reference mean dashed and a drop ringed."""
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
    from matplotlib.figure import Figure

    from rerank.evaluation.output.charts import WORSE, colour

    figure = Figure(figsize=(8, 4), layout="constrained")
    axes = figure.add_subplot()
    checks = {check.engine: check for check in report.checks}
    lines, names = [], []
    for number, (engine, group) in enumerate(groupby(report.days, lambda each: each.engine)):
        days, ink = list(group), colour(number + 1)
        x = [date2num(each.date) if each.date else number for each in days]
        margins = [[each.mean - each.low for each in days], [each.high - each.mean for each in days]]
        lines.append(
            axes.errorbar(
                x, [each.mean for each in days], margins, fmt="o-", color=ink, ms=4, elinewidth=0.8
            ).lines[0]
        )
        names.append(printable(engine)[:30])
        if check := checks.get(engine):
            end = date2num(report.checked_day)
            axes.plot(
                [date2num(check.reference_from), end], [check.reference_mean] * 2, "--", color=ink, lw=1
            )
            if check.dropped:
                axes.plot(end, check.mean, "o", ms=14, mfc="none", mec=WORSE, mew=2)
    if dates := [each.date for each in report.days if each.date]:
        locator, margin = AutoDateLocator(minticks=2), timedelta(days=1)
        axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
        axes.set_xlim(date2num(min(dates) - margin), date2num(max(dates) + margin))
    else:
        axes.set(xticks=[], xlim=(-1, len(names)))
    axes.set_ylabel("mean readability, with 95% interval")
    axes.set_title("Dashed: the reference window's mean. Ringed: a significant drop.", size=9)
    axes.spines[["top", "right"]].set_visible(False)
    for label in figure.legend(lines, names, loc="outside right upper", frameon=False).get_texts():
        label.set_parse_math(False)
    with atomic_file(path, "wb") as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format=plot_format(path), dpi=130)
