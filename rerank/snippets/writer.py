"""Snippets for the hits that are shown: of many ways to quote a text, the one that serves the reader best."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from rerank.errors import RerankError
from rerank.signals.matching import QueryTerms
from rerank.signals.models import Models, shipped_models
from rerank.signals.readability import readability_and_faults
from rerank.signals.words import Words
from rerank.snippets.drafts import Drafts
from rerank.snippets.extracts import BUDGET
from rerank.snippets.places import Places
from rerank.snippets.quotes import shortlist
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
    return snippets_for(terms, checked_texts(texts), models, budget)


def snippets_for(terms: QueryTerms, texts: list[str], models: Models, budget: int = BUDGET) -> list[Snippet]:
    parts = batches(texts, lambda text: len(text) + 20 * budget)
    return [snippet for part in parts for snippet in _write(terms, part, models, budget)]


def _write(terms: QueryTerms, texts: list[str], models: Models, budget: int) -> Iterator[Snippet]:
    places = Places(texts, terms, models.lexicon)
    quotes = shortlist(places, _ANY_TERM + _RARE_TERM * terms.weights.astype(np.float64), budget)
    drafts = Drafts(places, quotes, budget)
    # A quotation is plain text: a tag in it is shown as it stands, so it is scored as it stands.
    read = Words.of(drafts.texts, models.lexicon)
    scores, faults = readability_and_faults(read, terms.match(read) >= 0, models)
    points = np.fmax(scores, 0) + quotes.worth
    for best in ragged.first_best(points, quotes.text.searchsorted(np.arange(len(texts) + 1))).tolist():
        if best < 0:  # A text with no tokens has no quotes.
            yield Snippet("")
        else:
            score = None if math.isnan(scores[best]) else float(scores[best])
            yield Snippet(drafts.texts[best], drafts.matches(best), score, faults[best])
