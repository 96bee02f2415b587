"""The classic readability formulas, for each text of a batch."""

import numpy as np

from rerank.signals.words import Words
from rerank.text import ragged
from rerank.text.tokens import Gap

_ENDS_A_SENTENCE = Gap.PERIOD | Gap.EXCLAMATION | Gap.LINE


def formulas(words: Words, *, ellipses_end_sentences: bool = True) -> dict[str, np.ndarray]:
    """Fog (Gunning 1952), Flesch (1948) and Flesch-Kincaid (Kincaid et al. 1975), with their ingredients."""
    tokens, sentences = words.tokens, words.tokens.sentences
    if not ellipses_end_sentences:
        is_last = np.zeros(len(tokens), bool)
        is_last[sentences[1:] - 1] = True
        sentences = tokens.groups(is_last & (tokens.after & _ENDS_A_SENTENCE > 0))
    sentence_length = ragged.ratio(words.counts, np.diff(tokens.per_text(sentences)))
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
