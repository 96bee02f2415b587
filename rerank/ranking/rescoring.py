"""Reranks a run that any system made."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path

import numpy as np

from rerank.errors import RerankError
from rerank.formats import Document, Run, read_collection
from rerank.ranking.blend import SAMPLE
from rerank.ranking.reranker import Reranker
from rerank.ranking.results import Ranking
from rerank.retrieval.index import Index
from rerank.store.source import InMemory, Source


def rescore(
    run: Run,
    topics: Mapping[str, str],
    documents: str | Path | Iterable[Document] | Index,
    reranker: Reranker | None = None,
    processes: int = 1,
) -> Iterator[tuple[str, Ranking]]:
    """Each query's id and new ranking. Texts come from a collection, which needs no Java, or from an index."""
    chosen = reranker or Reranker()
    if missing := [topic for topic in run if topic not in topics]:
        raise RerankError(
            f"the topics lack {len(missing)} of the run's queries, such as {missing[0]}: "
            "give the topics that the run was made with"
        )
    source = source_for(run, documents, max(chosen.depth, SAMPLE))
    lists = (
        chosen.candidates(topics[topic], source, rows_of(hits, source), list(hits.values()))
        for topic, hits in run.items()
    )
    return zip(run, chosen.rerank_many(lists, processes), strict=True)


def source_for(run: Run, documents: str | Path | Iterable[Document] | Index, depth: int) -> Source:
    """Of a collection, only the texts in the run's top `depth` are kept in memory."""
    if isinstance(documents, Index):
        return documents.source
    named = {id for scores in run.values() for id in scores}
    read = {id for scores in run.values() for id in islice(sorted(scores, key=lambda id: -scores[id]), depth)}
    collection = read_collection(documents) if isinstance(documents, str | Path) else documents
    return InMemory(
        each if each.id in read else Document(each.id, "") for each in collection if each.id in named
    )


def rows_of(ids: Iterable[str], source: Source) -> np.ndarray:
    listed = list(ids)
    rows = source.find(listed)
    if (rows < 0).any():
        raise RerankError(
            f"the run names the document {listed[rows.argmin()]}, which the collection lacks: "
            "give the collection or index that the run was made from"
        )
    return rows
