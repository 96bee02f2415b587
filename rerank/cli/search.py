"""`rerank search`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from rerank.cli import _options as options

if TYPE_CHECKING:
    from rerank.ranking.reranker import Reranker


@click.command()
@click.argument("words", nargs=-1, metavar="[QUERY]")
@click.option(
    "--index", "folder", required=True, metavar="DIR", help="An index from `rerank index` or Pyserini."
)
@click.option("--topics", metavar="FILE", help="Search for each of these, and write a TREC run.")
@click.option("--output", metavar="RUN", help="Where the run goes.  [default: standard output]")
@click.option(
    "--hits", type=click.IntRange(1), metavar="N", help="Hits a query.  [default: 10; in a run, 1000]"
)
@options.reranker
@click.option("--k1", default=0.9, help="BM25's k1.")
@click.option("--b", default=0.4, help="BM25's b.")
@options.signals
@options.tag
@options.topics_reader
@options.encoding
@options.threads
def command(
    words: tuple[str, ...],
    folder: str,
    topics: str | None,
    output: str | None,
    hits: int | None,
    reranker: "Reranker",
    k1: float,
    b: float,
    signals: str | None,
    tag: str,
    read_topics: Callable,
    encoding: str,
    threads: int,
) -> None:
    """Search with BM25 and rerank: one query as a table, or topics as a run."""
    if bool(words) == bool(topics):
        raise click.UsageError("give either a query or --topics FILE")
    from rerank.formats import refuse_overwriting
    from rerank.ranking.record import save_run
    from rerank.ranking.searcher import Searcher
    from rerank.retrieval.index import Index

    refuse_overwriting(output, topics, folder, signals)
    queries = read_topics(topics, encoding=encoding) if topics else {"1": " ".join(words)}
    searcher = Searcher(Index(folder, signals), reranker, k1=k1, b=b)
    if not (topics or output):
        from rerank.cli._tables import show_hits

        show_hits(searcher.search(queries["1"], hits or 10))
        return
    hits = hits or 1000
    rankings = options.progress(searcher.search_topics(queries, hits, threads), "queries", len(queries))
    save_run(
        output, rankings, reranker, tag, bm25={"k1": k1, "b": b, "hits": hits}, index=searcher.index.commit
    )
