"""Lists the ways to quote each text within a budget, and keeps the most promising for the model to score."""

from typing import NamedTuple

import numpy as np

from rerank.snippets.extracts import coverage
from rerank.snippets.places import AWKWARD, MARK, PHRASE, SENTENCE, WORD, Places
from rerank.text import ragged

_SINGLES, _HALVES, _PAIRS = 14, 24, 6
_FULL_BUDGET = 0.8  # Points for using the whole budget: the model alone prefers short sentences.
# Rough guesses, in points of readability, at what a place costs.
_OPENING_COST = np.array([1.1, 0.9, 0.8, 0])
_CLOSING_COST = np.array([1.1, 0.9, 0.6, 0])
# The model's labels mind that a sentence is cut more than where, so a bad place also costs this much.
_BAD_PLACE = np.array([0.5, 0.2, 0, 0])


class Quotes(NamedTuple):
    """Arrays by quote, in the order of the texts."""

    text: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    """Two columns: the first and the last token of each piece. A quote of one piece has it in both."""
    worth: np.ndarray
    """Points for the query terms that it holds, and for its length, less those for bad places."""


class _Pieces(NamedTuple):
    text: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    covered: np.ndarray
    costs: np.ndarray
    badness: np.ndarray


def shortlist(places: Places, worths: np.ndarray, budget: int) -> Quotes:
    """Quotes of one piece, and of two where that holds more of the query. `worths` are the terms' points."""
    firsts, lasts = _spans(places, budget)
    text = places.tokens.text[firsts]
    sizes = np.minimum(places.marked_ends[lasts] - places.marked_starts[firsts], budget)
    covered = coverage(firsts, lasts + 1, places.matches, worths)
    filling = _FULL_BUDGET * sizes / budget
    costs = _costs(places, firsts, lasts)
    badness = _BAD_PLACE[places.opening[firsts]] + _BAD_PLACE[places.closing[lasts]]
    order, ranks = np.lexsort((costs - covered - filling, text)), ragged.ranks(text)
    singles, best = order[ranks < _SINGLES], order[ranks == 0]

    # A text needs no pairs if its best piece reads well and holds all the query terms that the text does.
    offsets = places.tokens.offsets
    present = coverage(offsets[:-1], offsets[1:], places.matches, worths)
    is_served = np.zeros(len(present), bool)
    is_served[text[best]] = (covered[best] > present[text[best]] - 0.01) & (costs[best] < 0.5)
    halves = _varied(order[(~is_served[text] & (sizes < 0.7 * budget) & (covered > 0))[order]], text, covered)
    pieces = _Pieces(text, firsts, lasts, covered, costs, badness)
    pairs, pair_worth = _pairs(places, pieces, halves, worths, budget)

    quotes = np.concatenate([np.array([singles, singles]).T, pairs])
    worth = np.concatenate([(covered + filling - badness)[singles], pair_worth])
    by_text = text[quotes[:, 0]].argsort(kind="stable")
    quotes = quotes[by_text]
    return Quotes(text[quotes[:, 0]], firsts[quotes], lasts[quotes], worth[by_text])


def _spans(places: Places, budget: int) -> tuple[np.ndarray, np.ndarray]:
    """From each likely start, a few likely ends. A token longer than the budget is a piece on its own."""
    tokens, is_hit = places.tokens, places.matches >= 0
    firsts = ((places.opening > AWKWARD) | is_hit).nonzero()[0]
    text = tokens.text[firsts]
    ends = np.maximum.accumulate(places.marked_ends)
    fitting = ends.searchsorted(places.marked_starts[firsts] + budget, "right")
    reach = np.maximum(np.minimum(fitting, tokens.offsets[text + 1]) - 1, firsts)
    hits = is_hit.nonzero()[0]
    near = hits.searchsorted(firsts) < hits.searchsorted(reach, "right")
    near |= (ragged.counts(is_hit, tokens.offsets) == 0)[text]
    firsts, reach = firsts[near], reach[near]

    # For each level, the latest token so far after which a piece may end.
    sentence, phrase, word = np.maximum.accumulate(
        np.where(places.closing >= [[SENTENCE], [PHRASE], [WORD]], np.arange(len(tokens)), -1), axis=1
    )
    whole, half = sentence[reach], (firsts + reach) // 2
    shorter = sentence[np.maximum(whole - 1, 0)]
    lasts = np.array([whole, shorter, sentence[half], phrase[reach], phrase[half], word[reach], reach])
    return ragged.distinct_pairs(firsts, np.where(lasts >= firsts, lasts, reach))


def _costs(places: Places, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
    """A quick guess at the readability that each piece loses, by bad cuts and by not being prose."""
    function_words, lines = map(ragged.offsets_of, (places.is_function_word, places.ends_a_line))
    share = (function_words[lasts + 1] - function_words[firsts]) / (lasts - firsts + 3)
    not_prose = 5 * np.maximum(0.3 - share, 0) + 0.5 * np.minimum(lines[lasts + 1] - lines[firsts], 3)
    return _OPENING_COST[places.opening[firsts]] + _CLOSING_COST[places.closing[lasts]] + not_prose


def _varied(order: np.ndarray, text: np.ndarray, covered: np.ndarray) -> np.ndarray:
    """Each text's first few pieces in `order` for each amount of coverage, so that rare terms are among them."""
    grouped = np.lexsort((covered[order], text[order]))
    kept = order[np.sort(grouped[ragged.ranks(text[order], covered[order[grouped]]) < 4])]
    return kept[ragged.ranks(text[kept]) < _HALVES]


def _pairs(
    places: Places, pieces: _Pieces, halves: np.ndarray, worths: np.ndarray, budget: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each text's best pairs of halves that fit the budget and hold more than either half, and their worth."""
    text, firsts, lasts, covered, costs, badness = pieces
    owners = text[halves]
    left, right = ragged.ranges(owners.searchsorted(owners), owners.searchsorted(owners, "right"))
    left, right = halves[left], halves[right]
    size = (places.ends[lasts] - places.marked_starts[firsts])[left] + MARK + 1
    size += (places.marked_ends[lasts] - places.starts[firsts])[right]
    fits = ((lasts[left] + 1 < firsts[right]) & (size <= budget)).nonzero()[0]
    left, right, size = left[fits], right[fits], size[fits]

    pairs = np.array([left, right]).T
    together = coverage(firsts[pairs], lasts[pairs] + 1, places.matches, worths)
    worth = together + _FULL_BUDGET * size / budget - badness[left] - badness[right]
    useful = (together > np.maximum(covered[left], covered[right])).nonzero()[0]
    owners = text[left[useful]]
    order = np.lexsort(((costs[left] + costs[right] - worth)[useful], owners))
    best = useful[order[ragged.ranks(owners) < _PAIRS]]
    return pairs[best], worth[best]
