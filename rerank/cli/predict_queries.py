"""`rerank predict-queries`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rerank.cli import _options as options
from rerank.cli._first_stage import FirstStage, first_stage
from rerank.cli._labels import ends

if TYPE_CHECKING:
    from rerank.evaluation import Scale


def _scale(text: str) -> "Scale":
    from rerank.evaluation import Scale

    try:
        worst, best = ends(text)
    except ValueError:
        raise ValueError("write it like 0:3") from None
    return Scale(worst, best)


@click.command()
@click.option("--topics", required=True, metavar="FILE", help="The queries.")
@first_stage
@click.option("--labels", multiple=True, metavar="FILE", help="Judged concreteness. Repeat for more judges.")
@click.option("--label-scale", type=_scale, metavar="WORST:BEST", help="The labels' range.  [default: 1:5]")
@click.option("--qrels", metavar="FILE", help="Relevance judgments.")
@click.option("--rel-threshold", default=1, help="The lowest relevant grade. TREC DL uses 2.")
@click.option(
    "--measure",
    "-m",
    "measures",
    multiple=True,
    metavar="NAME",
    help="Effectiveness, named as for `rerank eval`.  [default: nDCG@10, AP, concreteness:nDCG@10]",
)
@click.option(
    "--query-threshold",
    type=float,
    metavar="X",
    help="A query is concrete from this score.  [default: the median]",
)
@click.option(
    "--document-threshold",
    type=float,
    metavar="X",
    help="Its documents are concrete from this judged mean, on 1-5.  [default: the median]",
)
@click.option("--format", type=click.Choice(["table", "json"]), default="table", help="Of the report.")
@click.option(
    "--output",
    metavar="FILE",
    help="Write each query's row here, not in the report: JSON Lines, CSV or Parquet.",
)
@click.option("--plot", metavar="FILE", help="Draw predictions against judgments: PNG, SVG or PDF.")
@options.models
@options.topics_reader
@options.encoding
def command(
    topics: str,
    first_stage: FirstStage,
    labels: tuple[str, ...],
    qrels: str | None,
    format: str,
    output: str | None,
    plot: str | None,
    read_topics: Callable,
    encoding: str,
    **settings: Any,
) -> None:
    """Predict how concrete each query's results are, before retrieval and after it.

    \b
    rerank predict-queries --topics topics.tsv --index DIR
    rerank predict-queries --topics topics.tsv --index DIR --labels concreteness.qrels --plot queries.png
    """
    from rerank.evaluation.output import queries as report
    from rerank.evaluation.queries import predict_queries
    from rerank.formats import refuse_overwriting, write_records
    from rerank.formats.output import output_stream

    if plot:
        report.plot_format(plot)
        if not (labels or qrels):
            raise click.UsageError("--plot needs something to plot against: give --labels or --qrels")
        if output and Path(plot).resolve() == Path(output).resolve():
            raise click.UsageError("--output and --plot are the same file: give each its own")
    for path in output, plot:
        refuse_overwriting(path, topics, qrels, *labels, *first_stage.inputs)
    prediction = predict_queries(
        read_topics(topics, encoding=encoding),
        *first_stage.open(encoding),
        labels=labels or None,
        qrels=qrels,
        encoding=encoding,
        **settings,
    )
    if output:
        write_records(output, prediction.records())
    if plot:
        report.save_plot(prediction, plot)
    with output_stream(None) as write:
        write(getattr(report, format)(prediction, per_query=not output).encode())
