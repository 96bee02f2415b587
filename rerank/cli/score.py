"""`rerank score`."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

import click

from rerank.cli import _cluster
from rerank.cli import _options as options
from rerank.cli._first_stage import FirstStage, first_stage

if TYPE_CHECKING:
    from rerank.signals.models import Models
    from rerank.signals.scorer import Columns, Scorer

type Rows = Iterable[tuple[Any, ...]]
"""What is scored: each row is a key, a text, and whatever else the scorer takes."""


@click.group()
def command() -> None:
    """Score words, documents, queries or snippets from 1 to 5."""


def scoring(key: str) -> options.Decorator:
    """Make a subcommand of a function that gives the rows to score, and how to score their columns."""

    def decorate(describe: Callable[..., tuple[Rows, Callable[..., "Columns"]]]) -> Callable:
        @command.command()
        @click.argument("texts", nargs=-1, metavar="[TEXT]...")
        @click.option("--input", "file", metavar="FILE", help="Score what this file holds.")
        @click.option(
            "--output",
            metavar="FILE",
            help="JSON Lines, or by suffix CSV or Parquet.  [default: standard output]",
        )
        @options.encoding
        @options.models
        @options.threads
        @_cluster.scheduler
        @wraps(describe)
        def run(
            texts: tuple[str, ...],
            file: str | None,
            output: str | None,
            models: "Models",
            threads: int,
            scheduler: str | None,
            **more: Any,
        ) -> None:
            if bool(texts) == bool(file):
                raise click.UsageError("give either TEXT... or --input FILE")
            from rerank.formats import refuse_overwriting, write_records
            from rerank.signals.scorer import Scorer
            from rerank.text.batches import batches
            from rerank.text.parallel import keeping

            refuse_overwriting(output, file, *map(more.get, ("folder", "run_file", "collection", "signals")))
            rows, score = describe(Scorer(models), texts, file, **more)
            shards = batches(options.progress(rows, "texts") if file else rows, lambda row: len(row[1]))
            job = describe.__name__, more.get("explain")
            with _cluster.mapper(scheduler, threads, output, models, *job) as mapper:
                write_records(
                    output, _records(key, keeping(mapper, partial(_scored, score), map(_by_column, shards)))
                )

        return run

    return decorate


def _by_column(rows: Rows) -> tuple[tuple, list[tuple]]:
    """Columns pass between processes far faster than rows, and the keys need not go at all."""
    keys, *columns = zip(*rows, strict=True)
    return keys, columns


def _records(key: str, shards: Iterable[tuple[tuple, dict[str, list]]]) -> Iterator[dict[str, Any]]:
    for keys, scores in shards:
        yield from map(dict, map(partial(zip, [key, *scores]), zip(keys, *scores.values(), strict=True)))


def _scored(score: Callable[..., "Columns"], columns: list[tuple]) -> dict[str, list]:
    return {
        name: (each.round(4) if each.dtype.kind == "f" else each).tolist()
        for name, each in score(*columns).items()
    }


def _numbered(texts: Iterable[str]) -> list[tuple[str, str]]:
    return [(str(number), text) for number, text in enumerate(texts, 1)]


@scoring("word")
def words(scorer: "Scorer", texts: tuple[str, ...], file: str | None, encoding: str) -> tuple[Rows, Callable]:
    """Concreteness, perceivability and imageability. A file has one word or expression a line."""
    from rerank.formats import read_lines

    return ((word, word) for word in (read_lines(file, encoding=encoding) if file else texts)), scorer.words


@scoring("id")
@options.collection_reader
@click.option(
    "--top-paragraphs",
    "cut",
    is_flag=True,
    help="As in Tanaka et al., score only the first two paragraphs of 400 characters or more; null if there are none.",
)
@click.option("--explain", is_flag=True, help="Add the score of each paragraph and word.")
def documents(
    scorer: "Scorer",
    texts: tuple[str, ...],
    file: str | None,
    encoding: str,
    read_collection: Callable,
    cut: bool,
    explain: bool,
) -> tuple[Rows, Callable]:
    """Concreteness and comprehensibility. A file is any collection."""
    from rerank.text.paragraphs import top_paragraphs

    rows: Rows
    if file:
        found = read_collection(file, encoding=encoding)
        rows = ((each.id, each.text if cut else each.contents) for each in found)
    elif read_collection.keywords["html"]:  # type: ignore[attr-defined]
        from rerank.text.html import main_text

        rows = _numbered(map(main_text, texts))
    else:
        rows = _numbered(texts)
    if cut:
        rows = ((id, top_paragraphs(text)) for id, text in rows)
    return rows, partial(_explained, scorer) if explain else scorer.documents


def _explained(scorer: "Scorer", texts: tuple[str, ...]) -> "Columns":
    import numpy as np

    def record(part: Any, text: str) -> dict[str, Any]:
        fields = {name: value and round(value, 4) for name, value in vars(part).items()}
        return {"text": text[part.start : part.end], **fields}

    parts = {name: np.empty(len(texts), object) for name in ("paragraphs", "words")}
    for place, text in enumerate(texts):
        explanation = scorer.explain(text)
        for name, column in parts.items():
            column[place] = [record(part, text) for part in getattr(explanation, name)]
    return scorer.documents(texts) | parts


@scoring("id")
@options.topics_reader
@first_stage
def queries(
    scorer: "Scorer",
    texts: tuple[str, ...],
    file: str | None,
    encoding: str,
    read_topics: Callable,
    first_stage: FirstStage,
) -> tuple[Rows, Callable]:
    """Concreteness from a query's words and, given an index or a run, from its top 10. A file is any topics file."""
    if first_stage.run_file and not file:
        raise click.UsageError("a run names its queries by id: give its topics with --input FILE")
    topics = read_topics(file, encoding=encoding) if file else dict(_numbered(texts))
    collection, run = first_stage.open(encoding)
    if collection is None:
        return topics.items(), scorer.queries
    from rerank.evaluation.predictors import result_concreteness

    rows = zip(
        topics, topics.values(), result_concreteness(topics, collection, run, scorer.models), strict=True
    )
    return rows, partial(_with_results, scorer)


def _with_results(scorer: "Scorer", queries: tuple[str, ...], results: tuple[float, ...]) -> "Columns":
    import numpy as np

    return scorer.queries(queries) | {"result_concreteness": np.array(results, float)}


@scoring("id")
@click.option("--query", default="", help="The query of snippets that come with none.")
def snippets(
    scorer: "Scorer", texts: tuple[str, ...], file: str | None, encoding: str, query: str
) -> tuple[Rows, Callable]:
    """Readability, and the faults that lower it. A file holds records of id, query and text."""
    score = partial(scorer.snippets, faults=True)
    if not file:
        return [(*row, query) for row in _numbered(texts)], score
    from rerank.formats import read_records, record_id, record_text

    rows = (
        (
            record_id(record, "id", file, line) if "id" in record else str(line),
            record_text(record, ("text", "snippet"), file, line),
            record_text(record, "query", file, line) if "query" in record else query,
        )
        for line, record in read_records(file, encoding=encoding)
    )
    return rows, score
