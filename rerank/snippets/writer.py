"""Snippets for the hits that are shown: of many ways to quote a text, the one that serves the reader best."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rerank.errors import RerankError
from rerank.signals.matching import QueryTerms
from rerank.signals.models import Models, shipped_models
from rerank.signals.readability import readability_and_faults
from rerank.signals.words import Words
from rerank.snippets.extracts import BUDGET
from rerank.snippets.places import SENTENCE, Places
from rerank.snippets.quotes import MARK, Quote, shortlist
from rerank.text import ragged
from rerank.text.batches import batches, checked_texts

SMALLEST_BUDGET = 20

# The points of readability that a query term is worth: so many for any term, and more for a rare one.
_ANY_TERM, _RARE_TERM = 0.5, 0.15


@dataclass(frozen=True)
class Snippet:
    """A quotation from a document, with `...` where something is left out inside it or at a cut sentence."""

    text: str
    matches: tuple[tuple[int, int], ...] = ()
    """The start and end, in `text`, of each query word."""
    readability: float | None = None
    faults: tuple[str, ...] = ()


def write_snippets(
    query: str, texts: Iterable[str], models: Models | None = None, budget: int = BUDGET
) -> list[Snippet]:
    """A snippet of at most `budget` characters for each text, chosen by query coverage and readability."""
    if budget < SMALLEST_BUDGET:
        raise RerankError(f"a snippet cannot fit in {budget} characters: allow {SMALLEST_BUDGET} or more")
    models = models or shipped_models()
    terms = QueryTerms(checked_texts([query]), models.lexicon)
    parts = batches(checked_texts(texts), lambda text: len(text) + 20 * budget)
    return [snippet for part in parts for snippet in _write(terms, part, models, budget)]


def _write(terms: QueryTerms, texts: list[str], models: Models, budget: int) -> Iterator[Snippet]:
    words = Words.of(texts, models.lexicon)
    everywhere = Places.of(words, terms.match(words))
    spans = pairwise(words.tokens.offsets.tolist())
    places = [everywhere.of_text(slice(*span), text) for span, text in zip(spans, texts, strict=True)]
    worths = _ANY_TERM + _RARE_TERM * terms.weights.astype(np.float64)
    shortlists = [shortlist(each, worths, budget) if len(each.matches) else [Quote((), 0)] for each in places]

    quotes = [quote for each in shortlists for quote in each]
    drafts = [
        _quoted(text, where, quote, budget)
        for text, where, each in zip(texts, places, shortlists, strict=True)
        for quote in each
    ]
    # A quotation is plain text: a tag in it is shown as it stands, so it is scored as it stands.
    read = Words.of([draft for draft, _ in drafts], models.lexicon)
    scores, faults = readability_and_faults(read, terms.match(read) >= 0, models)
    points = np.nan_to_num(scores) + [quote.worth for quote in quotes]
    chosen = ragged.first_best(points, ragged.offsets_of(ragged.lengths_of(shortlists))).tolist()

    for where, best in zip(places, chosen, strict=True):
        (text, moves), score = drafts[best], float(scores[best])
        matches = tuple(_matches(where, quotes[best], moves))
        yield Snippet(text, matches, None if math.isnan(score) else score, faults[best])


def _quoted(text: str, places: Places, quote: Quote, budget: int) -> tuple[str, list[tuple[int, int]]]:
    """The snippet, and for each piece how far it has moved and where in the snippet it ends."""
    snippet, moves, closed = "", [], False
    for first, last in quote.pieces:
        if snippet:
            snippet += " " if snippet.endswith("...") else " ... "
        elif places.opening[first] < SENTENCE:
            snippet = "... "
        start, end = int(places.offsets[0, first]), int(places.offsets[1, last])
        closed = places.closing[last] < SENTENCE
        if len(snippet) + end - start + MARK * closed > budget:
            end, closed = start + budget - len(snippet) - MARK, True
        moves.append((len(snippet) - start, len(snippet) + end - start))
        snippet += text[start:end]
    return snippet + " ..." if closed and not snippet.endswith("...") else snippet, moves


def _matches(places: Places, quote: Quote, moves: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    for (first, last), (shift, limit) in zip(quote.pieces, moves, strict=True):
        hits = first + np.flatnonzero(places.matches[first : last + 1] >= 0)
        for start, end in (places.offsets[2:, hits].T + shift).tolist():
            yield start, min(end, limit)
