"""A reranked list. Ids and scores are arrays; hits, their signals and their snippets come on demand."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import overload

import numpy as np

from rerank.formats import Document, Run
from rerank.ranking.candidates import SIGNALS, Candidates
from rerank.snippets.writer import Snippet

_PAGE = 10


@dataclass(eq=False)
class Ranking(Sequence["Hit"]):
    """Best first. `order` holds positions in `candidates`; `parts` holds the blend's terms, by position."""

    candidates: Candidates
    order: np.ndarray
    scores: np.ndarray
    parts: dict[str, np.ndarray] = field(default_factory=dict)
    added_terms: Sequence[str] = ()
    """What expansion added to the first stage's query."""
    _pages: dict[int, Candidates] = field(default_factory=dict, init=False)

    @cached_property
    def ids(self) -> list[str]:
        return self.candidates.source.ids(self.candidates.rows[self.order])

    def top(self, count: int) -> "Ranking":
        return replace(self, order=self.order[:count], scores=self.scores[:count])

    def __len__(self) -> int:
        return len(self.order)

    @overload
    def __getitem__(self, place: int) -> "Hit": ...
    @overload
    def __getitem__(self, place: slice) -> list["Hit"]: ...
    def __getitem__(self, place: int | slice) -> "Hit | list[Hit]":
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        place = range(len(self))[place]
        return Hit(self.ids[place], place + 1, float(self.scores[place]), int(self.order[place]) + 1, self)

    def __repr__(self) -> str:
        return f"<Ranking of {len(self)} for {self.candidates.query!r}: {' '.join(self.ids[:_PAGE])}>"

    def page_of(self, rank: int) -> tuple[Candidates, int]:
        """Details are worked out a page at a time: as fast as one hit's, and far less than everyone's."""
        page, place = divmod(rank - 1, _PAGE)
        if page not in self._pages:
            self._pages[page] = self.candidates[self.order[page * _PAGE : (page + 1) * _PAGE]]
        return self._pages[page], place


@dataclass(frozen=True, slots=True)
class Hit:
    id: str
    rank: int
    """From 1."""
    score: float
    first_rank: int
    """Its rank in the first stage, from 1."""
    _ranking: Ranking = field(repr=False, compare=False)

    @property
    def move(self) -> int:
        """How many places it rose from the first stage's order."""
        return self.first_rank - self.rank

    @property
    def index(self) -> int:
        """Its position, from 0, in the list that `Reranker.rank` was given (or its row in an index)."""
        return int(self._ranking.candidates.rows[self.first_rank - 1])

    @property
    def document(self) -> Document:
        page, place = self._ranking.page_of(self.rank)
        return page.documents[place]

    @property
    def snippet(self) -> Snippet:
        page, place = self._ranking.page_of(self.rank)
        return page.snippets[place]

    @property
    def signals(self) -> dict[str, float | None]:
        """From 1 to 5; None where there is nothing to score."""
        page, place = self._ranking.page_of(self.rank)
        values = {name: float(page.signal(name)[place]) for name in SIGNALS}
        return {name: None if math.isnan(value) else value for name, value in values.items()}

    @property
    def parts(self) -> dict[str, float]:
        """What relevance and each weighted signal added to the score. Empty below the reranked head."""
        place = self.first_rank - 1
        return {name: float(part[place]) for name, part in self._ranking.parts.items() if place < len(part)}


def as_run(rankings: Iterable[tuple[str, Ranking]]) -> Run:
    """{query: {document: score}}, as `evaluate` takes it."""
    return {topic: dict(zip(each.ids, each.scores.tolist(), strict=True)) for topic, each in rankings if each}
