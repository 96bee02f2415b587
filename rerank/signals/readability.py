"""Snippet readability: the 13 features of Kanungo and Orr (2009), in boosted trees."""

import html
import re
from collections.abc import Sequence

import numpy as np

from rerank.signals.formulas import formulas
from rerank.signals.matching import QueryTerms
from rerank.signals.model_file import Trees
from rerank.signals.models import Models
from rerank.signals.words import Words
from rerank.text import ragged
from rerank.text.tokens import Gap, between

_HIGHLIGHT = re.compile(r"</?(?:b|em|i|strong|mark|span)(?:\s[^<>]{0,200})?>", re.IGNORECASE)


def read_snippets(queries: Sequence[str], texts: Sequence[str], models: Models) -> tuple[Words, np.ndarray]:
    """Snippets as engines give them, and which of their tokens are words of their own query."""
    words = Words.of([html.unescape(_HIGHLIGHT.sub("", text)) for text in texts], models.lexicon)
    distinct = {query: number for number, query in enumerate(dict.fromkeys(queries))}
    query_of_text = np.array([distinct[query] for query in queries], np.int64)
    return words, QueryTerms(list(distinct), models.lexicon).match(words, query_of_text) >= 0


def paper_features(words: Words, is_hit: np.ndarray) -> dict[str, np.ndarray]:
    tokens = words.tokens
    classic = formulas(words)
    size = np.diff(tokens.offsets)
    last = tokens.offsets[1:] - 1
    ellipsis_after = tokens.after & Gap.ELLIPSIS > 0
    ends_cut = np.append(ellipsis_after, False)[last] & (size > 0)

    mark_offsets = np.searchsorted(tokens.marks, tokens.bounds)
    token_characters = ragged.sums(tokens.ends - tokens.starts, tokens.offsets)
    punctuation = ragged.counts(~np.isin(tokens.mark_gaps, (0, Gap.LINE, Gap.ELLIPSIS)), mark_offsets)
    capitals = ragged.counts(between(tokens.characters, "A", "Z"), tokens.bounds)
    return {
        "FOG": classic["fog"],
        "FLESCH": classic["flesch"],
        "FLESCH_KINCAID": classic["flesch_kincaid"],
        "CPWRD": ragged.ratio(token_characters, size),
        "SYLPWRD": classic["syllables_per_word"],
        "PCMPLXWRDS": classic["complex_percent"],
        "NSNIP": ragged.counts(ellipsis_after, tokens.offsets) + 1 - ends_cut,
        "BELLIP": tokens.leading & Gap.ELLIPSIS > 0,
        "ELLIP": ends_cut,
        "CAPFRAC": ragged.ratio(capitals, token_characters),
        "PUNCFRAC": ragged.ratio(punctuation, token_characters + punctuation),
        "STOPFRAC": ragged.ratio(ragged.sums(words["stop"], tokens.offsets), size),
        "HITFRAC": ragged.ratio(ragged.counts(is_hit, tokens.offsets), size),
    }


def _model(arrays: dict[str, np.ndarray]) -> Trees:
    return Trees(arrays["trees"])


def readability(words: Words, is_hit: np.ndarray, models: Models) -> np.ndarray:
    scores = models.load("readability", _model).predict(paper_features(words, is_hit))
    return np.where(words.scorable, scores.clip(1, 5), np.nan)
