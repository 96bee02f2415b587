"""`rerank score`."""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from rerank.cli import _options as options

if TYPE_CHECKING:
    from rerank.signals.models import Models
    from rerank.signals.scorer import Columns, Scorer

type Rows = Iterable[tuple[str, ...]]
"""What is scored: each row is a key, then the texts that the scorer takes."""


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
        @wraps(describe)
        def run(
            texts: tuple[str, ...],
            file: str | None,
            output: str | None,
            models: "Models",
            threads: int,
            **more: Any,
        ) -> None:
            if bool(texts) == bool(file):
                raise click.UsageError("give either TEXT... or --input FILE")
            from rerank.formats import refuse_overwriting, write_records
            from rerank.signals.scorer import Scorer

            refuse_overwriting(
                output, file, *(more.get(name) for name in ("folder", "run_file", "collection"))
            )
            rows, score = describe(Scorer(models), texts, file, **more)
            write_records(
                output, _records(key, options.progress(rows, "texts") if file else rows, score, threads)
            )

        return run

    return decorate


def _records(key: str, rows: Rows, score: Callable[..., "Columns"], threads: int) -> Iterator[dict[str, Any]]:
    from rerank.text.batches import batches, in_threads

    def records(batch: list[tuple[str, ...]]) -> list[dict[str, Any]]:
        keys, *texts = zip(*batch, strict=True)
        columns = score(*texts)
        names = [key, *columns]
        values = (
            each.round(4).tolist() if each.dtype.kind == "f" else each.tolist() for each in columns.values()
        )
        return [dict(zip(names, row, strict=True)) for row in zip(keys, *values, strict=True)]

    for scored in in_threads(records, batches(rows, lambda row: len(row[1])), threads):
        yield from scored


def _numbered(texts: Iterable[str]) -> list[tuple[str, str]]:
    return [(str(number), text) for number, text in enumerate(texts, 1)]


@scoring("word")
def words(scorer: "Scorer", texts: tuple[str, ...], file: str | None, encoding: str) -> tuple[Rows, Callable]:
    """Concreteness, perceivability and imageability. A file has one word or expression a line."""
    from rerank.formats import read_lines

    return ((word, word) for word in (read_lines(file, encoding=encoding) if file else texts)), scorer.words


@scoring("id")
@options.collection_reader
def documents(
    scorer: "Scorer", texts: tuple[str, ...], file: str | None, encoding: str, read_collection: Callable
) -> tuple[Rows, Callable]:
    """Concreteness and comprehensibility. A file is any collection."""
    if not file:
        if read_collection.keywords["html"]:  # type: ignore[attr-defined]
            from rerank.text.html import main_text

            texts = tuple(map(main_text, texts))
        return _numbered(texts), scorer.documents
    return ((each.id, each.contents) for each in read_collection(file, encoding=encoding)), scorer.documents


@scoring("id")
@options.topics_reader
def queries(
    scorer: "Scorer", texts: tuple[str, ...], file: str | None, encoding: str, read_topics: Callable
) -> tuple[Rows, Callable]:
    """Concreteness from a query's words. A file is any topics file."""
    return read_topics(file, encoding=encoding).items() if file else _numbered(texts), scorer.queries


@scoring("id")
@click.option("--query", default="", help="The query of snippets that come with none.")
def snippets(
    scorer: "Scorer", texts: tuple[str, ...], file: str | None, encoding: str, query: str
) -> tuple[Rows, Callable]:
    """Readability. A file holds records of id, query and text."""
    if not file:
        return [(*row, query) for row in _numbered(texts)], scorer.snippets
    from rerank.formats import read_records, record_id, record_text

    rows = (
        (
            record_id(record, "id", file, line) if "id" in record else str(line),
            record_text(record, ("text", "snippet"), file, line),
            record_text(record, "query", file, line) if "query" in record else query,
        )
        for line, record in read_records(file, encoding=encoding)
    )
    return rows, scorer.snippets
