"""How a batch of snippets lies on the page: its fragments, its cuts, and the shape of each token."""

import numpy as np

from rerank.signals.readability.grammar import Kind, among, kinds_of
from rerank.signals.words import Words
from rerank.text import ragged
from rerank.text.tokens import Gap


class Join:
    """What the reader sees between two tokens. From STOP on, a join ends a clause.

    SHORT_STOP is the full stop of an abbreviation. EDGE is a snippet's start, or its end where no mark closes it.
    """

    SPACE, TOUCH, QUOTE, COMMA, BRACKET, DASH, COLON, SYMBOL, SHORT_STOP, GARBAGE = range(10)
    STOP, EXCLAMATION, BAR, EDGE, STOP_AND_ELLIPSIS, COMMA_AND_ELLIPSIS, ELLIPSIS = range(10, 17)


def _join_of_gap() -> np.ndarray:
    """Later lines win. A line break is a space, as on a results page."""
    gaps = np.arange(2 * Gap.ELLIPSIS)
    joins = np.zeros(len(gaps), np.uint8)
    for bits, join in {
        Gap.QUOTE: Join.QUOTE,
        Gap.BRACKET: Join.BRACKET,
        Gap.DASH: Join.DASH,
        Gap.SYMBOL: Join.SYMBOL,
        Gap.PERIOD: Join.STOP,
        Gap.COLON: Join.COLON,
        Gap.COMMA: Join.COMMA,
        Gap.EXCLAMATION: Join.EXCLAMATION,
        Gap.GARBAGE: Join.GARBAGE,
        Gap.BAR: Join.BAR,
        Gap.ELLIPSIS: Join.ELLIPSIS,
        Gap.ELLIPSIS | Gap.COMMA: Join.COMMA_AND_ELLIPSIS,
        Gap.ELLIPSIS | Gap.PERIOD: Join.STOP_AND_ELLIPSIS,
        Gap.ELLIPSIS | Gap.EXCLAMATION: Join.STOP_AND_ELLIPSIS,
    }.items():
        joins[gaps & bits == bits] = join
    return joins


_JOIN_OF_GAP = _join_of_gap()
_IS_VERB = among(Kind.AUXILIARY, Kind.VERB, Kind.VERB_S, Kind.PAST)


class Layout:
    """Arrays by token, and token offsets of the fragments (between ellipses) and the clauses (between stops)."""

    def __init__(self, words: Words, is_hit: np.ndarray) -> None:
        self.words, self.is_hit = words, is_hit
        self.tokens = tokens = words.tokens
        self.sizes = tokens.sizes
        filled = self.sizes > 0
        self.firsts, self.lasts = tokens.offsets[:-1][filled], tokens.offsets[1:][filled] - 1
        self.kinds = kinds_of(words)
        self.is_function_word = self.kinds <= Kind.FUNCTION
        self.cases = tokens.capitalised.view(np.uint8) + tokens.all_capitals
        """0 for lower case, 1 for a capital, 2 for all capitals."""

        self.after = self._joins()
        self.before = ragged.previous(self.after)
        self.before[self.firsts] = np.where(tokens.leading[filled] & Gap.ELLIPSIS, Join.ELLIPSIS, Join.EDGE)
        self.fragments = tokens.groups(self.after >= Join.STOP_AND_ELLIPSIS)
        self.clauses = tokens.groups(self.after >= Join.STOP)

        starts = self.clauses[:-1]
        self.clause_sizes = self.clauses[1:] - starts
        self.clause_has_verb = ragged.counts(_IS_VERB.take(self.kinds) & (self.cases == 0), self.clauses) > 0
        self.clause_opens = self.cases[starts] > 0
        self.clause_ends = self.after[self.clauses[1:] - 1]

    def _joins(self) -> np.ndarray:
        tokens = self.tokens
        joins = _JOIN_OF_GAP.take(tokens.after)
        stops = joins == Join.STOP
        stops[tokens.sentences[1:] - 1] = False
        joins[stops] = Join.SHORT_STOP
        dashes = (tokens.after == Gap.DASH).nonzero()[0]
        joins[dashes[tokens.lower[tokens.ends[dashes] + 1] > 0]] = Join.TOUCH
        joins[self.lasts[joins[self.lasts] < Join.STOP]] = Join.EDGE
        return joins

    def count(self, positions: np.ndarray) -> np.ndarray:
        """How many of some tokens, given in order, each snippet has."""
        return ragged.sizes(positions.searchsorted(self.tokens.offsets))

    def share(self, mask: np.ndarray) -> np.ndarray:
        """The share of each snippet's tokens that are true."""
        return ragged.counts(mask, self.tokens.offsets) / np.maximum(self.sizes, 1)
