"""Adds a signal store to an index that Pyserini built."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from itertools import batched
from pathlib import Path

import numpy as np

from rerank.errors import RerankError
from rerank.formats import Document
from rerank.retrieval.index import STORE, distinct_ids
from rerank.retrieval.lucene import Lucene
from rerank.signals.models import Models
from rerank.signals.scorer import Scorer
from rerank.store.folders import current, writing_folder
from rerank.store.signal_store import StoreWriter, check_is_store
from rerank.text.parallel import Mapper, in_threads

_SHARD = 2_000

type Shard = tuple[str, tuple[int, ...]]
"""An index's commit, and some of its document numbers."""


def annotate(
    folder: str | Path,
    output: str | Path | None = None,
    *,
    threads: int = 2,
    models: Models | None = None,
    mapper: Mapper | None = None,
    progress: Callable[[Iterable], Iterable] = iter,
) -> int:
    """Store signals for an index that holds its text, inside it or in `output`. Gives the number of documents.

    A `mapper` runs the shards elsewhere, where the index must have the same path.
    """
    folder, scorer = current(Path(folder)).resolve(), Scorer(models)
    with closing(Lucene(folder)) as lucene:
        if output is None and not os.access(folder, os.W_OK):
            raise RerankError(f"{folder} is read-only: name another folder for the signals with --output")
        ids = distinct_ids(lucene)
    numbers = progress(number for number, id in enumerate(ids) if id)
    shards = ((lucene.commit, part) for part in batched(numbers, _SHARD))
    mapper = mapper or partial(in_threads, threads=threads)
    with (
        writing_folder(Path(output or folder / STORE), check_is_store) as new,
        StoreWriter(new, scorer.models) as store,
    ):
        for documents, signals in mapper(partial(_score_shard, folder, scorer), shards):
            store.add(
                list(map(Document._make, documents)),
                {name: np.array(each, float) for name, each in signals.items()},
            )
        store.tie_to_index(lucene.commit, ids)
    return len(ids) - ids.count(None)


def _score_shard(folder: Path, scorer: Scorer, shard: Shard) -> tuple[list[tuple], dict[str, list[float]]]:
    commit, numbers = shard
    with closing(Lucene(folder)) as lucene:
        if lucene.commit != commit:
            raise RerankError(
                f"{folder} changed while its signals were being made: run `rerank annotate` again"
            )
        documents = lucene.documents(np.array(numbers))
    signals = scorer.documents([document.contents for document in documents])
    return list(map(tuple, documents)), {name: values.tolist() for name, values in signals.items()}
