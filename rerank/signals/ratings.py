"""Word ratings laid over the lexicon: a user's own, or those of the paper's model."""

import numpy as np

from rerank.signals.lexicon import Lexicon
from rerank.signals.words import Words

RATED = ("concreteness", "perceivability", "imageability")


def with_ratings(base: Lexicon, ratings: dict[str, np.ndarray]) -> Lexicon:
    """`ratings` is laid out as a lexicon, with some of its columns. A rating of 0 changes nothing.

    A new word has all else from its ending, as an unseen word has.
    """
    entries = ratings["words"].tobytes().decode().split("\n")
    row_of = {entry: row for row, entry in enumerate(base.entries)}
    new = [entry for entry in entries if entry not in row_of]
    row_of |= {entry: row for row, entry in enumerate(new, base.blank)}

    words = Words.of(new, base)
    last = words.tokens.offsets[1:] - 1
    base_rows = np.concatenate([np.arange(base.blank), words.rows[last], [base.blank]])
    arrays = {name: column[base_rows[:-1]] for name, column in base.arrays.items() if name != "words"}
    arrays["words"] = np.frombuffer("\n".join(row_of).encode(), np.uint8)
    arrays["syllables"][base.blank :] = words.syllables[last] * 100

    rows = np.array([row_of[entry] for entry in entries])
    for name in ratings.keys() & RATED:
        given = ratings[name] > 0
        arrays[name][rows[given]] = ratings[name][given]
    return Lexicon(arrays, base, base_rows)
