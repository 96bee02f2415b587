"""Snippets for the hits that are shown."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rerank.signals.matching import QueryTerms
from rerank.signals.models import Models
from rerank.signals.words import Words
from rerank.snippets.extracts import BUDGET, covering_extracts
from rerank.text.fold import original_offsets


@dataclass(frozen=True)
class Snippet:
    """A quotation from a document. `matches` holds the start and end, in `text`, of each query word."""

    text: str
    matches: tuple[tuple[int, int], ...] = ()


def write_snippets(query: str, texts: Sequence[str], models: Models, budget: int = BUDGET) -> list[Snippet]:
    words, terms = Words.of(texts, models.lexicon), QueryTerms([query], models.lexicon)
    tokens, matches = words.tokens, terms.match(words)
    extracts = covering_extracts(tokens, matches, terms.weights, budget)
    snippets = [Snippet("")] * len(texts)
    for first, stop, start, end, opened, closed in zip(
        extracts.firsts, extracts.stops, *extracts.spans(budget), *extracts.cuts(), strict=True
    ):
        text = tokens.text[first]
        hits = first + np.flatnonzero(matches[first:stop] >= 0)
        edges = np.array([[start, *tokens.starts[hits]], [end, *tokens.ends[hits].clip(max=end)]]).T
        (start, end), *marked = original_offsets(texts[text], edges - tokens.bounds[text]).tolist()
        opening = "... " * int(opened)
        shift = len(opening) - start
        snippets[text] = Snippet(
            opening + texts[text][start:end] + " ..." * int(closed),
            tuple((a + shift, b + shift) for a, b in marked),
        )
    return snippets
