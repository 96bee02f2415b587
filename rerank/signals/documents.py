"""Document signals: the two scores of Tanaka et al. (2013), and the learned ones. See docs/documents.md."""

from typing import Self

import numpy as np

from rerank.errors import RerankError
from rerank.signals.encoder import Encoder, exact_product
from rerank.signals.models import Models
from rerank.signals.trees import Trees
from rerank.signals.words import Words
from rerank.text import ragged

LEARNED = ("concreteness", "comprehensibility")
PAPER = ("concreteness_avg", "concreteness_max")
ENCODER = "document_encoder"
DOCUMENT_MODELS = ("lexicon", ENCODER, *LEARNED)
"""The model files that document signals depend on."""

WINDOW = 120


def document_signals(words: Words, models: Models) -> dict[str, np.ndarray]:
    """Each signal for each text, NaN where there is nothing to score."""
    signals = span_signals(words, models, words.tokens.offsets)
    return {name: np.where(words.scorable, values, np.nan) for name, values in signals.items()}


def span_signals(words: Words, models: Models, spans: np.ndarray) -> dict[str, np.ndarray]:
    """Each signal for runs of whole paragraphs, given as token offsets."""
    encoder = models.load(ENCODER, Encoder)
    windows, paper = Windows(words, encoder, spans), noun_scores(words, spans)
    signals = {}
    for name in LEARNED:
        model = models.load(name, DocumentModel.or_paper)
        if isinstance(model, str):
            signals[name] = paper[model]
        elif np.array_equal(model.encoder_mark, encoder.mark):
            signals[name] = windows.mean(model.predict(windows.features))
        else:
            raise RerankError(f"{models.path(name)} was made for another {ENCODER}: run `rerank train` again")
    return signals | paper


class Windows:
    """The passage-sized parts of some spans of text, with the features of each part."""

    def __init__(self, words: Words, encoder: Encoder, spans: np.ndarray) -> None:
        offsets = windows_of(words)
        self.features = encoder.features(words, offsets)
        self._sizes = np.diff(offsets) - ragged.counts(~words.tokens.is_word, offsets)
        self._per_span = offsets.searchsorted(spans)

    def mean(self, values: np.ndarray) -> np.ndarray:
        """For each span, the mean over its windows, weighted by their words."""
        return ragged.ratio(
            ragged.sums(values * self._sizes, self._per_span), ragged.sums(self._sizes, self._per_span)
        )


class DocumentModel:
    """Boosted trees that start from a smooth first guess, so that a few of them are enough."""

    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        self.encoder_mark = arrays["encoder"]
        self._line, self._trees = arrays["line"], Trees(arrays["trees"])

    @classmethod
    def or_paper(cls, arrays: dict[str, np.ndarray]) -> Self | str:
        """A file may instead name one of the paper's scores, which then stands in for the model."""
        return name if (name := str(arrays.get("paper"))) in PAPER else cls(arrays)

    def predict(self, features: dict[str, np.ndarray]) -> np.ndarray:
        guess = first_guess(features, self._line)
        return (guess + self._trees.predict(features | {"guess": guess})).clip(1, 5)


def first_guess(features: dict[str, np.ndarray], line: np.ndarray) -> np.ndarray:
    """A weighted sum of the features, bent onto the scale of 1 to 5. `line` ends with its constant."""
    return 3 + 2 * np.tanh((exact_product(np.array(list(features.values())).T, line[:-1]) + line[-1]) / 2)


def noun_scores(words: Words, spans: np.ndarray | None = None) -> dict[str, np.ndarray]:
    """Equations 1 and 2: the mean over a document's nouns, and over those of its most concrete paragraph."""
    tokens, lexicon = words.tokens, words.lexicon
    nouns = np.flatnonzero(words["noun"] >= 0.5)
    per_paragraph = nouns.searchsorted(tokens.paragraphs)
    totals = ragged.sums(lexicon["concreteness"].take(words.units[nouns]), per_paragraph)
    sizes = np.diff(per_paragraph)
    per_text = tokens.paragraphs.searchsorted(tokens.offsets if spans is None else spans)
    return {
        "concreteness_avg": ragged.ratio(ragged.sums(totals, per_text), ragged.sums(sizes, per_text)),
        "concreteness_max": ragged.reduce(np.fmax, ragged.ratio(totals, sizes), per_text, np.nan),
    }


def windows_of(words: Words) -> np.ndarray:
    """Token offsets that cut each paragraph into equal parts of at most WINDOW tokens."""
    paragraphs = words.tokens.paragraphs
    sizes = np.diff(paragraphs)
    parts = -(-sizes // WINDOW)
    owner, part = ragged.ranges(np.zeros_like(parts), parts)
    return np.append(paragraphs[owner] + sizes[owner] * part // parts[owner], paragraphs[-1])
