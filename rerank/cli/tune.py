"""`rerank tune`."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from rerank.cli import _options as options
from rerank.cli._first_stage import FirstStage, first_stage
from rerank.cli._labels import judged

if TYPE_CHECKING:
    from rerank.ranking.reranker import Reranker


@click.command()
@first_stage
@click.option("--topics", required=True, metavar="FILE", help="The queries to tune on.")
@click.option("--qrels", required=True, metavar="FILE", help="Relevance judgments.")
@judged
@click.option("--output", metavar="FILE", help="Save the settings here, for --settings.")
@click.option(
    "--measure",
    metavar="NAME",
    help="What to maximise.  [default: nDCG@10 on the first labels, or on relevance]",
)
@click.option(
    "--keep",
    multiple=True,
    default=["nDCG@10"],
    metavar="NAME",
    help="A measure that may lose only --max-loss.",
)
@click.option(
    "--max-loss",
    type=click.FloatRange(0, 1),
    default=0.02,
    metavar="SHARE",
    help="How much of each kept measure may go, against weights of 0.",
)
@click.option("--negative", is_flag=True, help="Try negative weights too.")
@click.option(
    "--folds", type=click.IntRange(2), default=5, metavar="N", help="Folds of queries to validate on."
)
@options.reranker
@click.option("--k1", default=0.9, help="BM25's k1, if no --run is given.")
@click.option("--b", default=0.4, help="BM25's b, likewise.")
@options.topics_reader
@options.encoding
@options.threads
def command(
    first_stage: FirstStage,
    topics: str,
    qrels: str,
    judged: dict[str, Any],
    output: str | None,
    measure: str | None,
    keep: Sequence[str],
    max_loss: float,
    negative: bool,
    folds: int,
    reranker: "Reranker",
    k1: float,
    b: float,
    read_topics: Callable,
    encoding: str,
    threads: int,
) -> None:
    """Find the weights that maximise a measure within a limit on lost relevance.

    A weight given as a flag stays fixed.

    \b
    rerank tune --index DIR --topics FILE --qrels FILE --labels FILE --output tuned.json
    rerank search --index DIR --settings tuned.json "a query"
    """
    if not first_stage.corpus:
        raise click.UsageError("give --index DIR, or --run RUN with its --index or --collection")
    from rerank import Index, Reranker, Searcher
    from rerank.evaluation import Evaluator
    from rerank.evaluation.tuning import LEVELS, tune
    from rerank.formats import refuse_overwriting
    from rerank.ranking.results import as_run

    label_files = judged["labels"]
    names = list(label_files)
    refuse_overwriting(
        output, topics, qrels, *first_stage.inputs, *(f for fs in label_files.values() for f in fs)
    )
    queries = read_topics(topics, encoding=encoding)
    evaluator = Evaluator(
        qrels,
        measures=[measure or (f"{names[0]}:nDCG@10" if names else "nDCG@10"), *keep],
        **judged,
        topics=queries,
        encoding=encoding,
    )
    documents, run = first_stage.open(encoding)
    assert documents is not None
    if run is None:
        assert isinstance(documents, Index)
        searcher = Searcher(documents, Reranker(depth=0), k1=k1, b=b)
        run = as_run(searcher.search_topics(queries, max(reranker.depth, 1000)))

    levels = {
        name: [*tried, *(-each for each in tried if each)] for name, tried in LEVELS.items() if negative
    }
    levels |= {name: [options.given(name)] for name in LEVELS if options.given(name) is not None}
    tuning = tune(
        run,
        queries,
        documents,
        evaluator,
        reranker,
        max_loss=max_loss,
        levels=levels,
        folds=folds,
        processes=threads,
    )
    if output:
        tuning.save(output)
    flags = " ".join(f"--{name} {weight:g}" for name, weight in tuning.reranker.weights.items())
    click.echo(f"{tuning.evaluation}\n\nBest on all queries: --relevance {reranker.relevance} {flags}")
    click.echo(
        f"Saved: use it with --settings {output}" if output else "Add --output FILE to save it.", err=True
    )
