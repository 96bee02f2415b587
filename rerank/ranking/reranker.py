"""The reranker, which every command, server and plug-in calls."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from rerank.errors import RerankError
from rerank.formats import Document
from rerank.ranking.blend import SAMPLE, filled, strictly_falling
from rerank.ranking.candidates import Candidates
from rerank.ranking.relevance import DEFAULT, RELEVANCE, first_stage
from rerank.ranking.results import Ranking
from rerank.signals.models import Models, shipped_models
from rerank.store.source import InMemory, Source
from rerank.text.batches import checked_texts

_LARGEST_WEIGHT = 1e6


class Reranker:
    """Reorders the top `depth` candidates by relevance plus weighted signals. The rest keep their order.

    A weight left as None takes the default for the kind of `relevance`; a negative one asks for the opposite.
    """

    def __init__(
        self,
        *,
        concreteness: float | None = None,
        readability: float | None = None,
        comprehensibility: float | None = None,
        relevance: str = DEFAULT,
        depth: int = SAMPLE,
        models: Models | None = None,
    ) -> None:
        if relevance not in RELEVANCE:
            raise RerankError(f"relevance is one of {', '.join(RELEVANCE)}, not {relevance!r}")
        if depth < 0:
            raise RerankError(f"depth is 0 or more, not {depth}")
        given = {
            "concreteness": concreteness,
            "readability": readability,
            "comprehensibility": comprehensibility,
        }
        self.weights = RELEVANCE[relevance].weights | {name: w for name, w in given.items() if w is not None}
        for name, weight in self.weights.items():
            if not math.fabs(weight) <= _LARGEST_WEIGHT:
                raise RerankError(f"the weight of {name} is {weight}: give a number such as 0.5")
        self.relevance, self.depth, self.models = relevance, int(depth), models or shipped_models()

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments that make this reranker again, but for its models."""
        return {"relevance": self.relevance, **self.weights, "depth": self.depth}

    def rank(
        self,
        query: str,
        docs: Sequence[str],
        scores: Sequence[float] | np.ndarray | None = None,
        doc_ids: Sequence[str] | None = None,
    ) -> Ranking:
        """Rank plain strings, with no Java. Without `scores`, the order of `docs` is the first stage's."""
        texts = checked_texts(docs)
        for name, given in {"scores": scores, "doc_ids": doc_ids}.items():
            if given is not None and len(given) != len(texts):
                raise RerankError(f"{len(texts)} documents came with {len(given)} {name}: give one for each")
        ids = map(str, range(len(texts)) if doc_ids is None else doc_ids)
        return self.rerank(query, InMemory(map(Document, ids, texts)), np.arange(len(texts)), scores)

    def rerank(
        self, query: str, source: Source, rows: np.ndarray, scores: Sequence[float] | np.ndarray | None
    ) -> Ranking:
        """Rank rows of a source."""
        candidates = self.candidates(query, source, rows, scores)
        places = np.arange(len(candidates))
        if not (self.depth and len(candidates)):
            unchanged = -places.astype(np.float64) if candidates.scores is None else candidates.scores
            return Ranking(candidates, places, unchanged)

        parts = self._parts(candidates.top(max(self.depth, SAMPLE)))
        blended = np.sum(list(parts.values()), axis=0)
        head = np.argsort(-blended, kind="stable")
        tail = first_stage(candidates)[len(head) :]
        tail = tail - tail[:1] + blended.min() - 1
        return Ranking(
            candidates,
            np.append(head, places[len(head) :]),
            strictly_falling(np.append(blended[head], tail)),
            parts,
        )

    def candidates(
        self, query: str, source: Source, rows: np.ndarray, scores: Sequence[float] | np.ndarray | None
    ) -> Candidates:
        """Checked, and in the order of their scores."""
        if not isinstance(query, str):
            raise RerankError(f"the query is {type(query).__name__}, not a string")
        if scores is None:
            return Candidates(query, source, rows, None, self.models)
        values = np.asarray(scores, np.float64)
        if not (np.abs(values) < 1e38).all():
            raise RerankError(f"a first-stage score for {query!r} is not a finite number")
        return Candidates(query, source, rows, values, self.models)[np.argsort(-values, kind="stable")]

    def _parts(self, sample: Candidates) -> dict[str, np.ndarray]:
        head = sample.top(self.depth)
        parts = {"relevance": RELEVANCE[self.relevance].of(sample)[: self.depth]}
        return parts | {
            name: weight * filled(head.signal(name)) for name, weight in self.weights.items() if weight
        }


def rank(
    query: str,
    docs: Sequence[str],
    scores: Sequence[float] | np.ndarray | None = None,
    doc_ids: Sequence[str] | None = None,
    **settings: Any,
) -> Ranking:
    """`Reranker(**settings).rank(...)` in one call."""
    return Reranker(**settings).rank(query, docs, scores, doc_ids)
