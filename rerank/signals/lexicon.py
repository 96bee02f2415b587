"""The table that every score starts from: a row for each word, expression and word ending."""

from functools import cached_property

import numpy as np

from rerank.text.keys import PADDING, KeyTable, combine, keys_of
from rerank.text.tokens import Tokens

LONGEST_ENDING = 8
LONGEST_EXPRESSION = 4


class Lexicon:
    """Entries are words (`brick`), expressions (`red tape`) and endings (`-ness`) that stand for unseen words.

    `lexicon["concreteness"]` is a column. One more row, `blank`, is all zeros, for tokens that are not words.
    """

    def __init__(
        self,
        arrays: dict[str, np.ndarray],
        base: "Lexicon | None" = None,
        base_rows: np.ndarray | None = None,
    ) -> None:
        self.arrays = arrays
        self._columns: dict[str, np.ndarray] = {}
        self._text = arrays["words"].tobytes()

        characters = np.frombuffer(self._text + b"\n", np.uint8)
        ends = (characters <= ord(" ")).nonzero()[0]
        starts = np.append(0, ends[:-1] + 1)
        is_ending = characters[starts] == ord("-")
        starts += is_ending
        self._part_keys = keys_of(self._text + PADDING, starts, ends - starts)
        self._parts = np.append(0, (characters[ends] == ord("\n")).nonzero()[0] + 1)
        self.blank = len(self._parts) - 1
        self.base = base or self
        """The lexicon before any ratings were laid over it."""
        self.base_rows = np.arange(self.blank + 1) if base_rows is None else base_rows
        """For each row, the row of `base` that stands for it."""

        self.stem_keys = np.zeros(self.blank + 1, np.uint64)
        """The key of each word's stem, or 0 until a text has the word: all of them would slow each start."""

        first = self._parts[:-1]
        word_rows = ((np.diff(self._parts) == 1) & ~is_ending[first]).nonzero()[0]
        self.words = KeyTable(self._part_keys[first[word_rows]], word_rows)
        ending_rows = is_ending[first].nonzero()[0]
        self._endings = KeyTable(self._part_keys[first[ending_rows]], ending_rows)

    def __getitem__(self, column: str) -> np.ndarray:
        if column not in self._columns:
            self._columns[column] = np.append(self.arrays[column] / 100, 0).astype(np.float32)
        return self._columns[column]

    @cached_property
    def entries(self) -> list[str]:
        return self._text.decode().split("\n")

    def ending_rows(self, tokens: Tokens, which: np.ndarray) -> np.ndarray:
        """The row of the longest listed ending of some tokens."""
        lengths = np.minimum(np.arange(LONGEST_ENDING, -1, -1), tokens.lengths[which, None] - 1)
        starts = (tokens.starts[which] + tokens.lengths[which])[:, None] - lengths
        rows = self._endings.find(keys_of(tokens.lower, starts.ravel(), lengths.ravel())).reshape(
            lengths.shape
        )
        return rows[np.arange(len(which)), (rows >= 0).argmax(axis=1)]

    @cached_property
    def _expressions(self) -> tuple[KeyTable, np.ndarray]:
        """Every start of an expression, of two words or more, and its row if it is a whole one (else -1)."""
        sizes = np.diff(self._parts)
        rows = np.arange(self.blank)
        keys = self._part_keys[self._parts[:-1]]
        all_keys, all_rows = [], []
        for size in range(2, LONGEST_EXPRESSION + 1):
            keys, rows = keys[sizes[rows] >= size], rows[sizes[rows] >= size]
            keys = combine(keys, self._part_keys[self._parts[rows] + size - 1])
            all_keys.append(keys)
            all_rows.append(np.where(sizes[rows] == size, rows, -1))
        distinct, inverse = np.unique(np.concatenate(all_keys), return_inverse=True)
        whole = np.full(len(distinct), -1)
        np.maximum.at(whole, inverse, np.concatenate(all_rows))
        return KeyTable(distinct), whole

    def expressions(self, keys: np.ndarray, joined: np.ndarray) -> list[tuple[int, np.ndarray, np.ndarray]]:
        """For each size, shortest first: the first token and the row of every expression found.

        `joined` says whether an expression may run on from a token to the next.
        """
        table, whole = self._expressions
        firsts = joined.nonzero()[0]
        running = keys[firsts]
        found = []
        for size in range(2, LONGEST_EXPRESSION + 1):
            running = combine(running, keys[firsts + size - 1])
            places = table.find(running)
            begun = (places >= 0).nonzero()[0]
            firsts, running, rows = firsts[begun], running[begun], whole[places[begun]]
            found.append((size, firsts[rows >= 0], rows[rows >= 0]))
            going_on = joined[firsts + size - 1]
            firsts, running = firsts[going_on], running[going_on]
        return found
