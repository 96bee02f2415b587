"""The kinds of relevance that the blend can start from, each with its default weights."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rerank.ranking.blend import standardised
from rerank.ranking.candidates import SIGNALS, Candidates
from rerank.ranking.cross_encoder import cross_encoder_scores
from rerank.ranking.evidence import evidence
from rerank.ranking.learned import RelevanceModel, length_class

# The least and the most. Both give log-odds, whose spread over BM25's top 100 mostly lies within these.
LEARNED_SPREAD, CROSS_ENCODER_SPREAD = (0.7, 0.9), (1, 5)


class Relevance(NamedTuple):
    of: Callable[..., np.ndarray]
    """Gives standardised scores."""
    weights: dict[str, float]


def first_stage(head: Candidates) -> np.ndarray:
    return head.first_stage


def learned(head: Candidates) -> np.ndarray:
    model = head.models.load("relevance", RelevanceModel.from_arrays)
    return standardised(model.predict(evidence(head), length_class(head)), *LEARNED_SPREAD)


def cross_encoded(head: Candidates, cross_encoder: str) -> np.ndarray:
    scores = cross_encoder_scores(cross_encoder, head.query, head.source.contents(head.rows))
    return standardised(scores, *CROSS_ENCODER_SPREAD)


def none(head: Candidates) -> np.ndarray:
    return np.zeros(len(head))


def _weights(*values: float) -> dict[str, float]:
    return dict(zip(SIGNALS, values, strict=True))


# `python -m eval.ranking_weights` chooses the first three. With no relevance, readability alone keeps menus down.
RELEVANCE = {
    "learned": Relevance(learned, _weights(0.75, 0.2, 0.05)),
    "first-stage": Relevance(first_stage, _weights(0.4, 0.2, 0.05)),
    "cross-encoder": Relevance(cross_encoded, _weights(0.6, 0.1, 0.05)),
    "none": Relevance(none, _weights(0.75, 0.4, 0.05)),
}
DEFAULT = "learned"
