"""Fits the deep averaging network that `signals.encoder` runs, and compiles it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from rerank.signals.encoder import SHAPES, TASKS, Bags
from rerank.text import ragged

BATCH = 128
JUDGED = 2
"""The first tasks are on the judges' scale, which a sigmoid keeps them on."""
STEPS_PER_SPREAD = 12

type Arrays = dict[str, np.ndarray]


def select(bags: Bags, texts: np.ndarray) -> Bags:
    sizes = bags.offsets[texts + 1] - bags.offsets[texts]
    offsets = ragged.offsets_of(sizes)
    tokens = np.arange(offsets[-1]) + np.repeat(bags.offsets[texts] - offsets[:-1], sizes)
    return Bags(bags.rows[tokens], bags.shapes[tokens], bags.damping[tokens], offsets)


@dataclass
class AveragingNetwork:
    """Word features -> a vector and a weight for each word -> their mean -> a hidden layer -> the tasks."""

    word_hidden: int = 256
    width: int = 20
    hidden: int = 48
    rate: float = 8e-3
    decay: float = 0.3
    feature_dropout: float = 0.2
    seed: int = 0

    def fit(
        self, features: np.ndarray, bags: Bags, targets: np.ndarray, weights: np.ndarray, order: np.ndarray
    ) -> "AveragingNetwork":
        """`features` has a row for each lexicon row. `order` lists the texts as they are to be met."""
        self._random = np.random.default_rng(self.seed)
        self.arrays = self._initial(features.shape[1])
        kept = self._random.random((8192, features.shape[1]), np.float32) >= self.feature_dropout
        self._masks = kept / np.float32(1 - self.feature_dropout)
        moments = {name: (np.zeros_like(array), np.zeros_like(array)) for name, array in self.arrays.items()}
        batches = np.array_split(order, len(order) // BATCH)
        for step, texts in enumerate(batches, start=1):
            gradients = self._gradients(features, select(bags, texts), targets[texts], weights[texts])
            rate = self.rate * min(step / 50, 1 - step / (len(batches) + 1))
            for name, array in self.arrays.items():
                mean, square = moments[name]
                mean += 0.1 * (gradients[name] - mean)
                square += 0.01 * (gradients[name] ** 2 + 1e-14 - square)
                array *= 1 - rate * (self.decay if name == "word_hidden" else 0.02)
                array -= rate * (1 - 0.99**step) ** 0.5 * mean / np.sqrt(square)
        return self

    def _initial(self, inputs: int) -> Arrays:
        layers = {
            "word_hidden": (inputs, self.word_hidden),
            "word_output": (self.word_hidden, 1 + self.width),
            "hidden": (self.width, self.hidden),
            "output": (self.width + self.hidden, len(TASKS)),
        }
        arrays = {"shapes": np.zeros((SHAPES, self.width)), "shape_weights": np.zeros(SHAPES)}
        for name, (before, after) in layers.items():
            arrays[name] = self._random.normal(size=(before, after)) * 0.5 / before**0.5
            arrays[f"{name}_bias"] = np.zeros(after)
        return {name: array.astype(np.float32) for name, array in arrays.items()}

    def _layer(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.arrays[name] + self.arrays[f"{name}_bias"]

    def _words(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The hidden layer, the weight and the vector of each word."""
        hidden = np.maximum(self._layer("word_hidden", features), 0)
        output = self._layer("word_output", hidden)
        return hidden, expit(output[:, 0]), np.ascontiguousarray(output[:, 1:])

    def _gradients(
        self, features: np.ndarray, bags: Bags, targets: np.ndarray, weights: np.ndarray
    ) -> Arrays:
        """Of the weighted squared error."""
        arrays, gradients, count = self.arrays, {}, len(targets)

        def back(name: str, inputs: np.ndarray, error: np.ndarray) -> None:
            gradients[name], gradients[f"{name}_bias"] = inputs.T @ error, error.sum(axis=0)

        rows, word = np.unique(bags.rows, return_inverse=True)
        inputs = features[rows]
        inputs *= self._masks.take(self._random.integers(len(self._masks), size=len(rows)), axis=0)
        word_hidden, word_weights, vectors = self._words(inputs)

        owner = ragged.owners(bags.offsets)
        shares = word_weights[word] * np.exp(arrays["shape_weights"])[bags.shapes] * bags.damping
        shares /= np.add.reduceat(shares, bags.offsets[:-1])[owner]
        by_word = csr_array((shares, word, bags.offsets), (count, len(rows)))
        even = (1 / np.diff(bags.offsets)).astype(np.float32)[owner]
        by_shape = csr_array((even, bags.shapes, bags.offsets), (count, SHAPES))
        meaning = by_word @ vectors
        pooled = meaning + by_shape @ arrays["shapes"]
        last = np.hstack([pooled, np.maximum(self._layer("hidden", pooled), 0)])
        predicted = self._layer("output", last)
        level = expit(predicted[:, :JUDGED])
        predicted[:, :JUDGED] = 1 + 4 * level

        error = (predicted - targets) * weights / count
        error[:, :JUDGED] *= 4 * level * (1 - level)
        back("output", last, error)
        error = error @ arrays["output"].T
        hidden_error = error[:, self.width :] * (last[:, self.width :] > 0)
        back("hidden", pooled, hidden_error)
        error = error[:, : self.width] + hidden_error @ arrays["hidden"].T
        gradients["shapes"] = by_shape.T @ error
        # A token's weight should fall as far as its vector pulls the mean the wrong way.
        pull = shares * ((error @ vectors.T)[owner, word] - (error * meaning).sum(axis=1)[owner])
        gradients["shape_weights"] = np.bincount(bags.shapes, pull, SHAPES)
        error = np.column_stack([np.bincount(word, pull) * (1 - word_weights), by_word.T @ error]).astype("f")
        back("word_output", word_hidden, error)
        back("word_hidden", inputs, error @ arrays["word_output"].T * (word_hidden > 0))
        return gradients

    def compiled(self, features: np.ndarray) -> Arrays:
        """The arrays that `Encoder` takes, with a byte for each number of each lexicon row."""
        _, weights, vectors = self._words(features)
        steps = vectors.std(axis=0) / STEPS_PER_SPREAD
        centre = vectors.mean(axis=0)
        table = np.rint((vectors - centre) / steps).clip(-127, 127).astype(np.int8)
        return {name: array for name, array in self.arrays.items() if not name.startswith("word")} | {
            "vectors": table,
            "steps": steps,
            "weights": np.rint(weights * 255).clip(1).astype(np.uint8),
            "shapes": self.arrays["shapes"] + centre,
            "shape_weights": np.exp(self.arrays["shape_weights"]),
        }
