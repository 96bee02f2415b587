"""Why a text scored as it did: the scores of its paragraphs and words."""

import math
from dataclasses import dataclass

import numpy as np

from rerank.signals.documents import span_signals
from rerank.signals.models import Models
from rerank.signals.words import Words
from rerank.text.fold import original_offsets
from rerank.text.tokens import Tokens


@dataclass(frozen=True)
class Paragraph:
    start: int
    end: int
    concreteness: float | None
    comprehensibility: float | None


@dataclass(frozen=True)
class Word:
    """A word, or a whole expression such as `red tape`, with its concreteness in the lexicon."""

    start: int
    end: int
    concreteness: float | None


@dataclass(frozen=True)
class Explanation:
    """`text[part.start : part.end]` is a part as it was written. None means nothing to score."""

    paragraphs: list[Paragraph]
    words: list[Word]

    @property
    def most_concrete(self) -> int | None:
        """The index of the most concrete paragraph."""
        scores = {i: each.concreteness for i, each in enumerate(self.paragraphs) if each.concreteness}
        return max(scores, key=scores.__getitem__, default=None)


def explain(text: str, models: Models) -> Explanation:
    words = Words.of([text], models.lexicon)
    if not len(words.tokens):
        return Explanation([], [])
    return Explanation(_paragraphs(text, words, models), _words(text, words))


def _paragraphs(text: str, words: Words, models: Models) -> list[Paragraph]:
    tokens = words.tokens
    signals = span_signals(words, models, tokens.paragraphs)
    spans = _paragraph_spans(tokens)
    scorable = Words(Tokens([tokens.buffer[start:end] for start, end in spans]), words.lexicon).scorable
    concreteness, comprehensibility = (
        _or_none(np.where(scorable, signals[name], np.nan)) for name in ("concreteness", "comprehensibility")
    )
    return list(
        map(Paragraph, *_in_original(text, tokens, np.array(spans).T), concreteness, comprehensibility)
    )


def _paragraph_spans(tokens: Tokens) -> list[tuple[int, int]]:
    """From a paragraph's first line to its last, so that opening and closing marks belong to it."""
    buffer, spans = tokens.buffer[: tokens.bounds[-1]], []
    firsts, lasts = tokens.starts[tokens.paragraphs[:-1]], tokens.ends[tokens.paragraphs[1:] - 1]
    for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
        line_end = buffer.find(b"\n", last)
        opening = buffer[buffer.rfind(b"\n", 0, first) + 1 : first].lstrip()
        closing = buffer[last : line_end if line_end >= 0 else None].rstrip()
        spans.append((first - len(opening), last + len(closing)))
    return spans


def _words(text: str, words: Words) -> list[Word]:
    tokens, units = words.tokens, words.units
    groups = tokens.groups(_ends_a_unit(words))
    firsts, lasts = groups[:-1], groups[1:] - 1
    scores = np.where(units == words.lexicon.blank, np.nan, words.lexicon["concreteness"].take(units))
    spans = np.array([tokens.starts[firsts], tokens.ends[lasts]])
    return list(map(Word, *_in_original(text, tokens, spans), _or_none(scores[firsts])))


def _ends_a_unit(words: Words) -> np.ndarray:
    """An expression ends at its own last word, also where the same one follows it."""
    units, ends = words.units, np.ones(len(words.units), bool)
    inside = np.flatnonzero((units[:-1] == units[1:]) & (units[:-1] != words.rows[:-1]))
    length = 0
    for token in inside.tolist():
        length = 1 if token == 0 or ends[token - 1] else length + 1
        ends[token] = length > words.lexicon.entries[units[token]].count(" ")
    return ends


def _in_original(text: str, tokens: Tokens, places: np.ndarray) -> list[list[int]]:
    return original_offsets(text, places - tokens.bounds[0]).tolist()


def _or_none(scores: np.ndarray) -> list[float | None]:
    return [None if math.isnan(score) else score for score in scores.tolist()]
