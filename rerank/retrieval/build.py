"""Builds an index through Pyserini, with its signal store."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from rerank.errors import RerankError
from rerank.formats import Document, read_collection
from rerank.retrieval.index import STORE
from rerank.retrieval.jvm import LOCK, java
from rerank.retrieval.lucene import Lucene
from rerank.signals.models import Models
from rerank.signals.scorer import Scorer
from rerank.store.folders import writing_folder
from rerank.store.signal_store import StoreWriter, check_is_store
from rerank.text.batches import batches
from rerank.text.parallel import in_threads

_VISIBLE = re.compile(r"[^\s\x00-\x20]")
_INDEX_FILE = re.compile(
    rf"(?P<segment>_[0-9a-z]+)[._].+|(pending_)?segments_[0-9a-z]+|write\.lock|\.?{STORE}(\.rerank-\w+)?|\.DS_Store"
)


@dataclass
class IndexReport:
    """What became of every input document. Empty ones are kept in the store, but no search finds them."""

    indexed: int = 0
    empty: list[str] = field(default_factory=list)


def build_index(
    collection: str | Path | Iterable[Document],
    folder: str | Path,
    *,
    overwrite: bool = False,
    threads: int = 2,
    models: Models | None = None,
) -> IndexReport:
    """Index a collection, by its path or as documents. The index appears whole or not at all."""
    documents = read_collection(collection) if isinstance(collection, str | Path) else collection
    scorer, report = Scorer(models), IndexReport()
    with writing_folder(Path(folder), partial(_check_is_index, overwrite=overwrite)) as new:
        (new / STORE).mkdir()
        with StoreWriter(new / STORE, scorer.models) as store:
            with _indexer(new, threads) as indexer:
                for batch, signals in _scored(documents, scorer, threads):
                    store.add(batch, signals)
                    _add(indexer, batch, report)
            if not report.indexed:
                raise RerankError(
                    "the collection has no document with text: check the file, and --text-field"
                )
            with closing(Lucene(new)) as lucene:
                if lucene.size != report.indexed:
                    raise RerankError(
                        f"Lucene kept {lucene.size} of {report.indexed} documents: is the disk full?"
                    )
                store.tie_to_index(lucene.commit, lucene.ids())
    return report


def _scored(
    documents: Iterable[Document], scorer: Scorer, threads: int
) -> Iterator[tuple[list[Document], dict[str, np.ndarray]]]:
    def score(batch: list[Document]) -> tuple[list[Document], dict[str, np.ndarray]]:
        return batch, scorer.documents([document.contents for document in batch])

    return in_threads(score, batches(documents, lambda document: len(document.text)), threads)


@contextmanager
def _indexer(folder: Path, threads: int) -> Iterator[Any]:
    """Anserini's SimpleIndexer, which Pyserini's LuceneIndexer wraps."""
    arguments = [
        "-index",
        str(folder),
        "-input",
        "",
        "-collection",
        "JsonCollection",
        "-threads",
        str(threads),
    ]
    with LOCK:
        indexer = java("io.anserini.index.SimpleIndexer")([*arguments, "-storeRaw"])
        indexer.writer.getConfig().setRAMBufferSizeMB(
            64.0
        )  # Anserini's 2 GB would let memory grow with the input.
    try:
        yield indexer
    except BaseException:
        with LOCK:
            indexer.writer.rollback()
        raise
    with LOCK:
        indexer.writer.close()  # Anserini's own close() hides a failure to write.


def _add(indexer: Any, batch: list[Document], report: IndexReport) -> None:
    records = []
    for document in batch:
        record = {"id": document.id, "contents": document.contents}
        if not _VISIBLE.search(record["contents"]):
            report.empty.append(document.id)
            continue
        records.append(
            orjson.dumps(record | {"title": document.title} if document.title else record).decode()
        )
    with LOCK:
        added = indexer.addRawDocuments(records) if records else 0
    if added != len(records):
        raise RerankError(
            f"Lucene refused {len(records) - added} of the documents from {batch[0].id} to {batch[-1].id}: "
            "is the disk full?"
        )
    report.indexed += added


def _check_is_index(folder: Path, overwrite: bool) -> None:
    names = sorted(path.name for path in folder.iterdir())
    others = [name for name in names if not _is_index_file(name, folder)]
    if not any(name.startswith("segments_") for name in names):
        raise RerankError(
            f"{folder} is not empty and is not an index, so it stays as it is: name another folder"
        )
    if not overwrite:
        raise RerankError(f"{folder} holds an index already: pass --overwrite to replace it")
    if others:
        raise RerankError(f"{folder} holds {others[0]}, which is no part of an index: move that out first")
    if (folder / STORE).exists():
        check_is_store(folder / STORE)


def _is_index_file(name: str, folder: Path) -> bool:
    known = _INDEX_FILE.fullmatch(name)
    return known is not None and (not known["segment"] or (folder / f"{known['segment']}.si").exists())
