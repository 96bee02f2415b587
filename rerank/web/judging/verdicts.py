"""What the judges' ratings of one item come to."""

from collections.abc import Sequence
from statistics import median
from typing import Literal, NamedTuple

from rerank.web.judging.rubric import SCALES

type Vote = Literal["spam", "neutral", "relevant"]


class Rating(NamedTuple):
    """One judge's answers on one item, at the first look or the second."""

    item: int
    judge: str
    look: int = 1
    relevance: Vote | None = None
    concreteness: int | None = None
    comprehensibility: int | None = None
    readability: int | None = None


def is_dropped(ratings: Sequence[Rating]) -> bool:
    """One spam vote, or a neutral majority (Tanaka et al. 2013, section 5.1)."""
    votes = [rating.relevance for rating in ratings]
    return "spam" in votes or 2 * votes.count("neutral") > len(votes)


def is_disputed(ratings: Sequence[Rating], kind: str) -> bool:
    """Two judges differ by more than a point (Kanungo and Orr 2009, section 4)."""
    if len(ratings) < 2 or is_dropped(ratings):
        return False
    by_scale = ([getattr(rating, scale) for rating in ratings] for scale in SCALES[kind])
    return any(max(values) - min(values) > 1 for values in by_scale)


def labels(ratings: Sequence[Rating], kind: str) -> dict[str, float | None]:
    """The median on each scale. A dropped document has none."""
    return {
        scale: None if is_dropped(ratings) else float(median(getattr(rating, scale) for rating in ratings))
        for scale in SCALES[kind]
    }
