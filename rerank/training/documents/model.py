"""Fits a `DocumentModel` to rated texts, over the features of a finished encoder."""

import numpy as np
from scipy.optimize import least_squares

from rerank.signals.documents import first_guess
from rerank.signals.encoder import Encoder
from rerank.training.trees import fit_trees

type Features = dict[str, np.ndarray]

PENALTY = 10.0
_TREES = {"num_trees": 24, "num_leaves": 6, "learning_rate": 0.04, "min_data_in_leaf": 30}


def fit_model(
    features: Features, labels: np.ndarray, line: np.ndarray, encoder: Encoder
) -> dict[str, np.ndarray]:
    """Trees for what the first guess by `line` gets wrong."""
    guess = first_guess(features, line)
    trees = fit_trees(features | {"guess": guess}, labels - guess, **_TREES)
    return {"line": line, "trees": trees, "encoder": encoder.mark}


def fit_line(features: Features, labels: np.ndarray) -> np.ndarray:
    """Ridge regression through the bend of `first_guess`."""
    table = np.array(list(features.values())).T
    centre, spread = table.mean(axis=0), table.std(axis=0).clip(0.01)
    standard = (table - centre) / spread

    def errors(line: np.ndarray) -> np.ndarray:
        guess = 3 + 2 * np.tanh((standard @ line[:-1] + line[-1]) / 2)
        return np.append(guess - labels, PENALTY**0.5 * line[:-1])

    line = least_squares(errors, np.zeros(len(features) + 1)).x
    return np.append(line[:-1] / spread, line[-1] - line[:-1] @ (centre / spread))
