"""Lists the ways to quote one text within a budget, and keeps the most promising for the model to score."""

from typing import NamedTuple

import numpy as np

from rerank.snippets.extracts import coverage
from rerank.snippets.places import AWKWARD, PHRASE, SENTENCE, WORD, Places

MARK = len(" ...")

_SINGLES, _HALVES, _PAIRS = 14, 24, 6
_FULL_BUDGET = 0.8  # Points for using the whole budget: the model alone prefers short sentences.
# Rough guesses, in points of readability, at what a place costs.
_OPENING_COST = np.array([1.1, 0.9, 0.8, 0])
_CLOSING_COST = np.array([1.1, 0.9, 0.6, 0])
# The model's labels mind that a sentence is cut more than where, so a bad place also costs this much.
_BAD_PLACE = np.array([0.5, 0.2, 0, 0])


class Quote(NamedTuple):
    pieces: tuple[tuple[int, int], ...]
    """The first and the last token of each piece."""
    worth: float
    """Points for the query terms that it holds, and for its length, less those for bad places."""


def shortlist(places: Places, worths: np.ndarray, budget: int) -> list[Quote]:
    """Quotes of one piece, and of two where that holds more of the query. `worths` are the terms' points."""
    starts = places.offsets[0] - MARK * (places.opening < SENTENCE)
    ends = places.offsets[1] + MARK * (places.closing < SENTENCE)
    firsts, lasts = _pieces(places, starts, np.maximum.accumulate(ends), budget)
    sizes = np.minimum(ends[lasts] - starts[firsts], budget)
    covered = coverage(firsts, lasts + 1, places.matches, worths)
    filling = _FULL_BUDGET * sizes / budget
    costs = _costs(places, firsts, lasts)
    badness = _BAD_PLACE[places.opening[firsts]] + _BAD_PLACE[places.closing[lasts]]
    order = np.argsort(costs - covered - filling, kind="stable")

    spans = np.array([firsts, lasts]).T
    best = order[:_SINGLES]
    singles = zip(spans[best].tolist(), (covered + filling - badness)[best].tolist(), strict=True)
    quotes = [Quote(((first, last),), worth) for (first, last), worth in singles]

    present = np.unique(places.matches[places.matches >= 0])
    if covered[order[0]] > worths[present].sum() - 0.01 and costs[order[0]] < 0.5:
        return quotes
    halves = _varied(order[(sizes[order] < 0.7 * budget) & (covered[order] > 0)], covered)
    holds = np.zeros((len(halves), len(worths) + 1), bool)
    for row, (first, last) in zip(holds, spans[halves].tolist(), strict=True):
        row[places.matches[first : last + 1]] = True
    left, right = np.nonzero(lasts[halves, None] + 1 < firsts[halves])
    together = ((holds[left][:, present] | holds[right][:, present]) * worths[present]).sum(axis=1).round(4)
    left, right = halves[left], halves[right]
    size = places.offsets[1, lasts[left]] - starts[firsts[left]] + MARK + 1
    size += ends[lasts[right]] - places.offsets[0, firsts[right]]
    worth = together + _FULL_BUDGET * size / budget - badness[left] - badness[right]
    useful = np.flatnonzero((size <= budget) & (together > np.maximum(covered[left], covered[right])))
    for pair in useful[np.argsort((costs[left] + costs[right] - worth)[useful], kind="stable")[:_PAIRS]]:
        pieces = spans[[left[pair], right[pair]]].tolist()
        quotes.append(Quote(tuple(map(tuple, pieces)), float(worth[pair])))
    return quotes


def _pieces(
    places: Places, starts: np.ndarray, ends: np.ndarray, budget: int
) -> tuple[np.ndarray, np.ndarray]:
    """From each likely start, a few likely ends. A token longer than the budget is a piece on its own."""
    is_hit = places.matches >= 0
    firsts = np.flatnonzero((places.opening > AWKWARD) | is_hit)
    reach = np.maximum(np.searchsorted(ends, starts[firsts] + budget, side="right") - 1, firsts)
    hits = np.flatnonzero(is_hit)
    if len(hits):
        near = np.searchsorted(hits, firsts) < np.searchsorted(hits, reach, side="right")
        firsts, reach = firsts[near], reach[near]

    def latest(level: int, limits: np.ndarray) -> np.ndarray:
        allowed = np.append(-1, np.flatnonzero(places.closing >= level))
        return allowed[np.maximum(np.searchsorted(allowed, limits, side="right") - 1, 0)]

    whole, half = latest(SENTENCE, reach), (firsts + reach) // 2
    choices = [whole, latest(SENTENCE, whole - 1), latest(PHRASE, reach), latest(PHRASE, half)]
    lasts = np.array([*choices, latest(SENTENCE, half), latest(WORD, reach), reach])
    return np.divmod(np.unique((firsts * len(ends) + lasts)[lasts >= firsts]), len(ends))


def _costs(places: Places, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
    """A quick guess at the readability that each piece loses, by bad cuts and by not being prose."""
    function_words, lines = (
        np.append(0, np.cumsum(each)) for each in (places.is_function_word, places.ends_a_line)
    )
    share = (function_words[lasts + 1] - function_words[firsts]) / (lasts - firsts + 3)
    not_prose = 5 * np.maximum(0.3 - share, 0) + 0.5 * np.minimum(lines[lasts + 1] - lines[firsts], 3)
    return _OPENING_COST[places.opening[firsts]] + _CLOSING_COST[places.closing[lasts]] + not_prose


def _varied(order: np.ndarray, covered: np.ndarray) -> np.ndarray:
    """The first few pieces in `order` for each amount of coverage, so that rare terms are among them."""
    grouped = np.argsort(covered[order], kind="stable")
    values = covered[order[grouped]]
    return order[np.sort(grouped[np.arange(len(order)) - np.searchsorted(values, values) < 4])][:_HALVES]
