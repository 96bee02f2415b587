"""`rerank eval`: measure runs against relevance judgments and labels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from rerank.cli._labels import judged
from rerank.errors import RerankError

FORMATS = {
    "table": ".txt",
    "json": ".json",
    "csv": ".csv",
    "markdown": ".md",
    "latex": ".tex",
    "trec": ".eval",
    "html": ".html",
}


@click.command()
@click.argument("runs", nargs=-1, required=True, metavar="RUN...")
@click.option("--qrels", metavar="FILE", help="Relevance judgments, or an ir_datasets id.")
@judged
@click.option(
    "--measure",
    "-m",
    "measures",
    multiple=True,
    metavar="NAME",
    help="Such as P@10, concreteness:AP or concreteness-order:nDCG@3. By default, a few from each view.",
)
@click.option("--topics", metavar="FILE", help="Count only these queries.")
@click.option("--baseline", metavar="RUN", help="Compare the other runs with this one, by path or name.")
@click.option(
    "--test",
    type=click.Choice(["t", "randomisation"]),
    default="t",
    help="The test behind significance marks.",
)
@click.option("--comparison", metavar="FILE", help="Also write the comparison as JSON Lines, CSV or Parquet.")
@click.option("--per-query", "-q", is_flag=True, help="Give each query's values.")
@click.option(
    "--format", type=click.Choice(list(FORMATS)), help="[default: by the suffix of --output, or table]"
)
@click.option("--output", metavar="FILE", help="Write here, not to standard output.")
@click.option("--encoding", default="utf-8", help="The encoding of the input files.")
def command(
    runs: Sequence[str],
    qrels: str | None,
    judged: dict[str, Any],
    measures: Sequence[str],
    topics: str | None,
    baseline: str | None,
    test: str,
    comparison: str | None,
    per_query: bool,
    format: str | None,
    output: str | None,
    encoding: str,
) -> None:
    """Measure runs on relevance and on labels such as concreteness.

    \b
    rerank eval bm25.run reranked.run --qrels qrels.txt --labels concreteness.qrels
    rerank eval reranked.run --baseline bm25.run --qrels qrels.txt --output report.html
    """
    from rerank.evaluation import evaluate
    from rerank.evaluation.inputs import name_runs
    from rerank.evaluation.output.records import comparison_records
    from rerank.formats import refuse_overwriting, write_records
    from rerank.formats.output import output_stream

    label_files = judged["labels"]
    if baseline is not None and (Path(baseline).is_file() or baseline not in name_runs(runs)):
        # A path: one of the runs under another spelling, or one more run.
        same = [run for run in runs if Path(run).resolve() == Path(baseline).resolve()]
        runs = runs if same else [baseline, *runs]
        baseline = list(name_runs(runs))[runs.index(same[0]) if same else 0]
    if comparison and baseline is None:
        raise RerankError("--comparison needs a run to compare with: give --baseline RUN")
    if comparison and output and Path(comparison).resolve() == Path(output).resolve():
        raise RerankError("--output and --comparison are the same file: give each its own")
    if baseline is not None and len(runs) < 2:
        raise RerankError("--baseline needs another run to compare with it")
    sources = [
        *runs,
        *filter(None, (qrels, topics)),
        *(file for files in label_files.values() for file in files),
    ]
    for path in filter(None, (output, comparison)):
        refuse_overwriting(path, *sources)

    evaluation = evaluate(
        runs,
        qrels,
        baseline=baseline,
        test=test,
        measures=measures,
        **judged,
        topics=topics,
        encoding=encoding,
    )
    format = format or {suffix: name for name, suffix in FORMATS.items()}.get(
        Path(output or "").suffix.lower(), "table"
    )
    text = evaluation.render(format, per_query=per_query)
    if comparison:
        write_records(comparison, comparison_records(evaluation))
    with output_stream(output) as write:
        write(text.encode())
    if format in ("json", "csv", "trec"):  # these have no room for the thresholds and counts
        click.echo("\n".join(evaluation.notes), err=True)
    if (
        baseline is not None
        and not comparison
        and (format in ("json", "trec") or (format == "csv" and per_query))
    ):
        click.echo("This output leaves out the comparison: add --comparison FILE.", err=True)
