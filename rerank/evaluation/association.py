"""How well one number for each query foretells another. Queries that lack either are left out."""

import math
import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

RESAMPLES = 2000  # fewer past 500 queries, whose intervals are narrow, but at least a tenth
FEWEST_QUERIES = 3


@dataclass(frozen=True)
class Estimate:
    """A correlation and its 95% percentile bootstrap interval, over queries. NaN where there is none."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan


@dataclass(frozen=True)
class Correlation:
    queries: int
    pearson: Estimate = Estimate()
    spearman: Estimate = Estimate()
    kendall: Estimate = Estimate()

    @classmethod
    def of(cls, predicted: np.ndarray, actual: np.ndarray) -> Self:
        from scipy import stats

        x, y = _complete(predicted, actual)
        if len(x) < FEWEST_QUERIES or not (np.ptp(x) and np.ptp(y)):
            return cls(len(x))
        resamples = RESAMPLES * 500 // min(max(len(x), 500), 5000)
        draws = np.random.default_rng(0).integers(len(x), size=(resamples, len(x)))
        estimates = []
        with warnings.catch_warnings():  # A resample may be constant: it gives NaN, and is passed over.
            warnings.simplefilter("ignore", RuntimeWarning)
            for correlate in stats.pearsonr, stats.spearmanrho, stats.kendalltau:
                resampled = correlate(x[draws], y[draws], axis=1).statistic
                interval = np.nanpercentile(resampled, [2.5, 97.5]).tolist()
                estimates.append(Estimate(float(correlate(x, y).statistic), *interval))
        return cls(len(x), *estimates)


@dataclass(frozen=True)
class Contingency:
    """Section 5.3 of Tanaka et al. (2013): queries by their own class, then by that of their documents.

    A value at or above its threshold is concrete.
    """

    query_threshold: float
    document_threshold: float
    concrete_concrete: int
    concrete_abstract: int
    abstract_concrete: int
    abstract_abstract: int
    p_concrete: float
    """P(ConcD | ConcQ)"""
    p_abstract: float
    """P(AbstD | AbstQ)"""

    @classmethod
    def of(
        cls,
        predicted: np.ndarray,
        judged: np.ndarray,
        query_threshold: float | None = None,
        document_threshold: float | None = None,
    ) -> Self:
        """The paper states no thresholds. One left as None is the median."""
        x, y = _complete(predicted, judged)
        query_cut, document_cut = _threshold(x, query_threshold), _threshold(y, document_threshold)
        cells = np.bincount(2 * (x < query_cut) + (y < document_cut), minlength=4).tolist()
        both, only_query, only_documents, neither = cells
        shares = _share(both, only_query), _share(neither, only_documents)
        return cls(query_cut, document_cut, both, only_query, only_documents, neither, *shares)


def _complete(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    known = ~(np.isnan(x) | np.isnan(y))
    return x[known], y[known]


def _threshold(values: np.ndarray, given: float | None) -> float:
    return given if given is not None else float(np.median(values)) if len(values) else math.nan


def _share(some: int, others: int) -> float:
    return some / (some + others) if some + others else math.nan
