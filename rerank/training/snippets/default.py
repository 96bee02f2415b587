"""Fits the default model: a ridge over n-grams and features, then trees on its out-of-fold errors."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from rerank.signals.models import Models
from rerank.signals.readability.features import Features, features_of
from rerank.signals.readability.layout import Layout
from rerank.signals.readability.model import NGRAM_UNIT, LinearModel, opener_table
from rerank.signals.readability.ngrams import CLAUSE_VALUE, SLOTS, clause_slots, token_slots, token_value
from rerank.training.snippets.rated import Rated
from rerank.training.trees import fit_trees, out_of_fold

_PENALTY = 210
_FEATURE_SPREAD = 2  # A wider column is penalised less: each feature says more than any n-gram.
_EXTRACT_WEIGHT = 0.5
_TREES = {
    "num_trees": 100,
    "num_leaves": 12,
    "learning_rate": 0.07,
    "extra_trees": True,
    "feature_fraction": 0.8,
    "bagging_fraction": 0.7,
    "bagging_freq": 1,
    "max_bin": 63,
}


def fit_default(rated: Rated, openers: np.ndarray, models: Models) -> dict[str, np.ndarray]:
    layout = Layout(*rated.read(models))
    features = features_of(layout, opener_table(openers))
    counts = _ngram_counts(layout)

    def fit(which: np.ndarray) -> dict[str, np.ndarray]:
        return _fit_linear(
            counts[which], {name: each[which] for name, each in features.items()}, rated[which]
        )

    def fit_and_predict(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        return LinearModel(fit(train)).predict(layout, features)[test]

    linear = out_of_fold(fit_and_predict, rated.groups.tolist())
    trees = fit_trees(features | {"linear": linear}, rated.labels - linear, **_TREES)
    return _fit_linear(counts, features, rated) | {"trees": trees, "openers": openers}


def _ngram_counts(layout: Layout) -> sparse.csr_array:
    """The matrix whose product with the weights `ngram_scores` computes."""
    by_token, by_clause, text = token_slots(layout), clause_slots(layout), layout.tokens.text
    owners: list[np.ndarray] = [text] * len(by_token) + [text[layout.clauses[:-1]]] * len(by_clause)
    parts: list[np.ndarray] = [np.ones(by_token.size)] + [CLAUSE_VALUE * layout.clause_sizes] * len(by_clause)
    # Annotated, because mypy takes minutes to infer these.
    rows: np.ndarray = np.concatenate(owners).astype(np.int32)
    slots: np.ndarray = np.append(by_token, by_clause).astype(np.int32)
    values: np.ndarray = np.concatenate(parts) * token_value(layout)[rows]
    return sparse.csr_array((values, (rows, slots)), (len(layout.sizes), SLOTS))


def _fit_linear(counts: sparse.csr_array, features: Features, rated: Rated) -> dict[str, np.ndarray]:
    slots = np.flatnonzero(np.bincount(counts.indices) >= 2)
    table = np.array(list(features.values()), np.float64).T
    roots = np.sqrt(table)
    means, factors = roots.mean(axis=0), _FEATURE_SPREAD / np.maximum(roots.std(axis=0), 0.05)
    inputs = sparse.hstack([counts[:, slots], (roots - means) * factors], "csr")
    weights = np.where(rated.is_real, 1, _EXTRACT_WEIGHT)
    ridge = Ridge(_PENALTY, solver="sparse_cg", tol=1e-3).fit(inputs, rated.labels, sample_weight=weights)
    ngrams = np.zeros(SLOTS, np.int16)
    ngrams[slots] = np.rint(ridge.coef_[: len(slots)] / NGRAM_UNIT)
    slopes = ridge.coef_[len(slots) :] * factors
    intercept: float = ridge.intercept_ - means @ slopes
    return {
        "ngrams": ngrams,
        "features": np.array(list(features)),
        "ceilings": table.max(axis=0),
        "slopes": slopes,
        "intercept": np.array(intercept),
    }
