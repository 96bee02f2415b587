"""A small neural network that learns many ratings at once from rows that each have only some."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

BATCH = 256


@dataclass
class Network:
    """A perceptron with dropout, fitted by AdamW. scikit-learn's has no dropout and no missing targets."""

    hidden: tuple[int, ...] = (512, 256)
    epochs: int = 20
    input_dropout: float = 0.2
    dropout: float = 0.1
    rate: float = 2e-3
    decay: float = 0.6
    seed: int = 0

    def fit(self, features: np.ndarray, targets: np.ndarray, weights: np.ndarray | float = 1.0) -> "Network":
        """`targets` has a column for each task, and NaN where a row has no rating."""
        random = np.random.default_rng(self.seed)
        self.mean, self.spread = np.nanmean(targets, axis=0), np.nanstd(targets, axis=0) + 1e-6
        weights = (weights * ~np.isnan(targets)).astype(np.float32)
        targets = np.nan_to_num((targets - self.mean) / self.spread).astype(np.float32)
        self.centre = features.mean(axis=0)
        self.layers = [
            ((random.normal(size=(inputs, outputs)) * 0.5 / inputs**0.5).astype("f"), np.zeros(outputs, "f"))
            for inputs, outputs in pairwise([features.shape[1], *self.hidden, targets.shape[1]])
        ]
        parameters = [array for layer in self.layers for array in layer]
        moments = [(np.zeros_like(array), np.zeros_like(array)) for array in parameters]
        order = np.concatenate([random.permutation(len(features)) for _ in range(self.epochs)])
        steps = -(-len(order) // BATCH)
        for step, rows in enumerate(np.array_split(order, steps), start=1):
            gradients = self._gradients(features[rows], targets[rows], weights[rows], random)
            rate = self.rate * min(step / (0.1 * steps), (steps - step + 1) / (0.9 * steps))
            for array, gradient, (mean, square) in zip(parameters, gradients, moments, strict=True):
                mean *= 0.9
                mean += gradient
                square *= 0.99
                # The small constant keeps idle weights clear of denormal numbers, which are slow.
                square += gradient * gradient + 1e-16
                array *= 1 - rate * self.decay
                array -= rate * (1 - 0.99**step) ** 0.5 * mean / np.sqrt(square)
        return self

    def _gradients(
        self, features: np.ndarray, targets: np.ndarray, weights: np.ndarray, random: np.random.Generator
    ) -> list[np.ndarray]:
        """Of the weighted squared error, in the order of the layers' arrays."""
        signal, inputs = features - self.centre, []
        for depth, (matrix, bias) in enumerate(self.layers):
            dropout = self.dropout if depth else self.input_dropout
            gate = (random.random(signal.shape, np.float32) >= dropout) / np.float32(1 - dropout)
            if depth:
                gate *= signal > 0
            signal = signal * gate
            inputs.append((signal, gate))
            signal = signal @ matrix + bias
        error = (signal - targets) * weights / len(targets)
        gradients: list[np.ndarray] = []
        for depth, (signal, gate) in reversed(list(enumerate(inputs))):
            gradients = [signal.T @ error, error.sum(axis=0), *gradients]
            if depth:
                error = error @ self.layers[depth][0].T * gate
        return gradients

    def predict(self, features: np.ndarray) -> np.ndarray:
        blocks = []
        for block in np.array_split(features, len(features) // 8192 + 1):
            signal = block - self.centre
            for depth, (matrix, bias) in enumerate(self.layers):
                signal = (np.maximum(signal, 0) if depth else signal) @ matrix + bias
            blocks.append(signal)
        return np.vstack(blocks) * self.spread + self.mean
