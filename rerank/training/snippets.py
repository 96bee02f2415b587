"""Trains the snippet model."""

from collections.abc import Sequence

import numpy as np

from rerank.signals.models import Models
from rerank.signals.readability import paper_features, read_snippets
from rerank.training.trees import fit_trees

_SETTINGS = {"num_trees": 200, "num_leaves": 8, "learning_rate": 0.05}


def train_snippets(
    queries: Sequence[str], texts: Sequence[str], labels: np.ndarray, models: Models
) -> dict[str, np.ndarray]:
    return {"trees": fit_trees(paper_features(*read_snippets(queries, texts, models)), labels, **_SETTINGS)}
