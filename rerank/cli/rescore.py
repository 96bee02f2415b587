"""`rerank rescore`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rerank.cli import _options as options
from rerank.cli._first_stage import Corpus, corpus

if TYPE_CHECKING:
    from rerank.ranking.reranker import Reranker


@click.command()
@click.option(
    "--run", "run_file", required=True, metavar="RUN", help="A TREC or MS MARCO run from any system."
)
@click.option("--topics", required=True, metavar="FILE", help="The run's queries.")
@corpus
@click.option("--output", metavar="RUN", help="Where the new run goes.  [default: standard output]")
@options.reranker
@options.tag
@options.topics_reader
@options.encoding
@options.threads
def command(
    run_file: str,
    topics: str,
    corpus: Corpus,
    output: str | None,
    reranker: "Reranker",
    tag: str,
    read_topics: Callable,
    encoding: str,
    threads: int,
) -> None:
    """Rerank an existing run."""
    corpus.check()
    from rerank.formats import read_run
    from rerank.ranking.record import save_run
    from rerank.ranking.rescoring import rescore
    from rerank.retrieval.index import Index

    options.check_run_output(output, run_file, topics, *corpus.inputs)
    run, queries = read_run(run_file, encoding=encoding), read_topics(topics, encoding=encoding)
    documents = corpus.open(encoding)
    origin = (
        {"index": documents.commit}
        if isinstance(documents, Index)
        else {"collection": Path(str(corpus.collection)).name}
    )
    rankings = options.progress(rescore(run, queries, documents, reranker, threads), "queries", len(run))
    save_run(output, rankings, reranker, tag, first_stage=Path(run_file).name, **origin)
