"""The reranker, which every command, server and plug-in calls."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, Self

import numpy as np

from rerank.errors import RerankError
from rerank.formats import Document
from rerank.ranking.blend import SAMPLE, filled, strictly_falling
from rerank.ranking.candidates import Candidates
from rerank.ranking.cross_encoder import DEFAULT_MODEL
from rerank.ranking.relevance import DEFAULT, RELEVANCE
from rerank.ranking.results import Ranking
from rerank.ranking.settings import read_settings, warn_of_other_models
from rerank.signals.models import Models, shipped_models
from rerank.store.source import InMemory, Source
from rerank.text.batches import batches, checked_texts
from rerank.text.parallel import in_processes, keeping

_LARGEST_WEIGHT = 1e6
_LARGEST_ADAPTIVE = 5
_TYPICAL_CONCRETENESS = 2.5
_QUERY_COST = 50_000  # What a query costs whatever its texts, in characters of text.


class Reranker:
    """Reorders the top `depth` candidates by relevance plus weighted signals. The rest keep their order.

    A weight left as None takes the default for the kind of `relevance`; a negative one asks for the opposite.
    `adaptive` is how many times the weight of concreteness doubles for a query one point more abstract.
    `cross_encoder` is a model's name or folder, and makes "cross-encoder" the default kind of relevance.
    """

    def __init__(
        self,
        *,
        concreteness: float | None = None,
        readability: float | None = None,
        comprehensibility: float | None = None,
        adaptive: float = 0,
        relevance: str | None = None,
        cross_encoder: str | Path | None = None,
        depth: int = SAMPLE,
        models: Models | None = None,
    ) -> None:
        if relevance is None:
            relevance = "cross-encoder" if cross_encoder else DEFAULT
        if relevance not in RELEVANCE:
            raise RerankError(f"relevance is one of {', '.join(RELEVANCE)}, not {relevance!r}")
        if depth < 0:
            raise RerankError(f"depth is 0 or more, not {depth}")
        if not math.fabs(adaptive) <= _LARGEST_ADAPTIVE:
            raise RerankError(f"adaptive is from -{_LARGEST_ADAPTIVE} to {_LARGEST_ADAPTIVE}, not {adaptive}")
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
        self.adaptive = adaptive
        self._options = (
            {"cross_encoder": str(cross_encoder or DEFAULT_MODEL)} if relevance == "cross-encoder" else {}
        )

    @classmethod
    def load(cls, path: str | Path, **changes: Any) -> Self:
        """From a file that `rerank tune` saved, or from a run's record, with `changes` laid over it."""
        settings, fingerprints = read_settings(path)
        if changes.get("cross_encoder"):
            settings["relevance"] = "cross-encoder"
        try:
            cls(**settings)
        except RerankError as error:
            raise RerankError(f"{path}: {error}") from error
        reranker = cls(**settings | changes)
        warn_of_other_models(path, fingerprints, reranker.models)
        return reranker

    @property
    def settings(self) -> dict[str, Any]:
        """The arguments that make this reranker again, but for its models."""
        adaptive = {"adaptive": self.adaptive} if self.adaptive else {}
        return {"relevance": self.relevance, **self._options, **self.weights, **adaptive, "depth": self.depth}

    def first_stage_hits(self, k: int) -> int:
        """How many hits to retrieve in order to give the best k."""
        if k < 1:
            raise RerankError(f"ask for at least one hit, not {k}")
        return max(k, self.depth, SAMPLE) if self.depth else k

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
        return self._ranked(self.candidates(query, source, rows, scores))

    def rerank_many(self, lists: Iterable[Candidates], processes: int = 1) -> Iterator[Ranking]:
        """As `rerank`, for each list that `candidates` made. Threads would only wait for the interpreter."""
        has_work = self.depth and (self.relevance == "learned" or any(self.weights.values()))
        if processes == 1 or not has_work or self.relevance == "cross-encoder":  # Torch uses every core.
            yield from map(self._ranked, lists)
            return
        mapper = partial(in_processes, processes=processes)
        pairs = ((each, self._sample(each).detached()) for each in lists)
        groups = batches(pairs, lambda pair: _QUERY_COST + sum(len(each.text) for each in pair[1].documents))
        columns = (zip(*group, strict=True) for group in groups)
        for group, parts in keeping(mapper, self._parts_of_each, columns):
            yield from map(_blended, group, parts)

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

    def _ranked(self, candidates: Candidates) -> Ranking:
        return _blended(candidates, self._parts(self._sample(candidates)))

    def _sample(self, candidates: Candidates) -> Candidates:
        return candidates.top(max(self.depth, SAMPLE) if self.depth else 0)

    def _parts_of_each(self, samples: Iterable[Candidates]) -> list[dict[str, np.ndarray]]:
        # Each is a copy, so that what it works out is let go before the next.
        return [self._parts(sample[:]) for sample in samples]

    def _parts(self, sample: Candidates) -> dict[str, np.ndarray]:
        if not len(sample):
            return {}
        head = sample.top(self.depth)
        parts = {"relevance": RELEVANCE[self.relevance].of(sample, **self._options)[: self.depth]}
        parts |= {name: weight * filled(head.signal(name)) for name, weight in self.weights.items() if weight}
        if self.adaptive and "concreteness" in parts:
            parts["concreteness"] *= 2 ** (self.adaptive * _abstractness(sample))
        return parts


def _blended(candidates: Candidates, parts: dict[str, np.ndarray]) -> Ranking:
    places = np.arange(len(candidates))
    if not parts:
        unchanged = -places.astype(np.float64) if candidates.scores is None else candidates.scores
        return Ranking(candidates, places, unchanged)
    blended = np.sum(list(parts.values()), axis=0)
    head = np.argsort(-blended, kind="stable")
    tail = candidates.first_stage[len(head) :]
    tail = tail - tail[:1] + blended.min() - 1
    order, scores = np.append(head, places[len(head) :]), np.append(blended[head], tail)
    return Ranking(candidates, order, strictly_falling(scores), parts)


def _abstractness(sample: Candidates) -> float:
    """How far below a typical query's the concreteness of the first stage's top 10 lies (Tanaka, section 5.3)."""
    known = [value for value in sample.signal("concreteness")[:10].tolist() if not math.isnan(value)]
    return _TYPICAL_CONCRETENESS - fmean(known) if known else 0


def rank(
    query: str,
    docs: Sequence[str],
    scores: Sequence[float] | np.ndarray | None = None,
    doc_ids: Sequence[str] | None = None,
    **settings: Any,
) -> Ranking:
    """`Reranker(**settings).rank(...)` in one call."""
    return Reranker(**settings).rank(query, docs, scores, doc_ids)
