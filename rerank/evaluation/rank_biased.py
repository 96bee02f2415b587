"""Rank-biased precision (Moffat and Zobel 2008) and its forms for two labels at once."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import repeat

import numpy as np

from rerank.evaluation.labels import Scale
from rerank.evaluation.measures import Measure


def rbp(measure: Measure, ranking: Sequence[str], gains: Mapping[str, float], unknown: float = 0) -> float:
    """(1 - p) Σ p^(k-1) gain(k). A document without a gain, and each rank past the end, earns `unknown`."""
    weights = _weights(measure.metric["p"], min(measure.cutoff or len(ranking), len(ranking)))
    total = math.sumprod(weights, map(gains.get, ranking[: len(weights)], repeat(unknown)))
    return total + unknown * measure.metric["p"] ** len(weights)


@lru_cache(maxsize=256)
def _weights(p: float, ranks: int) -> list[float]:
    weightless = math.ceil(math.log(1e-17, p))  # from this rank on, a float cannot hold what is left
    return [(1 - p) * p**rank for rank in range(min(ranks, weightless))]


def graded_gain(label: float, scale: Scale) -> float:
    """uRBPgr's gain: 0, 0.4, 0.8, 1 on a scale of four points (Zuccon 2016), and linear between them."""
    return float(np.interp(3 * scale.gain(label) / scale.gain(scale.best), (0, 1, 2, 3), (0, 0.4, 0.8, 1)))


def mm(relevance: float, label: float) -> float:
    """The harmonic mean of RBP on relevance and RBP on the label alone (Palotti et al. 2018)."""
    return 2 * relevance * label / (relevance + label) if relevance and label else 0.0
