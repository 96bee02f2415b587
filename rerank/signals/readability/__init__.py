"""Snippet readability from 1 to 5, after Kanungo and Orr (2009), and the faults that lower it."""

import numpy as np

from rerank.signals.models import Models
from rerank.signals.readability.features import features_of
from rerank.signals.readability.layout import Layout
from rerank.signals.readability.markup import read_snippets, without_markup
from rerank.signals.readability.model import readability_model
from rerank.signals.readability.naming import name_faults
from rerank.signals.readability.paper import paper_features
from rerank.signals.words import Words

__all__ = ["faults", "paper_features", "read_snippets", "readability", "without_markup"]


def readability(words: Words, is_hit: np.ndarray, models: Models) -> np.ndarray:
    """Each snippet's score, or NaN if it has nothing to score. `is_hit` marks the query's words."""
    scores = models.load("readability", readability_model).predict(words, is_hit)
    return np.where(words.scorable, scores.clip(1, 5), np.nan)


def faults(words: Words, is_hit: np.ndarray, models: Models) -> list[tuple[str, ...]]:
    """The names of each snippet's faults."""
    openers = models.load("readability", readability_model).openers
    return name_faults(features_of(Layout(words, is_hit), openers), words.scorable)
