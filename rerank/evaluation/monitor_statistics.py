"""Means and drops in readability, with errors clustered by query, in memory that does not grow with the log."""

import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from scipy.special import stdtr, stdtrit

CLUSTERS = 512
FEWEST_CLUSTERS = 10


def clusters_of(keys: Iterable[str]) -> np.ndarray:
    """A query always falls in the same cluster. Queries that share one cost a little power, and no validity."""
    return np.array([zlib.crc32(key.encode(errors="replace")) % CLUSTERS for key in keys], np.int64)


@dataclass
class Totals:
    """The number and the sum of the scores in each cluster."""

    counts: np.ndarray = field(default_factory=lambda: np.zeros(CLUSTERS))
    sums: np.ndarray = field(default_factory=lambda: np.zeros(CLUSTERS))

    @classmethod
    def of(cls, clusters: np.ndarray, scores: np.ndarray) -> Self:
        return cls(np.bincount(clusters, minlength=CLUSTERS), np.bincount(clusters, scores, CLUSTERS))

    def __add__(self, other: Self) -> Self:
        return type(self)(self.counts + other.counts, self.sums + other.sums)

    @property
    def size(self) -> int:
        return int(self.counts.sum())

    @property
    def clusters(self) -> int:
        return int(np.count_nonzero(self.counts))

    @property
    def mean(self) -> float:
        return float(self.sums.sum() / self.size) if self.size else math.nan

    @property
    def pulls(self) -> np.ndarray:
        """How far the mean moves when each cluster is left out: the jackknife, which is safe for uneven sizes."""
        return (self.sums - self.counts * self.mean) / (self.size - self.counts)

    def interval(self) -> tuple[float, float]:
        """The 95% confidence interval of the mean, within the scale."""
        if self.clusters < 2:
            return math.nan, math.nan
        margin = float(stdtrit(self.clusters - 1, 0.975)) * _error(self.pulls, self.clusters)
        return max(self.mean - margin, 1), min(self.mean + margin, 5)


class Drop(NamedTuple):
    size: float
    p: float


def drop_between(reference: Totals, day: Totals, tolerance: float = 0) -> Drop | None:
    """A one-sided test that the day's mean is over `tolerance` below the reference's; None if too few queries.

    Taking both sides cluster by cluster pairs the queries that they share.
    """
    clusters = min(day.clusters, reference.clusters)
    if clusters < FEWEST_CLUSTERS:
        return None
    size, error = reference.mean - day.mean, _error(reference.pulls - day.pulls, clusters)
    # Where nothing varies, rounding alone must not count as a drop.
    return Drop(size, float(stdtr(clusters - 1, (tolerance - size) / max(error, 1e-6))))


def _error(pulls: np.ndarray, clusters: int) -> float:
    return math.sqrt((pulls @ pulls) * (clusters - 1) / clusters)
