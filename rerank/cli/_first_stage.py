"""Options that say where documents come from, and a topic's results: an index, or a run and a collection."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from rerank.cli import _options as options

if TYPE_CHECKING:
    from rerank.evaluation.predictors import Documents
    from rerank.formats import Document, Run
    from rerank.retrieval.index import Index


@dataclass
class Corpus:
    folder: str | None
    collection: str | None
    signals: str | None
    read_collection: Callable

    def __bool__(self) -> bool:
        return bool(self.folder or self.collection)

    def check(self, *, required: bool = True) -> None:
        if (self.folder and self.collection) or (required and not self):
            raise click.UsageError("give either --index DIR or --collection COLLECTION")

    @property
    def inputs(self) -> tuple[str | None, ...]:
        return self.folder, self.collection, self.signals

    def open(self, encoding: str) -> "Index | Iterable[Document]":
        from rerank.retrieval.index import Index

        if self.folder:
            return Index(self.folder, self.signals)
        return self.read_collection(self.collection, encoding=encoding)


@dataclass
class FirstStage:
    corpus: Corpus
    run_file: str | None

    def __post_init__(self) -> None:
        self.corpus.check(required=False)
        if self.corpus.collection and not self.run_file:
            raise click.UsageError(
                "--collection needs --run RUN; to search it, build an index and give --index"
            )
        if self.run_file and not self.corpus:
            raise click.UsageError("--run needs its documents: give --index DIR or --collection COLLECTION")

    @property
    def inputs(self) -> tuple[str | None, ...]:
        return self.run_file, *self.corpus.inputs

    def open(self, encoding: str) -> "tuple[Documents | None, Run | None]":
        from rerank.formats import read_run

        run = read_run(self.run_file, encoding=encoding) if self.run_file else None
        return self.corpus.open(encoding) if self.corpus else None, run


corpus = options.group(
    "corpus",
    Corpus,
    folder=click.option("--index", "folder", metavar="DIR", help="Take the documents from an index."),
    collection=click.option(
        "--collection", metavar="COLLECTION", help="Take the documents from a collection, with no Java."
    ),
    signals=options.signals,
    read_collection=options.collection_reader,
)
first_stage = options.group(
    "first_stage",
    FirstStage,
    run_file=click.option(
        "--run", "run_file", metavar="RUN", help="Results from any system.  [default: BM25 on --index]"
    ),
    corpus=corpus,
)
