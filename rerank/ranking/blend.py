"""score = (relevance − mean) / spread + Σ weight × signal"""

import math

import numpy as np

SAMPLE = 100
"""The mean and the spread come from this many of the first stage's best, whatever the depth."""

_LEAST_SHARE = 0.02


def standardised(values: np.ndarray, least: float | None = None, most: float = np.inf) -> np.ndarray:
    """Without a least spread, a flat list's rounding noise would outweigh any signal.

    For values on an unknown scale, it is a small share of their mean. On a known scale, `most` keeps
    a wide gap wide: standardised freely, any two values lie 2 apart, and signals could bridge that.
    """
    values = values.astype(np.float32).astype(np.float64)  # As a run file keeps them.
    sample = values[:SAMPLE]
    mean = sample.sum() / len(sample)
    spread = math.sqrt(np.square(sample - mean).sum() / len(sample))
    least = _LEAST_SHARE * abs(mean) if least is None else least
    return (values - mean) / (min(max(spread, least), most) or 1)


def relevance_of_order(count: int) -> np.ndarray:
    """For a list with no scores: values that fall as standardised BM25 scores do, however short the list."""
    return standardised(-np.log(np.arange(max(count, SAMPLE)) + 2.0))[:count]


def filled(signal: np.ndarray) -> np.ndarray:
    """A null takes the others' mean, so that it neither gains nor loses."""
    known = signal[~np.isnan(signal)]
    return np.where(np.isnan(signal), known.mean() if len(known) else 0, signal)


def strictly_falling(scores: np.ndarray) -> np.ndarray:
    """Sorted scores, nudged apart so that even as float32 no evaluator sees a tie and breaks it its own way."""
    step = max(1e-5, 4 * float(np.spacing(np.float32(np.abs(scores).max()))))
    places = np.arange(len(scores))
    return ((np.minimum.accumulate(np.round(scores / step) + places) - places) * step).astype(np.float32)
