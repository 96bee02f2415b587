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
@click.option("--expand", is_flag=True, help="Search again with concrete terms from the top results added.")
@click.option("--rm3", is_flag=True, help="Use Anserini's RM3 feedback in the first stage.")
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
    expand: bool,
    rm3: bool,
    signals: str | None,
    tag: str,
    read_topics: Callable,
    encoding: str,
    threads: int,
) -> None:
    """Search with BM25 and rerank: one query as a table, or topics as a run."""
    if bool(words) == bool(topics):
        raise click.UsageError("give either a query or --topics FILE")
    from rerank.ranking.record import save_run
    from rerank.ranking.searcher import Searcher
    from rerank.retrieval.index import Index

    options.check_run_output(output, topics, folder, signals)
    queries = read_topics(topics, encoding=encoding) if topics else {"1": " ".join(words)}
    searcher = Searcher(Index(folder, signals), reranker, k1=k1, b=b, expand=expand, rm3=rm3)
    if not (topics or output):
        from rerank.cli._tables import show_hits
        from rerank.ranking.expansion import suggest_terms

        ranking = searcher.search(queries["1"], max(hits or 0, 10))
        show_hits(ranking.top(hits or 10))
        if terms := ranking.added_terms or suggest_terms(ranking):
            click.echo(f"Concrete terms {'added' if expand else 'to try'}: {', '.join(terms)}", err=True)
        return
    hits = hits or 1000
    rankings = options.progress(searcher.search_topics(queries, hits, threads), "queries", len(queries))
    bm25 = {"k1": k1, "b": b, "hits": hits, "expand": expand, "rm3": rm3}
    save_run(output, rankings, reranker, tag, bm25=bm25, index=searcher.index.commit)
