"""`rerank judge`."""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

import click

from rerank.cli import _options as options
from rerank.cli._first_stage import Corpus, corpus
from rerank.cli._serving import address
from rerank.errors import RerankError

if TYPE_CHECKING:
    from rerank.signals.models import Models
    from rerank.web.hosting import Address

database = click.argument("path", metavar="DATABASE")


@click.group()
def command() -> None:
    """Collect labels for `eval` and `train` from your own judges.

    \b
    rerank judge pool study.db bm25.run reranked.run --topics topics.tsv --index DIR
    rerank judge serve study.db
    rerank judge export study.db --output labels.jsonl
    """


@command.command()
@database
@click.argument("runs", nargs=-1, required=True, metavar="RUN...")
@click.option("--topics", required=True, metavar="FILE", help="The queries to pool.")
@corpus
@click.option("--snippets", is_flag=True, help="Judge the readability of snippets, not documents.")
@click.option("--depth", type=click.IntRange(1), default=10, metavar="N", help="Hits from each run's top.")
@click.option("--labels", multiple=True, metavar="FILE", help="Leave out what this file labels.")
@click.option("--qrels", metavar="FILE", help="Leave out what this file judges not relevant.")
@click.option("--rel-threshold", default=1, help="The lowest relevant grade in --qrels.")
@click.option(
    "--judges", type=click.IntRange(1, 100), default=2, metavar="N", help="Judges of a shared item."
)
@click.option(
    "--overlap", type=click.FloatRange(0, 1), default=0.2, metavar="SHARE", help="The share of shared items."
)
@options.models
@options.topics_reader
@options.encoding
def pool(
    path: str,
    runs: tuple[str, ...],
    topics: str,
    corpus: Corpus,
    snippets: bool,
    depth: int,
    labels: tuple[str, ...],
    qrels: str | None,
    rel_threshold: int,
    judges: int,
    overlap: float,
    models: "Models",
    read_topics: Callable,
    encoding: str,
) -> None:
    """Add the runs' top hits that have no label yet to a database, new or begun."""
    corpus.check()
    from rerank.formats import read_judgments, read_qrels, read_run, refuse_overwriting
    from rerank.web.judging.pool import pool
    from rerank.web.judging.rubric import SCALES

    refuse_overwriting(path, *runs, *labels, topics, qrels, *corpus.inputs)
    kind = "snippets" if snippets else "documents"
    labelled = [read_judgments(file, encoding=encoding, column=SCALES[kind][0]) for file in labels]
    leave_out = [(each.query, each.doc) for judgments in labelled for each in judgments]
    for qid, grades in (read_qrels(qrels, encoding=encoding) if qrels else {}).items():
        leave_out += [(qid, docid) for docid, grade in grades.items() if grade < rel_threshold]
    added, left_out = pool(
        path,
        [read_run(run, encoding=encoding) for run in runs],
        read_topics(topics, encoding=encoding),
        corpus.open(encoding),
        kind=kind,
        depth=depth,
        leave_out=leave_out,
        judges=judges,
        overlap=overlap,
        models=models,
    )
    click.echo(
        f"Added {added:,} {kind}; left out {left_out:,} that are judged, pooled already or empty.\n"
        f"Next: rerank judge serve {path}",
        err=True,
    )


@command.command()
@database
@address(port=8001)
def serve(path: str, address: "Address") -> None:
    """Serve the judging page and its API. Work resumes where it stopped."""
    from rerank.web.hosting import run, url_of
    from rerank.web.judging.app import create_app
    from rerank.web.judging.database import Database

    with closing(Database(path)) as database, address.listen() as listener:
        app = create_app(database, token=address.token)
        click.echo(f"Judging {path} at {url_of(listener)} (Ctrl-C stops it)", err=True)
        run(app, listener)


@command.command()
@database
def status(path: str) -> None:
    """Show progress, and how well the judges agree."""
    from rerank.web.judging.database import Database
    from rerank.web.judging.results import summary

    with closing(Database(path)) as database:
        click.echo("\n".join(summary(database)))


@command.command()
@database
@click.option(
    "--output", metavar="FILE", help="JSON Lines, or by suffix CSV or Parquet.  [default: standard output]"
)
@click.option("--by-judge", is_flag=True, help="A record for each judge of an item, not their median.")
@click.option(
    "--trec",
    type=click.Choice(["relevance", "concreteness", "comprehensibility", "readability"]),
    help="Write this column alone, as `query 0 doc label`.",
)
def export(path: str, output: str | None, by_judge: bool, trec: str | None) -> None:
    """Write the labels so far, for `eval --qrels`, `eval --labels` and `train`."""
    if by_judge and trec:
        raise click.UsageError("a TREC file has no column for the judge: leave out --by-judge or --trec")
    from rerank.formats import refuse_overwriting, write_records
    from rerank.formats.output import output_stream
    from rerank.web.judging.database import Database
    from rerank.web.judging.results import records

    refuse_overwriting(output, path)
    with closing(Database(path)) as database:
        rows = list(records(database, by_judge=by_judge))
    if not rows:
        raise RerankError(f"{path} holds no ratings yet: collect some with `rerank judge serve`")
    if not trec:
        write_records(output, rows)
        return
    if trec not in rows[0]:
        raise RerankError(
            f"{path} holds {database.kind}, which are not rated for {trec}: choose another --trec"
        )
    with output_stream(output) as write:
        for row in rows:
            if row[trec] is not None:
                write(f"{row['qid']} 0 {row['docid']} {row[trec]:g}\n".encode())
