"""Turns a run of words into a few numbers: a deep averaging network, with its deep half compiled into a table."""

import hashlib
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from rerank.errors import RerankError
from rerank.signals.lexicon import Lexicon
from rerank.signals.words import Words
from rerank.text import ragged
from rerank.text.tokens import Gap, Tokens

TASKS = ("concreteness", "comprehensibility", "ease", "level", "fluency")
"""What the network learnt to predict. The last three are CLEAR's ease, CEFR level and snippet readability."""

# A gap counts as the first of these that it holds, or else as a space.
_MARKS = (
    Gap.ELLIPSIS,
    Gap.SYMBOL | Gap.BAR,
    Gap.EXCLAMATION,
    Gap.PERIOD,
    Gap.COLON,
    Gap.BRACKET,
    Gap.COMMA,
    Gap.QUOTE,
    Gap.DASH,
)
_GAPS = np.arange(2 * Gap.ELLIPSIS)
_MARK_OF_GAP = np.select([_GAPS & mark > 0 for mark in _MARKS], range(1, len(_MARKS) + 1)).astype(np.uint8)
_DAMPING = np.arange(1000, dtype=np.float32).clip(1) ** -0.7
SHAPES = 8 * (len(_MARKS) + 1)


def shapes_of(tokens: Tokens) -> np.ndarray:
    """For each token, a number for its case, whether it opens a sentence, and the mark that follows it."""
    case = tokens.capitalised.view(np.uint8) + tokens.all_capitals + ~tokens.is_word * np.uint8(3)
    shapes = _MARK_OF_GAP.take(tokens.after) * np.uint8(8) + case
    shapes[tokens.sentences[:-1]] += 4
    return shapes


class Bags(NamedTuple):
    """Runs of tokens, each sorted by lexicon row. Training and scoring both start from these."""

    rows: np.ndarray
    shapes: np.ndarray
    damping: np.ndarray
    """Below 1 for a word that its run repeats: the tenth `concrete` says less than the first."""
    offsets: np.ndarray

    @classmethod
    def of(cls, words: Words, offsets: np.ndarray) -> Self:
        keys = np.sort(ragged.owners(offsets) << 40 | words.units << 8 | shapes_of(words.tokens))
        repeats = np.diff(np.flatnonzero(ragged.changes(keys >> 8)), append=len(keys))
        damping = np.repeat(_DAMPING.take(repeats, mode="clip"), repeats)
        return cls(keys >> 8 & 0xFFFFFFFF, keys & 0xFF, damping, offsets)


def digest(content: np.ndarray) -> np.ndarray:
    """A short mark by which one model file names the table that it was made for."""
    return np.frombuffer(hashlib.sha256(content.data).digest()[:8], np.uint8)


@lru_cache(maxsize=4)
def entries_mark(lexicon: Lexicon) -> np.ndarray:
    return digest(lexicon.arrays["words"])


def exact_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """BLAS adds in an order that depends on the batch. On this grid no sum rounds, so order cannot matter."""
    left, right = (np.rint(each * 2.0**16, dtype=np.float64) for each in (left, right))
    # In blocks too small for BLAS to wake its threads, which would spin on every core.
    return np.concatenate([left[row : row + 64] @ right for row in range(0, len(left) or 1, 64)]) * 2.0**-32


class Encoder:
    """Each lexicon row has a vector and a weight. A window is their weighted mean, read by one hidden layer."""

    def __init__(self, arrays: dict[str, np.ndarray]) -> None:
        self._arrays = arrays
        self.mark = digest(arrays["hidden"])

    def features(self, words: Words, windows: np.ndarray) -> dict[str, np.ndarray]:
        """Means and what follows from them, so that length earns nothing. `windows` are token offsets."""
        from scipy.sparse import csr_array

        arrays, lexicon, count = self._arrays, words.lexicon, len(windows) - 1
        self._check(lexicon.base)
        bags = Bags.of(words, windows)
        rows = bags.rows if lexicon is lexicon.base else lexicon.base_rows.take(bags.rows)
        weights = arrays["weights"].take(rows) * arrays["shape_weights"].take(bags.shapes) * bags.damping
        totals = ragged.sums(weights, windows)
        by_token = csr_array((weights, np.arange(len(rows)), windows), (count, len(rows)))
        by_shape = csr_array((np.ones_like(weights), bags.shapes, windows), (count, SHAPES))
        means = by_token @ arrays["vectors"].take(rows, axis=0) * arrays["steps"] / totals[:, None]
        means += by_shape @ arrays["shapes"] / np.diff(windows)[:, None]

        hidden = np.maximum(exact_product(means, arrays["hidden"]) + arrays["hidden_bias"], 0)
        outputs = exact_product(np.hstack([means, hidden]), arrays["output"]) + arrays["output_bias"]
        features = dict(zip(TASKS, outputs.T, strict=True)) | {
            f"mean{n}": each for n, each in enumerate(means.T)
        }
        if lexicon is not lexicon.base:
            # In the middle of the scale, one unit of this output is one point of rating.
            rerated = lexicon["concreteness"].take(bags.rows) - lexicon.base["concreteness"].take(rows)
            features["concreteness"] += by_token @ rerated / totals
        return features

    def _check(self, lexicon: Lexicon) -> None:
        if not np.array_equal(self._arrays["lexicon"], entries_mark(lexicon)):
            raise RerankError(
                "the document models were made for a lexicon with other entries: "
                "run `rerank train documents --models DIR --output DIR` on the folder that holds your lexicon"
            )
