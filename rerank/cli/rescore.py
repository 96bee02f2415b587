"""`rerank rescore`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rerank.cli import _options as options

if TYPE_CHECKING:
    from rerank.ranking.reranker import Reranker


@click.command()
@click.option(
    "--run", "run_file", required=True, metavar="RUN", help="A TREC or MS MARCO run from any system."
)
@click.option("--topics", required=True, metavar="FILE", help="The run's queries.")
@click.option("--index", "folder", metavar="DIR", help="Take the documents from an index.")
@click.option(
    "--collection", metavar="COLLECTION", help="Take the documents from a collection, with no Java."
)
@click.option("--output", metavar="RUN", help="Where the new run goes.  [default: standard output]")
@options.reranker
@options.signals
@options.tag
@options.collection_reader
@options.topics_reader
@options.encoding
@options.threads
def command(
    run_file: str,
    topics: str,
    folder: str | None,
    collection: str | None,
    output: str | None,
    reranker: "Reranker",
    signals: str | None,
    tag: str,
    read_collection: Callable,
    read_topics: Callable,
    encoding: str,
    threads: int,
) -> None:
    """Rerank an existing run."""
    if bool(folder) == bool(collection):
        raise click.UsageError("give either --index DIR or --collection COLLECTION")
    from rerank.formats import read_run, refuse_overwriting
    from rerank.ranking.record import record_path, save_run
    from rerank.ranking.rescoring import rescore
    from rerank.retrieval.index import Index

    for path in (output, output and record_path(output)):
        refuse_overwriting(path, run_file, topics, folder, collection, signals)
    refuse_overwriting(output, options.given("settings"))
    run, queries = read_run(run_file, encoding=encoding), read_topics(topics, encoding=encoding)
    documents = Index(folder, signals) if folder else read_collection(collection, encoding=encoding)
    origin = {"index": documents.commit} if folder else {"collection": Path(str(collection)).name}
    rankings = options.progress(rescore(run, queries, documents, reranker, threads), "queries", len(run))
    save_run(output, rankings, reranker, tag, first_stage=Path(run_file).name, **origin)
