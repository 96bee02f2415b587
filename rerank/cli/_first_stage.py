"""Options that say where a topic's results come from: an index, or a run and its documents."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from rerank.cli import _options as options

if TYPE_CHECKING:
    from rerank.evaluation.predictors import Documents
    from rerank.formats import Run


@dataclass
class FirstStage:
    folder: str | None
    run_file: str | None
    collection: str | None
    signals: str | None
    read_collection: Callable

    def __post_init__(self) -> None:
        if self.folder and self.collection:
            raise click.UsageError("give either --index DIR or --collection COLLECTION")
        if self.collection and not self.run_file:
            raise click.UsageError(
                "--collection needs --run RUN; to search it, build an index and give --index"
            )
        if self.run_file and not (self.folder or self.collection):
            raise click.UsageError("--run needs its documents: give --index DIR or --collection COLLECTION")

    @property
    def inputs(self) -> tuple[str | None, ...]:
        return self.folder, self.run_file, self.collection, self.signals

    def open(self, encoding: str) -> "tuple[Documents | None, Run | None]":
        from rerank.formats import read_run

        run = read_run(self.run_file, encoding=encoding) if self.run_file else None
        if self.folder:
            from rerank.retrieval.index import Index

            return Index(self.folder, self.signals), run
        return self.read_collection(self.collection, encoding=encoding) if self.collection else None, run


first_stage = options.group(
    "first_stage",
    FirstStage,
    folder=click.option(
        "--index", "folder", metavar="DIR", help="An index, which BM25 searches if no --run is given."
    ),
    run_file=click.option(
        "--run", "run_file", metavar="RUN", help="The first stage's results, from any system."
    ),
    collection=click.option(
        "--collection", metavar="COLLECTION", help="The run's documents, read with no Java."
    ),
    signals=options.signals,
    read_collection=options.collection_reader,
)
