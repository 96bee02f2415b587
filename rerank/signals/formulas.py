"""The classic readability formulas, for each text of a batch."""

import numpy as np

from rerank.signals.words import Words
from rerank.text import ragged


def formulas(words: Words) -> dict[str, np.ndarray]:
    """Fog (Gunning 1952), Flesch (1948) and Flesch-Kincaid (Kincaid et al. 1975), with their ingredients."""
    tokens = words.tokens
    sentence_length = ragged.ratio(words.counts, np.diff(tokens.per_text(tokens.sentences)))
    syllables = ragged.ratio(ragged.sums(words.syllables, tokens.offsets), words.counts)
    complex_percent = 100 * ragged.ratio(ragged.counts(words.syllables >= 3, tokens.offsets), words.counts)
    return {
        "words_per_sentence": sentence_length,
        "syllables_per_word": syllables,
        "complex_percent": complex_percent,
        "fog": 0.4 * (sentence_length + complex_percent),
        "flesch": 206.835 - 1.015 * sentence_length - 84.6 * syllables,
        "flesch_kincaid": 0.39 * sentence_length + 11.8 * syllables - 15.59,
    }
