from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rerank.cli import _options as options

if TYPE_CHECKING:
    from rerank.signals.models import Models

DROPPED = 3  # Errors exit with 1 and 2.


@click.command("monitor")
@click.argument("logs", nargs=-1, metavar="LOG...")
@click.option("--input", "inputs", multiple=True, metavar="FILE", help="A log, as another way to name one.")
@click.option("--day", type=click.DateTime(["%Y-%m-%d"]), help="The day to check.  [default: the log's last]")
@click.option(
    "--window", type=click.IntRange(1), default=7, metavar="N", help="Logged days before it to compare with."
)
@click.option(
    "--alpha",
    type=click.FloatRange(0, 0.5, min_open=True),
    default=0.01,
    metavar="P",
    help="The chance of a false alarm, over all engines.",
)
@click.option(
    "--tolerance", type=click.FloatRange(0, 4), default=0.0, metavar="X", help="A drop to put up with."
)
@click.option(
    "--worst",
    type=click.IntRange(0, 100),
    default=5,
    metavar="N",
    help="Worst snippets to show for each engine.",
)
@click.option(
    "--format", type=click.Choice(["table", "json"]), help="[default: json for a .json output, else table]"
)
@click.option("--output", metavar="FILE", help="Write the report here, not to standard output.")
@click.option("--plot", metavar="FILE", help="Draw the daily means in a .png, .svg or .pdf.")
@options.encoding
@options.models
def command(
    logs: tuple[str, ...],
    inputs: tuple[str, ...],
    day: datetime | None,
    window: int,
    alpha: float,
    tolerance: float,
    worst: int,
    format: str | None,
    output: str | None,
    plot: str | None,
    encoding: str,
    models: "Models",
) -> None:
    """Watch the readability of logged snippets, and exit with 3 on a significant drop.

    A log holds records of text, and optionally query, date and engine, as JSON Lines, CSV or Parquet.
    """
    from rerank.evaluation.monitor import monitor
    from rerank.evaluation.monitor_logs import read_logs
    from rerank.evaluation.monitor_output import as_json, as_text, plot_format, verdict, write_plot
    from rerank.formats.output import output_stream, refuse_overwriting

    logs += inputs
    if not logs:
        raise click.UsageError("name at least one log")
    if plot:
        plot_format(plot)
        if output and Path(output).resolve() == Path(plot).resolve():
            raise click.UsageError("--output and --plot name the same file")
    for path in (output, plot):
        refuse_overwriting(path, *logs)

    report = monitor(
        options.progress(read_logs(logs, encoding=encoding), "snippets"),
        day=day.date() if day else None,
        window=window,
        alpha=alpha,
        tolerance=tolerance,
        worst=worst,
        models=models,
    )
    is_json = format == "json" if format else (output or "").lower().endswith(".json")
    with output_stream(output) as write:
        write((as_json if is_json else as_text)(report).encode())
    if plot:
        write_plot(report, plot)
    for check in report.checks:
        if check.dropped:
            click.echo(verdict(check), err=True)
    if report.dropped:
        raise click.exceptions.Exit(DROPPED)
