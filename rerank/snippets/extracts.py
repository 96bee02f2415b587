"""Extracts: runs of tokens that fit a snippet, and the one per text that covers the query best."""

import math
from dataclasses import dataclass

import numpy as np

from rerank.signals.matching import QueryTerms
from rerank.signals.models import Models
from rerank.signals.readability import readability
from rerank.signals.words import Words
from rerank.text import ragged
from rerank.text.tokens import Tokens

BUDGET = 200
"""The most characters in a snippet, ellipses included."""

_ROOM_FOR_MARKS = 11  # Two ellipses with their spaces, and closing punctuation.
_LEAD_IN = 5  # Tokens of context before a query word that stands late in a long sentence.
_CLOSES = np.isin(np.arange(256), list(b".!?\"')]%"))


@dataclass(frozen=True)
class Extracts:
    """Extract i is the tokens from `firsts[i]` up to `stops[i]`, which are at least one, in one text."""

    tokens: Tokens
    firsts: np.ndarray
    stops: np.ndarray

    def spans(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each starts and ends in `tokens.characters`, with its closing punctuation."""
        starts = self.tokens.starts[self.firsts]
        ends = with_closing_marks(self.tokens, self.tokens.ends[self.stops - 1])
        return starts, np.minimum(ends, starts + BUDGET - 8)

    def cuts(self) -> tuple[np.ndarray, np.ndarray]:
        """Whether each starts, and whether it ends, inside a sentence."""
        sentences = self.tokens.sentences
        return tuple(sentences[sentences.searchsorted(edge)] != edge for edge in (self.firsts, self.stops))

    def readability(self, is_hit: np.ndarray, models: Models) -> np.ndarray:
        """The score of each as a snippet, with an ellipsis at each cut."""
        buffer = self.tokens.buffer
        pieces = zip(*(column.tolist() for column in (*self.spans(), *self.cuts())), strict=True)
        texts = [
            b"... " * opened + buffer[start:end] + b" ..." * closed for start, end, opened, closed in pieces
        ]
        words = Words(Tokens(texts), models.lexicon)
        _, originals = ragged.ranges(self.firsts, self.firsts + words.tokens.sizes)
        return readability(words, is_hit[originals], models)


def coverage(firsts: np.ndarray, stops: np.ndarray, matches: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The total weight of the distinct query terms in each run of tokens, or in each row of runs."""
    hits = (matches >= 0).nonzero()[0]
    run, hit = ragged.ranges(hits.searchsorted(firsts.ravel()), hits.searchsorted(stops.ravel()))
    row, term = ragged.distinct_pairs(run // math.prod(firsts.shape[1:]), matches[hits[hit]])
    # Rounded, so that the order of a sum never breaks a tie.
    return np.bincount(row, weights[term], len(firsts)).round(4)


def with_closing_marks(tokens: Tokens, ends: np.ndarray) -> np.ndarray:
    """Move the ends of tokens past the punctuation that belongs to them."""
    for _ in range(3):
        ends = ends + _CLOSES[tokens.characters[ends]]
    return ends


def covering_extracts(tokens: Tokens, matches: np.ndarray, weights: np.ndarray) -> Extracts:
    """For each text that has tokens, the earliest extract with the best coverage of the query.

    It starts at a sentence and takes whole ones, unless a query word is too far into its sentence.
    """
    room, sentences = BUDGET - _ROOM_FOR_MARKS, tokens.sentences
    is_anchor = matches >= 0
    is_anchor[tokens.offsets[:-1][tokens.sizes > 0]] = True
    anchors = is_anchor.nonzero()[0]
    text = tokens.offsets.searchsorted(anchors, side="right") - 1

    firsts = sentences[sentences.searchsorted(anchors, side="right") - 1]
    for nearer in (np.maximum(firsts, anchors - _LEAD_IN), anchors):
        firsts = np.where(tokens.ends[anchors] - tokens.starts[firsts] > room, nearer, firsts)
    fitting = tokens.ends.searchsorted(tokens.starts[firsts] + room, side="right")
    fitting = fitting.clip(anchors + 1, tokens.offsets[text + 1])
    whole = sentences[sentences.searchsorted(fitting, side="right") - 1]
    # A heading alone says too little, even if the sentence after it must be cut.
    enough = (whole == fitting) | (
        (whole > anchors) & (tokens.ends[whole - 1] - tokens.starts[firsts] > room // 3)
    )
    stops = np.where(enough, whole, fitting)

    best = ragged.first_best(coverage(firsts, stops, matches, weights), anchors.searchsorted(tokens.offsets))
    best = best[best >= 0]
    return Extracts(tokens, firsts[best], stops[best])


def extract_readability(words: Words, terms: QueryTerms, matches: np.ndarray, models: Models) -> np.ndarray:
    """The signal that ranks each text: the readability of its one covering extract."""
    scores = np.full(len(words.counts), np.nan)
    extracts = covering_extracts(words.tokens, matches, terms.weights)
    scores[words.tokens.sizes > 0] = extracts.readability(matches >= 0, models)
    return np.where(words.scorable, scores, np.nan)
