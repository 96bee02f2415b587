"""A batch of texts cut into tokens, sentences and paragraphs."""

from collections.abc import Iterable
from functools import cached_property
from typing import Self

import numpy as np

from rerank.text import ragged
from rerank.text.fold import fold
from rerank.text.keys import PADDING, KeyTable, keys_of, keys_of_words


class Gap:
    """Bits for what stands between a token and the next. A gap of spaces alone is 0."""

    PERIOD, EXCLAMATION, COMMA, COLON, DASH, QUOTE, BRACKET, BAR, SYMBOL, GARBAGE = (
        1 << n for n in range(10)
    )
    LINE, BLANK_LINE, ELLIPSIS = (1 << n for n in range(10, 13))


def _gap_of_byte() -> np.ndarray:
    table = np.full(256, Gap.SYMBOL, np.uint16)
    table[:32] = table[127] = Gap.GARBAGE
    marks = {
        b" \t\r\v\f": 0,
        b".": Gap.PERIOD,
        b"!?": Gap.EXCLAMATION,
        b",": Gap.COMMA,
        b":;": Gap.COLON,
        b"-": Gap.DASH,
        b"'\"`": Gap.QUOTE,
        b"()[]": Gap.BRACKET,
        b"|": Gap.BAR,
        b"\n": Gap.LINE,
    }
    for characters, gap in marks.items():
        table[list(characters)] = gap
    return table


_GAP_OF_BYTE = _gap_of_byte()
_LOWER_OR_ZERO = bytes(ord(chr(b).lower()) * chr(b).isalnum() if b < 128 else b for b in range(256))
_ABBREVIATIONS = KeyTable(
    keys_of_words(
        b"mr mrs ms dr prof st jr sr rev gen col lt sgt capt gov sen rep hon mt ft vs cf fig figs vol pp approx "
        b"dept inc ltd co corp al ave blvd jan feb apr aug sep sept oct nov dec ph".split()
    )
)


def between(characters: np.ndarray, low: str, high: str) -> np.ndarray:
    return characters - ord(low) <= ord(high) - ord(low)


