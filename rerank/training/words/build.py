"""Put the lexicon together and write it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from rerank.signals.model_file import write_model
from rerank.training.words.endings import ending_rows
from rerank.training.words.material import Material
from rerank.training.words.model import predict
from rerank.training.words.ratings import own_ratings, published_ratings, with_own
from rerank.training.words.validation import Accuracy, cross_validate

# Each column's step, in hundredths. Finer steps would store only noise.
STEPS = {
    "concreteness": 2,
    "perceivability": 4,
    "imageability": 4,
    "age": 10,
    "prevalence": 2,
    "noun": 5,
    "verb": 5,
    "adjective": 5,
    "name": 5,
    "frequency": 10,
    "spoken_frequency": 10,
    "syllables": 100,
    "stop": 100,
    "listed": 100,
}
FEWEST_TO_VALIDATE = 20


@dataclass(frozen=True)
class LexiconSummary:
    words: int
    expressions: int
    endings: int
    validation: Accuracy | None
    """On the user's own ratings, if there are enough."""


def build_lexicon(
    path: Path,
    ratings: Mapping[str, float] | None = None,
    *,
    validate: bool = True,
    report: Callable[[str], None] = lambda step: None,
) -> LexiconSummary:
    """Train the word model on the norms and write its predictions to `path`.

    `ratings` adds a user's own concreteness, from 1 to 5, for words and expressions of up to four words.
    `report` is told each step as it starts.
    """
    own, published = own_ratings(ratings or {}), published_ratings()
    material = Material.gather(published.index, own.index, report)
    table = with_own(published, own)
    report("fitting the word model")
    rows = lexicon_rows(material, predict(material, table))
    write_model(path, lexicon_arrays(rows))

    validation = None
    held = own[own.index.isin(rows.index)]
    if validate and len(held) >= FEWEST_TO_VALIDATE:
        report("cross-validating on your ratings")
        validation = cross_validate(material, table, held)
    words, expressions = len(material.words), len(material.expression_forms)
    return LexiconSummary(words, expressions, len(rows) - words - expressions, validation)


def lexicon_rows(material: Material, predicted: pd.DataFrame) -> pd.DataFrame:
    """Words, then expressions, then endings."""
    words = material.words.join(predicted)
    expressions = predicted.loc[list(material.expression_forms)]
    return pd.concat([words, expressions, ending_rows(words)]).fillna(0)


def lexicon_arrays(rows: pd.DataFrame) -> dict[str, np.ndarray]:
    """The entries as lines of ASCII, and each column in hundredths."""
    arrays = {"words": np.frombuffer("\n".join(rows.index).encode("ascii"), np.uint8)}
    for column, step in STEPS.items():
        arrays[column] = ((rows[column] * 100 / step).round() * step).to_numpy(np.int16)
    return arrays
