"""`rerank annotate`."""

from functools import partial
from typing import TYPE_CHECKING

import click

from rerank.cli import _cluster
from rerank.cli import _options as options

if TYPE_CHECKING:
    from rerank.signals.models import Models


@click.command()
@click.option("--index", "folder", required=True, metavar="DIR", help="An index that stores its text.")
@click.option(
    "--output", metavar="DIR", help="Put the signals here, not in the index. Search with --signals DIR."
)
@options.models
@options.threads
@_cluster.scheduler
def command(folder: str, output: str | None, models: "Models", threads: int, scheduler: str | None) -> None:
    """Add signals to an index that Pyserini built, or renew them."""
    from rerank.retrieval.annotation import annotate

    with _cluster.mapper(scheduler, threads, output or folder, models, "annotate") as mapper:
        count = annotate(
            folder, output, models=models, mapper=mapper, progress=partial(options.progress, unit="documents")
        )
    click.echo(f"Stored signals for {count:,} documents in {output or folder}.", err=True)
