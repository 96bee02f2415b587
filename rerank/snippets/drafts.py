"""Quotes written out, with an ellipsis at each cut."""

from bisect import bisect_left, bisect_right

from rerank.snippets.places import MARK, SENTENCE, Places
from rerank.snippets.quotes import Quotes


class Drafts:
    def __init__(self, places: Places, quotes: Quotes, budget: int) -> None:
        self._places, self._quotes = places, quotes
        starts, ends = places.starts[quotes.firsts], places.ends[quotes.lasts]
        is_pair = quotes.firsts[:, 0] < quotes.firsts[:, 1]
        opened = places.opening[quotes.firsts[:, 0]] < SENTENCE
        limits = places.marked_starts[quotes.firsts[:, 0]] + budget
        too_long = ~is_pair & (places.marked_ends[quotes.lasts[:, 0]] > limits)  # Only a lone token can be.
        ends[too_long, 0] = limits[too_long] - MARK
        closed = too_long | (places.closing[quotes.lasts[:, 1]] < SENTENCE)

        source, columns = places.source, (*starts.T, *ends.T, is_pair, opened, closed)
        self.texts: list[str] = []
        self._pieces: list[list[tuple[int, int]]] = []
        """For each piece of a draft, where it ends there and in the source."""
        for start, second_start, end, second_end, pair, opens, closes in zip(
            *(each.tolist() for each in columns), strict=True
        ):
            text = "... " * opens + source[start:end]
            pieces = [(len(text), end)]
            if pair:
                text = f"{_with_ellipsis(text)} {source[second_start:second_end]}"
                pieces.append((len(text), second_end))
            self.texts.append(_with_ellipsis(text) if closes else text)
            self._pieces.append(pieces)
        self._hits = (places.matches >= 0).nonzero()[0].tolist()

    def matches(self, draft: int) -> tuple[tuple[int, int], ...]:
        """The start and the end of each query word in a draft."""
        starts, ends, hits = self._places.bare_starts, self._places.bare_ends, self._hits
        tokens = self._quotes.firsts[draft].tolist(), self._quotes.lasts[draft].tolist()
        return tuple(
            (starts.item(hit) + here - there, min(ends.item(hit) + here - there, here))
            for (here, there), first, last in zip(self._pieces[draft], *tokens, strict=False)
            for hit in hits[bisect_left(hits, first) : bisect_right(hits, last)]
        )


def _with_ellipsis(text: str) -> str:
    return text if text.endswith("...") else text + " ..."
