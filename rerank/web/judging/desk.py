"""Hands each judge the next item, and takes the ratings."""

import time
from dataclasses import dataclass

from rerank.errors import RerankError
from rerank.web.judging.database import Database
from rerank.web.judging.rubric import questions
from rerank.web.judging.verdicts import Rating, is_disputed

HOLD_SECONDS = 600
"""How long an item is kept for the judge who was shown it."""

type Answers = dict[str, int | str | None]


@dataclass(frozen=True)
class Task:
    """All that a judge sees: no run, rank, score or document id."""

    item: int
    look: int
    query: str
    title: str
    text: str
    yours: Answers | None
    others: list[Answers]
    """Without their names, and only at a second look."""


@dataclass(frozen=True)
class Turn:
    task: Task | None
    rated: int
    left: int


class Desk:
    """For one thread at a time."""

    def __init__(self, database: Database, hold_seconds: float = HOLD_SECONDS) -> None:
        self.database, self._hold_seconds = database, hold_seconds
        self._names = [question.name for question in questions(database.kind)]
        self._held: dict[str, tuple[int, float]] = {}

    def next(self, judge: str) -> Turn:
        """Second looks come first, so that judges who drift apart learn of it early."""
        again, fresh = self._second_looks(judge), self._first_looks(judge)
        task = None
        if again:
            task = self.task(again[0], judge, look=2)
        elif fresh:
            held, _ = self._held.get(judge, (None, 0))
            item = held if held in fresh else fresh[0]
            self._held[judge] = item, time.monotonic() + self._hold_seconds
            task = self.task(item, judge)
        return Turn(task, self.database.count_rated(judge), len(again) + len(fresh))

    def task(self, id: int, judge: str, look: int = 1) -> Task:
        """An item, at `look` or at the later one that the judge has had."""
        if not (item := self.database.item(id)):
            raise RerankError(f"there is no item {id}: ask /api/next for one")
        ratings = {rating.judge: rating for rating in self.database.ratings([id]).get(id, [])}
        yours = ratings.pop(judge, None)
        look = max(look, yours.look) if yours else 1
        others = sorted(map(self._answers, ratings.values()), key=str) if look == 2 else []
        return Task(
            id, look, item.query, item.title, item.text, self._answers(yours) if yours else None, others
        )

    def rate(self, rating: Rating) -> None:
        kind, given = self.database.kind, rating._asdict()
        for name in Rating._fields[3:]:
            if name not in self._names and given[name] is not None:
                raise RerankError(f"{kind} are not rated for {name}: give {', '.join(self._names)}")
        if rating.relevance == "spam":
            rating = Rating(rating.item, rating.judge, rating.look, "spam")
        elif missing := [name for name in self._names if given[name] is None]:
            raise RerankError(f"the rating lacks {' and '.join(missing)}: answer every question")
        if self.task(rating.item, rating.judge, rating.look).look != rating.look:
            raise RerankError(
                f"this is not {rating.judge}'s look {rating.look} at item {rating.item}: ask for it again"
            )
        self.database.save(rating)
        if self._held.get(rating.judge, (None, 0))[0] == rating.item:
            del self._held[rating.judge]

    def _first_looks(self, judge: str) -> list[int]:
        needed = self.database.open_items(judge)
        for holder, (item, until) in self._held.items():
            if holder != judge and item in needed and until > time.monotonic():
                needed[item] -= 1
        return [item for item, judges in needed.items() if judges > 0]

    def _second_looks(self, judge: str) -> list[int]:
        return [
            item
            for item, ratings in self.database.ratings(self.database.shared_items()).items()
            if any(each.judge == judge and each.look == 1 for each in ratings)
            and is_disputed(ratings, self.database.kind)
        ]

    def _answers(self, rating: Rating) -> Answers:
        return {name: getattr(rating, name) for name in self._names}
