"""The kinds of relevance that the blend can start from, each with its default weights."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rerank.ranking.blend import relevance_of_order, standardised
from rerank.ranking.candidates import Candidates


class Relevance(NamedTuple):
    of: Callable[[Candidates], np.ndarray]
    """Gives standardised scores."""
    weights: dict[str, float]


def first_stage(head: Candidates) -> np.ndarray:
    return relevance_of_order(len(head)) if head.scores is None else standardised(head.scores)


def none(head: Candidates) -> np.ndarray:
    return np.zeros(len(head))


RELEVANCE = {
    "first-stage": Relevance(
        first_stage, {"concreteness": 0.75, "readability": 0.15, "comprehensibility": 0.2}
    ),
    "none": Relevance(none, {"concreteness": 1.0, "readability": 0.25, "comprehensibility": 0.25}),
}
DEFAULT = "first-stage"