class Tokens:
    """The tokens of many texts, in flat arrays. A token is a word or a number.

    `characters` holds all the folded texts, and `bounds` says where each begins. `starts` and `ends`
    point into it. The tokens of text i are those from `offsets[i]` up to `offsets[i + 1]`.
    """

    def __init__(self, folded: list[bytes]) -> None:
        self.buffer = b" ".join([b"", *folded, PADDING])
        self.characters = np.frombuffer(self.buffer, np.uint8)
        self.bounds = ragged.offsets_of(ragged.lengths_of(folded) + 1) + 1
        self.lower = np.frombuffer(bytearray(self.buffer).translate(_LOWER_OR_ZERO), np.uint8)
        """`characters` in lower case, and 0 outside tokens."""

        inside = self.lower > 0
        size = self.bounds[-1]
        marks = (~inside[:size] & (self.characters[:size] != ord(" "))).nonzero()[0]
        joining = self._joins_a_token(marks)
        self.lower[marks[joining]] = self.characters[marks[joining]]
        inside[marks[joining]] = True
        self.marks = marks[~joining]
        """Where each character stands that is neither a space nor part of a token."""

        edges = (inside[1:] != inside[:-1]).nonzero()[0]
        self.starts, self.ends = edges[::2] + 1, edges[1::2] + 1
        self.offsets = self.starts.searchsorted(self.bounds)
        self.sizes = ragged.sizes(self.offsets)
        """How many tokens each text has."""

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        return cls(list(map(fold, texts)))

    def __len__(self) -> int:
        return len(self.starts)

    def _joins_a_token(self, marks: np.ndarray) -> np.ndarray:
        """As in don't, 3.50 and 1,000."""
        mark, left, right = self.characters[marks], self.lower[marks - 1], self.lower[marks + 1]
        in_number = (
            ((mark == ord(".")) | (mark == ord(","))) & between(left, "0", "9") & between(right, "0", "9")
        )
        return in_number | ((mark == ord("'")) & (left > 0) & between(right, "a", "z"))

    @cached_property
    def text(self) -> np.ndarray:
        """The text that each token belongs to."""
        return ragged.owners(self.offsets)

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each token's length, without a possessive 's."""
        lengths = self.ends - self.starts
        apostrophes = (self.lower.take(self.ends - 2) == ord("'")).nonzero()[0]
        lengths[apostrophes[self.lower[self.ends[apostrophes] - 1] == ord("s")]] -= 2
        return lengths

    @cached_property
    def keys(self) -> np.ndarray:
        return keys_of(self.lower, self.starts, self.lengths)

    def spellings(self, which: np.ndarray) -> list[bytes]:
        """Some tokens in lower case, without a possessive 's."""
        spans = zip(self.starts[which].tolist(), self.lengths[which].tolist(), strict=True)
        return [self.buffer[start : start + length].lower() for start, length in spans]

    @cached_property
    def initials(self) -> np.ndarray:
        return self.characters.take(self.starts)

    @cached_property
    def capitalised(self) -> np.ndarray:
        return between(self.initials, "A", "Z")

    @cached_property
    def all_capitals(self) -> np.ndarray:
        return self.capitalised & between(self.characters.take(self.starts + 1), "A", "Z")

    @cached_property
    def is_word(self) -> np.ndarray:
        """Starts with a Latin letter: not a number, nor in another script."""
        return between(self.initials | 32, "a", "z")

    @cached_property
    def mark_gaps(self) -> np.ndarray:
        """The `Gap` bit of each of `marks`."""
        gaps = _GAP_OF_BYTE.take(self.characters[self.marks])
        dots = (gaps == Gap.PERIOD).nonzero()[0]
        place = self.marks[dots]
        first = (place[2:] - place[:-2] == 2).nonzero()[0]
        gaps[dots[np.concatenate([first, first + 1, first + 2])]] = Gap.ELLIPSIS
        return gaps

    @cached_property
    def _gaps(self) -> np.ndarray:
        """The gap after each token, and then the one before each text's first token."""
        text = ragged.owners(self.marks.searchsorted(self.bounds))
        token = self.starts.searchsorted(self.marks) - 1
        places = np.where(token < self.offsets[text], len(self) + text, token)
        firsts = ragged.changes(places).nonzero()[0]
        gaps = np.zeros(len(self) + len(self.sizes), np.uint16)
        gaps[places[firsts]] = np.bitwise_or.reduceat(self.mark_gaps, firsts)
        lines = places[self.mark_gaps == Gap.LINE]
        gaps[lines[1:][lines[1:] == lines[:-1]]] |= Gap.BLANK_LINE
        return gaps

    @property
    def after(self) -> np.ndarray:
        """The `Gap` that follows each token."""
        return self._gaps[: len(self)]

    @property
    def leading(self) -> np.ndarray:
        """The `Gap` before each text's first token."""
        return self._gaps[len(self) :]

    def groups(self, is_last: np.ndarray) -> np.ndarray:
        """Token offsets of the groups that end at the given tokens and at the end of each text."""
        is_offset = np.concatenate([[True], is_last])
        is_offset[self.offsets] = True
        return is_offset.nonzero()[0]

    @cached_property
    def paragraphs(self) -> np.ndarray:
        """Token offsets of the paragraphs. A blank line ends one."""
        return self.groups(self.after & Gap.BLANK_LINE > 0)

    @cached_property
    def sentences(self) -> np.ndarray:
        """Token offsets of the sentences."""
        is_last = np.zeros(len(self), bool)
        here = (self.after[:-1] & (Gap.PERIOD | Gap.EXCLAMATION | Gap.LINE | Gap.ELLIPSIS) > 0).nonzero()[0]
        gap, capital_next = self.after[here], self.capitalised[here + 1]
        touching = self.starts[here + 1] - self.ends[here] == 1
        initial = (self.lengths[here] == 1) & self.is_word[here]
        abbreviated = initial | (_ABBREVIATIONS.find(self.keys[here]) >= 0)
        stop = (gap & Gap.EXCLAMATION > 0) | ((gap & Gap.PERIOD > 0) & ~abbreviated)
        # "tea.She" holds two sentences; "example.com" and "ASP.NET" hold one.
        stop &= ~touching | (capital_next & ~self.all_capitals[here + 1])
        # Lines end titles and menu items, but wrapped prose goes on in lower case or after a comma.
        pause = (gap & (Gap.LINE | Gap.ELLIPSIS) > 0) & capital_next
        is_last[here] = ((stop | pause) & (gap & Gap.COMMA == 0)) | (gap & Gap.BLANK_LINE > 0)
        return self.groups(is_last)

    def per_text(self, groups: np.ndarray) -> np.ndarray:
        """Offsets that gather groups of tokens, such as `sentences`, by text."""
        return groups.searchsorted(self.offsets)
