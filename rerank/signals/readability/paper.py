"""The 13 features of Kanungo and Orr (2009), section 3.1, under the paper's names."""

import numpy as np

from rerank.signals.formulas import formulas
from rerank.signals.words import Words
from rerank.text import ragged
from rerank.text.tokens import Gap, between


def paper_features(words: Words, is_hit: np.ndarray) -> dict[str, np.ndarray]:
    """Three features count the ellipses. The other ten see the text with its ellipses stripped."""
    classic = formulas(words, ellipses_end_sentences=False)
    return {
        "FOG": classic["fog"],
        "FLESCH": classic["flesch"],
        "FLESCH_KINCAID": classic["flesch_kincaid"],
        "SYLPWRD": classic["syllables_per_word"],
        "PCMPLXWRDS": classic["complex_percent"],
    } | surface_features(words, is_hit)


def surface_features(words: Words, is_hit: np.ndarray) -> dict[str, np.ndarray]:
    """The eight that need no syllables. Fractions of characters leave out white space."""
    tokens = words.tokens
    size = tokens.sizes
    ellipsis_after = tokens.after & Gap.ELLIPSIS > 0
    ends_cut = np.concatenate([ellipsis_after, [False]])[tokens.offsets[1:] - 1] & (size > 0)

    in_tokens = ragged.sums(tokens.ends - tokens.starts, tokens.offsets)
    is_punctuation = tokens.mark_gaps & ~np.uint16(Gap.LINE | Gap.ELLIPSIS) > 0
    punctuation = ragged.counts(is_punctuation, tokens.marks.searchsorted(tokens.bounds))
    capitals = ragged.counts(between(tokens.characters, "A", "Z"), tokens.bounds)
    return {
        "CPWRD": ragged.ratio(in_tokens, size),
        "NSNIP": ragged.counts(ellipsis_after, tokens.offsets) + 1 - ends_cut,
        "BELLIP": tokens.leading & Gap.ELLIPSIS > 0,
        "ELLIP": ends_cut,
        "CAPFRAC": ragged.ratio(capitals, in_tokens),
        "PUNCFRAC": ragged.ratio(punctuation, in_tokens + punctuation),
        "STOPFRAC": ragged.ratio(ragged.sums(words["stop"], tokens.offsets), size),
        "HITFRAC": ragged.ratio(ragged.counts(is_hit, tokens.offsets), size),
    }
