"""Reads a user's word ratings, to lay over the lexicon or to train on."""

from collections import defaultdict
from statistics import fmean

import numpy as np

from rerank.formats import Source, error_at, read_records, record_text
from rerank.formats.fields import find_field
from rerank.signals.lexicon import LONGEST_EXPRESSION
from rerank.signals.ratings import RATED
from rerank.text.tokens import Tokens
from rerank.training.scale import record_rating
from rerank.training.trained import Trained

_NAMES = {name: (name,) for name in RATED} | {
    "concreteness": ("concreteness", "rating", "conc.m", "label", "score")
}


def read_word_ratings(
    source: Source, encoding: str = "utf-8", scale: tuple[float, float] = (1, 5)
) -> dict[str, dict[str, float]]:
    """For each rated quality, each entry's mean rating, from 1 to 5."""
    found: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for line, record in read_records(source, encoding=encoding):
        entry = _entry(record_text(record, ("word", "expression", "text"), source, line), source, line)
        for quality, names in _NAMES.items():
            if find_field(tuple(record), names) and (
                rating := record_rating(record, names, scale, source, line)
            ):
                found[quality][entry].append(rating)
    if not found:
        raise error_at(source, None, f"holds no ratings: give columns word and one of {', '.join(RATED)}")
    return {
        quality: {entry: fmean(each) for entry, each in rated.items()} for quality, rated in found.items()
    }


def from_file(source: Source, *, encoding: str = "utf-8", scale: tuple[float, float] = (1, 5)) -> Trained:
    """The ratings as they are, in the file that `Models` lays over the lexicon."""
    ratings = read_word_ratings(source, encoding, scale)
    entries = sorted(set().union(*ratings.values()))
    arrays = {
        quality: np.array([round(100 * rated.get(entry, 0)) for entry in entries], np.int16)
        for quality, rated in ratings.items()
    }
    arrays["words"] = np.frombuffer("\n".join(entries).encode(), np.uint8)
    return Trained({"ratings": arrays}, {"entries": len(entries)})


def _entry(text: str, source: Source, line: int) -> str:
    """Spelled as the tokeniser will meet it."""
    tokens = Tokens.of([text])
    if not (1 <= len(tokens) <= LONGEST_EXPRESSION and tokens.is_word.all()):
        problem = f"cannot rate {text[:40]!r}: give one to {LONGEST_EXPRESSION} words in Latin letters"
        raise error_at(source, line, problem)
    return b" ".join(tokens.spellings(np.arange(len(tokens)))).decode()
