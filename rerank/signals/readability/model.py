"""The two kinds of model that a `readability.npz` may hold."""

import numpy as np

from rerank.signals.readability.features import Features, features_of
from rerank.signals.readability.layout import Layout
from rerank.signals.readability.ngrams import ngram_scores
from rerank.signals.readability.paper import paper_features
from rerank.signals.trees import Trees
from rerank.signals.words import Words
from rerank.text.keys import KeyTable, keys_of_words

NGRAM_UNIT = 2.0**-13
"""N-gram weights are stored as whole multiples of this."""

type Measured = tuple[Layout, Features]


def measure(words: Words, is_hit: np.ndarray, openers: KeyTable) -> Measured:
    """What both the default model and the names of faults start from."""
    layout = Layout(words, is_hit)
    return layout, features_of(layout, openers)


class PaperModel:
    """Boosted trees over the paper's 13 features."""

    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        self.trees = Trees(arrays["trees"])
        self.openers = opener_table(arrays["openers"])

    def predict(self, words: Words, is_hit: np.ndarray, measured: Measured | None = None) -> np.ndarray:
        return self.trees.predict(paper_features(words, is_hit))


class LinearModel:
    """Weights for the n-grams, and for the square roots of the features."""

    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        self.ngrams, self.slopes, self.intercept = arrays["ngrams"], arrays["slopes"], arrays["intercept"]
        self.names, self.ceilings = arrays["features"].tolist(), arrays["ceilings"]

    def predict(self, layout: Layout, features: Features) -> np.ndarray:
        # Ceilings keep a text far longer than any in training from running off the scale.
        table = np.fmin(
            np.array([features[name] for name in self.names], np.float64).T, self.ceilings, order="C"
        )
        linear = (np.sqrt(table) * self.slopes).sum(axis=1)
        return self.intercept + linear + NGRAM_UNIT * ngram_scores(layout, self.ngrams)


class DefaultModel:
    """A linear model, and boosted trees that correct it."""

    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        self.linear, self.trees = LinearModel(arrays), Trees(arrays["trees"])
        self.openers = opener_table(arrays["openers"])

    def predict(self, words: Words, is_hit: np.ndarray, measured: Measured | None = None) -> np.ndarray:
        layout, features = measured or measure(words, is_hit, self.openers)
        linear = self.linear.predict(layout, features)
        return linear + self.trees.predict(features | {"linear": linear})


def readability_model(arrays: dict[str, np.ndarray]) -> PaperModel | DefaultModel:
    return DefaultModel(arrays) if "ngrams" in arrays else PaperModel(arrays)


def opener_table(openers: np.ndarray) -> KeyTable:
    """`openers` holds the text of the words that often begin a fixed expression, as "ice" and "los" do."""
    return KeyTable(keys_of_words(openers.tobytes().split()))
