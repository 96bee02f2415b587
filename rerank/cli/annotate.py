"""`rerank annotate`."""

from typing import TYPE_CHECKING

import click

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
def command(folder: str, output: str | None, models: "Models", threads: int) -> None:
    """Add signals to an index that Pyserini built, or renew them."""
    from rerank.retrieval.build import annotate

    count = annotate(folder, output, threads=threads, models=models)
    click.echo(f"Stored signals for {count:,} documents in {output or folder}.", err=True)
