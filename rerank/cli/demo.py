"""`rerank demo`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

SAMPLE = Path(__file__).parent.parent / "sample"


@click.command()
@click.argument("words", nargs=-1, metavar="[QUERY]")
def command(words: tuple[str, ...]) -> None:
    """Index a small sample, compare BM25 with the reranked list, and evaluate both."""
    from rerank import Reranker, Searcher, as_run, build_index, evaluate, read_topics
    from rerank.cli._tables import show_side_by_side

    topics = read_topics(SAMPLE / "topics.tsv")
    query = " ".join(words) or topics["1"]
    rerankers = {"BM25": Reranker(depth=0), "reranked": Reranker()}
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        report = build_index(SAMPLE / "corpus.jsonl", Path(folder, "index"))
        click.echo(
            f"Indexed a model-written, model-labelled sample: {report.indexed} documents on {len(topics)} topics."
        )
        click.echo(f"It shows how the tool works, and is no evidence of how well.\n\nQuery: {query}\n")
        searcher = Searcher(Path(folder, "index"))
        show_side_by_side(*(searcher.search(query, 5, reranker) for reranker in rerankers.values()))
        runs = {
            name: as_run((topic, searcher.search(text, 100, reranker)) for topic, text in topics.items())
            for name, reranker in rerankers.items()
        }
    click.echo(f"\n{evaluate(runs, SAMPLE / 'qrels.txt', SAMPLE / 'concreteness.qrels')}")
    click.echo("\nNext: rerank index --input YOUR_COLLECTION --index indexes/mine")
