"""Fit the networks to ratings, and predict the rated columns for words and expressions."""

import numpy as np
import pandas as pd

from rerank.training.words.material import Material
from rerank.training.words.network import Network
from rerank.training.words.relatives import relative_features

RANGES = {
    "concreteness": (1, 5),
    "perceivability": (1, 5),
    "imageability": (1, 5),
    "age": (1.5, 20),
    "prevalence": (0, 1),
}
TASK_WEIGHTS = {"concreteness": 4, "perceivability": 3, "imageability": 3, "age": 1, "prevalence": 0.3}
SIDE_TASK_WEIGHT = 0.3
FROM_RELATIVES = ["concreteness", "imageability", "age", "haptic", "max_perceptual"]
MEMBERS = 3
GLOVE = slice(300)


def ensemble(
    features: np.ndarray, targets: np.ndarray, weights: np.ndarray, members: int, epochs: int
) -> np.ndarray:
    """The mean prediction, for every row, of networks fitted to the rows that have a target."""
    rated = ~np.isnan(targets).all(axis=1)
    known = features[rated], targets[rated], weights[rated]
    networks = (Network(epochs=epochs, seed=seed).fit(*known) for seed in range(members))
    return np.mean([network.predict(features) for network in networks], axis=0)


def predict_words(material: Material, ratings: pd.DataFrame, members: int = MEMBERS) -> pd.DataFrame:
    """By word, a prediction of each column of `ratings`."""
    targets = ratings.reindex(material.words.index)
    weights = targets.pop("weight").fillna(1)
    from_relatives = relative_features(
        material.features, targets[FROM_RELATIVES].to_numpy(), material.relations
    )
    usage = material.words[["noun", "verb", "adjective", "name"]]
    features = np.hstack([material.features, from_relatives, usage], dtype=np.float32)
    tasks = [TASK_WEIGHTS.get(column, SIDE_TASK_WEIGHT) for column in targets]
    predicted = ensemble(features, targets.to_numpy(), np.outer(weights, tasks), members, epochs=8)

    # The norms rate few plurals and contractions, so the networks know their plain forms better.
    pull = (material.inflected * targets.concreteness.isna().to_numpy())[:, None]
    predicted = (1 - pull) * predicted + pull * predicted[material.plain]
    return within_range(pd.DataFrame(predicted, targets.index, targets.columns))


def predict_expressions(
    material: Material, ratings: pd.DataFrame, words: pd.DataFrame, members: int = MEMBERS
) -> pd.DataFrame:
    """By expression, the three kinds of concreteness. `words` comes from `predict_words`."""
    targets = ratings.reindex(material.expressions)
    parts = [expression.split() for expression in material.expressions]
    # Short expressions repeat their last word, so that all have four.
    rows = words.index.get_indexer(np.ravel([(each + each[-1:] * 2)[:4] for each in parts])).reshape(-1, 4)
    sizes = np.array([len(each) for each in parts])
    present = (np.arange(4) < sizes[:, None]).astype("f")[:, :, None]

    def mean(by_word: np.ndarray) -> np.ndarray:
        return sum(by_word[rows[:, place]] * present[:, place] for place in range(4)) / present.sum(axis=1)

    described = words.join(material.words)
    standard = ((described - described.mean()) / described.std().clip(lower=0.3)).to_numpy("f")
    vectors = material.features[:, GLOVE]
    blocks = [
        material.expression_features,
        vectors[rows[:, 0]] * 0.6,
        vectors[rows[:, -1]] * 0.6,
        standard[rows].reshape(len(rows), -1) * 0.5,
        standard[rows].min(axis=1) * 0.5,
        standard[rows].max(axis=1) * 0.5,
        present[:, 2:, 0],
        (vectors[rows[:, 0]] * vectors[rows[:, -1]]).mean(axis=1, keepdims=True) * 4,
    ]
    features = np.hstack(blocks, dtype=np.float32)
    weights = 4 * targets[["weight"]].to_numpy()
    concreteness = ensemble(features, targets[["concreteness"]].to_numpy(), weights, members, epochs=6)

    # Nobody rated expressions on the other two, so they move from their words' mean as concreteness does.
    columns = words[["concreteness", "perceivability", "imageability"]]
    of_words = mean(columns.to_numpy())
    slopes = columns.cov().concreteness.to_numpy() / columns.concreteness.var()
    predicted = of_words + (concreteness - of_words[:, :1]) * slopes
    table = within_range(pd.DataFrame(predicted, material.expressions, columns.columns))
    return table.loc[list(material.expression_forms.values())].set_axis(list(material.expression_forms))


def predict(material: Material, ratings: pd.DataFrame, members: int = MEMBERS) -> pd.DataFrame:
    """The rated columns, by word and by expression."""
    words = predict_words(material, ratings, members)
    return pd.concat([words, predict_expressions(material, ratings, words, members)])[list(RANGES)]


def within_range(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(**{name: table[name].clip(*RANGES[name]) for name in RANGES if name in table})
