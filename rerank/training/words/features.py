"""What the networks see of a word: its vectors, senses, counts and spelling. No rating is among them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from rerank.training.data import read_norms
from rerank.training.embeddings import cached_minilm, glove, unit_rows
from rerank.training.words.ratings import by_entry

AFFIXES = 160


def shares(matrix: sparse.csr_array) -> sparse.csr_array:
    """Each row scaled to sum to 1."""
    return (sparse.diags_array(1 / np.maximum(matrix.sum(axis=1), 1e-9), dtype="f") @ matrix).tocsr()


def sense_features(senses: sparse.csr_array, glosses: np.ndarray, facts: np.ndarray) -> np.ndarray:
    """The weighted mean over an entry's WordNet senses, and how many it has."""
    count, weights = np.diff(senses.indptr)[:, None], shares(senses)
    return np.hstack([weights @ glosses * 8, weights @ facts * 2, np.log1p(count), count > 0], dtype="f")


def word_features(words: pd.DataFrame, plain: np.ndarray, senses: np.ndarray) -> np.ndarray:
    """`plain` is the row of each word's plain form. Each block is scaled by how much it should count."""
    spellings = list(words.index)
    vectors = glove(spellings)
    length = np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors = np.where(length > 0, vectors, vectors[plain])
    blocks = [
        unit_rows(vectors) * 16,
        cached_minilm(spellings) * 8,
        senses,
        affixes(spellings),
        length / 3,
        length > 0,
        words[["frequency", "spoken_frequency", "stop", "listed"]],
        np.column_stack([words.syllables / 2, words.index.str.len() / 4]),
        picture_counts(words.index),
    ]
    return np.hstack(blocks, dtype=np.float32)


def affixes(words: Sequence[str]) -> np.ndarray:
    """Which of the commonest beginnings and endings each word has."""
    found = [{f"{word[:2]}-", *(f"-{word[-size:]}" for size in (1, 2, 3, 4))} for word in words]
    counts = Counter(affix for each in found for affix in sorted(each))
    common = [affix for affix, _ in counts.most_common(AFFIXES)]
    return np.column_stack([[affix in each for each in found] for affix in common])


def picture_counts(words: pd.Index) -> np.ndarray:
    """Log counts in captions and photo tags: what can be seen gets photographed."""
    counts = [
        by_entry("shutterstock_caption_word_counts.tsv", "token", "count") / 20,
        by_entry("coco_caption_word_counts.tsv", "token", "count"),
        40_000 / by_entry("laion400m_caption_word_rank.tsv", "token", "rank"),
        read_norms("flickr_picalert_photo_tags.tsv.gz").tags.str.split().explode().value_counts(),
    ]
    return np.column_stack([np.log10(1 + each.reindex(words, fill_value=0)) for each in counts])
