"""`rerank index`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from rerank.cli import _options as options

if TYPE_CHECKING:
    from rerank.signals.models import Models


@click.command()
@click.option(
    "--input",
    "collection",
    required=True,
    metavar="COLLECTION",
    help="A file, a folder or an ir_datasets id.",
)
@click.option("--index", "folder", required=True, metavar="DIR", help="Where to put the index.")
@click.option("--overwrite", is_flag=True, help="Replace an index that is there, once the new one is whole.")
@options.collection_reader
@options.encoding
@options.models
@options.threads
def command(
    collection: str,
    folder: str,
    overwrite: bool,
    read_collection: Callable,
    encoding: str,
    models: "Models",
    threads: int,
) -> None:
    """Build a Lucene index with its signal store."""
    from rerank.formats import refuse_overwriting
    from rerank.retrieval.build import build_index

    refuse_overwriting(folder, collection)
    documents = options.progress(read_collection(collection, encoding=encoding), "documents")
    report = build_index(documents, folder, overwrite=overwrite, threads=threads, models=models)
    empty = len(report.empty)
    named = f" ({', '.join(report.empty[:10])}{', ...' * (empty > 10)})" if empty else ""
    click.echo(
        f"Read {report.indexed + empty:,} documents into {folder}: {report.indexed:,} indexed, {empty:,} empty{named}.",
        err=True,
    )
