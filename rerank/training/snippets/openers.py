"""Finds the first halves of the paper's "married words": ice cream, minimum wage, New York."""

from itertools import islice

import numpy as np
import pandas as pd

from rerank.formats import read_collection
from rerank.signals.models import Models
from rerank.signals.words import Words
from rerank.training.data import data_path

_ARTICLES = 3000


def find_openers(models: Models) -> np.ndarray:
    """The words that spend a fifth of their uses before one of their usual partners, in Wikipedia."""
    articles = islice(read_collection(data_path("collections/wikipedia-en/corpus.jsonl.gz")), _ARTICLES)
    lexicon = models.lexicon
    words = Words.of((article.text[:10_000] for article in articles), lexicon)
    is_content = words.tokens.is_word & (words["stop"] == 0)
    is_content[words.unseen] = False
    firsts = np.flatnonzero(is_content[:-1] & is_content[1:] & (words.tokens.after[:-1] == 0))
    pairs = pd.DataFrame({"word": words.rows[firsts], "next": words.rows[firsts + 1]}).value_counts()
    shares = pairs / np.bincount(words.rows)[pairs.index.get_level_values("word")]
    married = shares[(pairs >= 8) & (shares >= 0.03)].groupby("word").sum()
    openers = sorted(lexicon.entries[row] for row in married.index[married >= 0.2])
    return np.frombuffer(" ".join(openers).encode(), np.uint8)
