"""Hashed n-grams of words, word shapes and punctuation, and hashed outlines of clauses."""

import hashlib
from itertools import count

import numpy as np

from rerank.signals.readability.grammar import Kind
from rerank.signals.readability.layout import Join, Layout
from rerank.text import ragged

SLOTS = 1 << 18
CLAUSE_VALUE = 0.4
"""What a clause's outline counts for each of its tokens, beside an n-gram."""

_SHIFT = np.uint32(32 - 18)
_SIZE_CLASSES = np.array([2, 3, 4, 7, 11, 16, 26])
_FACTORS = np.frombuffer(hashlib.shake_128(b"n-grams").digest(400), "<u4") | 1


def ngram_scores(layout: Layout, weights: np.ndarray) -> np.ndarray:
    """The sum of each snippet's weights, which are whole numbers, so that no order of adding changes it."""
    by_token = weights.take(token_slots(layout)).sum(axis=0, dtype=np.int32)
    by_clause = weights.take(clause_slots(layout)).sum(axis=0, dtype=np.int32) * layout.clause_sizes
    tokens = layout.tokens
    totals = ragged.sums(by_token, tokens.offsets)
    return (totals + CLAUSE_VALUE * ragged.sums(by_clause, tokens.per_text(layout.clauses))) * token_value(
        layout
    )


def token_value(layout: Layout) -> np.ndarray:
    """Between a sum and a mean up to a snippet's usual length, since faults add up; beyond it, a mean."""
    sizes = np.maximum(layout.sizes, 1)
    return np.sqrt(np.sqrt(np.minimum(sizes, 48) / 28)) * 28 / sizes


def token_slots(layout: Layout) -> np.ndarray:
    """A row for each pattern, with the slot of the n-gram that ends at each token."""
    is_function = layout.is_function_word
    word = (layout.tokens.keys >> np.uint64(32)).astype(np.uint32)
    shape = layout.kinds * np.uint8(3) + layout.cases + np.uint8(1)
    symbol = np.where(is_function, word + layout.cases, shape)
    look = (
        layout.cases + is_function * np.uint8(3) + (layout.kinds == Kind.NUMBER) * np.uint8(6) + np.uint8(1)
    )
    before, after, goes_on = layout.before, layout.after, layout.before < Join.EDGE

    def previous(values: np.ndarray) -> np.ndarray:
        return ragged.previous(values) * goes_on

    last_look = previous(look)
    return _slots(
        0,
        (word,),
        (word, layout.cases),
        (previous(word), word),
        (after,),
        (before, symbol),
        (symbol, after),
        (shape, after),
        (previous(symbol), before, symbol),
        (previous(shape), before, shape),
        (previous(last_look), previous(before), last_look, before, look, after),
        (layout.is_hit, before, after),
    )


def clause_slots(layout: Layout) -> np.ndarray:
    """A row for each pattern, with the slot of each clause."""
    sizes, has_verb = layout.clause_sizes, layout.clause_has_verb
    firsts = layout.clauses[:-1]
    size_class = _SIZE_CLASSES.searchsorted(sizes, side="right")
    capitals = ragged.counts(layout.tokens.capitalised, layout.clauses) * 4 // (sizes + 1)
    function_words = ragged.counts(layout.is_function_word, layout.clauses) * 6 // sizes
    return _slots(
        60,
        (size_class, has_verb),
        (layout.before[firsts], layout.cases[firsts], layout.clause_ends, has_verb),
        (capitals, function_words, has_verb),
    )


def _slots(first_factor: int, *patterns: tuple[np.ndarray, ...]) -> np.ndarray:
    """Multiply-shift hashing, with other factors for each pattern."""
    factors = (_FACTORS[place] for place in count(first_factor))
    slots = np.empty((len(patterns), len(patterns[0][0])), np.uint32)
    for row, fields in zip(slots, patterns, strict=True):
        row[:] = next(factors)
        for field in fields:
            row += np.multiply(field, next(factors), dtype=np.uint32, casting="unsafe")
    slots >>= _SHIFT
    return slots
