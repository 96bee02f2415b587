"""Trains the document models."""

from collections.abc import Sequence

import numpy as np

from rerank.signals.documents import window_features
from rerank.signals.models import Models
from rerank.signals.words import Words
from rerank.training.trees import fit_trees

_SETTINGS = {"num_trees": 200, "num_leaves": 10, "learning_rate": 0.04, "feature_fraction": 0.6}


def train_documents(texts: Sequence[str], labels: np.ndarray, models: Models) -> dict[str, np.ndarray]:
    words = Words.of(texts, models.lexicon)
    return {"trees": fit_trees(window_features(words, words.tokens.offsets), labels, **_SETTINGS)}
