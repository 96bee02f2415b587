"""`rerank serve`."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from rerank.cli import _options as options
from rerank.cli._serving import address
from rerank.cli.demo import SAMPLE

if TYPE_CHECKING:
    from rerank.ranking.reranker import Reranker
    from rerank.web.hosting import Address


@click.command()
@click.option("--index", "folder", metavar="DIR", help="The index to search.  [default: the demo's sample]")
@address(port=8000)
@options.reranker
@click.option("--k1", default=0.9, help="BM25's k1.")
@click.option("--b", default=0.4, help="BM25's b.")
@options.signals
@options.threads
def command(
    folder: str | Path | None,
    address: "Address",
    reranker: "Reranker",
    k1: float,
    b: float,
    signals: str | None,
    threads: int,
) -> None:
    """Serve the search page, and the rerank, search and score API."""
    from rerank import Index, Searcher, build_index, read_topics
    from rerank.web.api.app import create_app
    from rerank.web.hosting import run, url_of

    with address.listen() as listener, ExitStack() as cleanup:
        served, examples = folder, []
        if folder is None:
            folder = Path(cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)), "index")
            build_index(SAMPLE / "corpus.jsonl", folder, models=reranker.models)
            served, examples = "the model-written demo sample", [*read_topics(SAMPLE / "topics.tsv").values()]
        searcher = Searcher(Index(folder, signals), reranker, k1=k1, b=b)
        app = create_app(searcher, token=address.token, threads=threads, examples=examples)
        click.echo(f"Serving {served} at {url_of(listener)} (Ctrl-C stops it)", err=True)
        run(app, listener)
