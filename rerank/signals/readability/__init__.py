"""Snippet readability from 1 to 5, after Kanungo and Orr (2009), and the faults that lower it."""

import numpy as np

from rerank.signals.models import Models
from rerank.signals.readability.markup import read_snippets, without_markup
from rerank.signals.readability.model import Measured, measure, readability_model
from rerank.signals.readability.naming import name_faults
from rerank.signals.readability.paper import paper_features
from rerank.signals.words import Words

__all__ = ["paper_features", "read_snippets", "readability", "readability_and_faults", "without_markup"]


def readability(
    words: Words, is_hit: np.ndarray, models: Models, measured: Measured | None = None
) -> np.ndarray:
    """Each snippet's score, or NaN if it has nothing to score. `is_hit` marks the query's words."""
    scores = models.load("readability", readability_model).predict(words, is_hit, measured)
    return np.where(words.scorable, scores.clip(1, 5), np.nan)


def readability_and_faults(
    words: Words, is_hit: np.ndarray, models: Models
) -> tuple[np.ndarray, list[tuple[str, ...]]]:
    """The scores, and the names of each snippet's faults, from one reading."""
    measured = measure(words, is_hit, models.load("readability", readability_model).openers)
    return readability(words, is_hit, models, measured), name_faults(measured[1], words.scorable)
