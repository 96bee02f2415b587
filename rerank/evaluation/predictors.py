"""What can be said of a query before anything is judged: its concreteness, and two classic baselines."""

import logging
import math
from collections.abc import Iterable, Iterator, Mapping
from heapq import nlargest
from itertools import pairwise
from operator import itemgetter
from pathlib import Path

import numpy as np

from rerank.errors import RerankError
from rerank.evaluation.inputs import some
from rerank.formats import Document, Run
from rerank.ranking.candidates import Candidates
from rerank.ranking.rescoring import rows_of, source_for
from rerank.retrieval.bm25 import BM25
from rerank.retrieval.index import Index
from rerank.signals.matching import QueryTerms
from rerank.signals.models import Models, shipped_models
from rerank.signals.words import Words
from rerank.text.batches import batches

log = logging.getLogger("rerank")

type Documents = str | Path | Iterable[Document] | Index

RESULTS = 10
NQC_DEPTH = 100


def first_stage(topics: Mapping[str, str], documents: Documents, run: Run | None, hits: int) -> Run:
    """The top `hits` of every topic, in the topics' order: from `run` if there is one, or else from BM25."""
    if run is None:
        if not isinstance(documents, Index):
            raise RerankError("a collection cannot be searched: give a run over it, or an index")
        bm25, run = BM25(documents), {}
        for topic, query in topics.items():
            rows, scores = bm25.search(query, hits)
            run[topic] = dict(zip(documents.source.ids(rows), scores.tolist(), strict=True))
    elif topics.keys().isdisjoint(run):
        raise RerankError("the run has none of the topics' ids: give the topics that it was made with")
    if missing := [topic for topic in topics if not run.get(topic)]:
        log.warning("no results for %s", some(missing))
    return {topic: top(run.get(topic, {}), hits) for topic in topics}


def top(scores: Mapping[str, float], count: int) -> dict[str, float]:
    return dict(nlargest(count, scores.items(), key=itemgetter(1)))


def result_concreteness(
    topics: Mapping[str, str], documents: Documents, run: Run | None = None, models: Models | None = None
) -> np.ndarray:
    """For each topic, the mean concreteness of the first stage's top 10; NaN if none has a score."""
    run = first_stage(topics, documents, run, RESULTS)
    return top_concreteness(topics, documents, run, models or shipped_models())


def top_concreteness(topics: Mapping[str, str], documents: Documents, run: Run, models: Models) -> np.ndarray:
    """As `result_concreteness`, for a run that `first_stage` gave."""
    heads = {topic: top(run[topic], RESULTS) for topic in topics}
    source = source_for(heads, documents, RESULTS)
    means = np.full(len(topics), np.nan)
    for place, (topic, head) in enumerate(heads.items()):
        scores = Candidates(topics[topic], source, rows_of(head, source), None, models).signal("concreteness")
        if not np.isnan(scores).all():
            means[place] = np.nanmean(scores)
    return means


def nqc(scores: Mapping[str, float]) -> float:
    """Normalised query commitment (Shtok et al. 2012): the spread of the top 100 scores over their level.

    The original's level is the score of the whole collection, which no run holds, so their mean stands in.
    """
    head = np.array(list(top(scores, NQC_DEPTH).values()))
    only_ranks = np.array_equal(head, -np.arange(1, len(head) + 1))  # as an MS MARCO run is read
    return math.nan if only_ranks or not head.mean() else float(head.std() / abs(head.mean()))


def mean_idf(frequencies: Iterable[int], documents: int) -> float:
    """BM25's IDF, averaged over the terms that some document holds."""
    idfs = [math.log(1 + (documents - count + 0.5) / (count + 0.5)) for count in frequencies if count]
    return sum(idfs) / len(idfs) if idfs else math.nan


class TermCounter:
    """Counts the documents that hold each query term as a collection streams past, so that it is read once."""

    def __init__(self, queries: list[str], models: Models) -> None:
        self._lexicon = models.lexicon
        self._queries = QueryTerms(queries, self._lexicon)
        self._terms = QueryTerms(["\n".join(queries)], self._lexicon)
        self._frequencies = np.zeros(len(self._terms), np.int64)
        self._documents = 0

    def passing(self, documents: Iterable[Document]) -> Iterator[Document]:
        for batch in batches(documents, lambda document: len(document.text)):
            words = Words.of([document.contents for document in batch], self._lexicon)
            terms = self._terms.match(words)
            places = np.flatnonzero(terms >= 0)
            pairs = np.unique(words.tokens.text[places] * len(self._terms) + terms[places])
            self._frequencies += np.bincount(pairs % max(len(self._terms), 1), minlength=len(self._terms))
            # An index leaves out empty documents.
            self._documents += sum(bool(document.contents.strip()) for document in batch)
            yield from batch

    def mean_idfs(self) -> list[float]:
        """For each query, once the collection has passed."""
        counts = self._frequencies[self._terms.match(self._queries.words)[self._queries.positions]].tolist()
        return [
            mean_idf(counts[start:end], self._documents) for start, end in pairwise(self._queries.offsets)
        ]
