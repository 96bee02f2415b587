"""The ratings of a word's relatives, as features: `kindness` learns from `kind`, `catfish` from `fish`."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import Stemmer
from scipy import sparse
from sklearn.linear_model import Ridge

from rerank.training.words.features import shares


def links(words: Sequence[str], targets: Iterable[Iterable[str]]) -> sparse.csr_array:
    """Words by words: 1 from each word to each of its targets."""
    row_of = {word: row for row, word in enumerate(words)}
    pairs = [
        (row, row_of[other]) for row, others in enumerate(targets) for other in others if other in row_of
    ]
    ends = np.array(pairs, dtype=int).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(pairs), "f"), ends), shape=(len(words), len(words)))


def families(words: Sequence[str], bases: Mapping[str, list[str]]) -> sparse.csr_array:
    """Words by words: 1 between the inflections of one word, each with itself included."""
    to_base = links(words, ([word, *bases[word]] for word in words))
    return (to_base @ to_base.T).sign()


def spelling_relations(words: Sequence[str], parts: set[str]) -> list[sparse.csr_array]:
    """To the longest of `parts` that starts a word and that ends it, back again, and to its stem's words."""

    def start(word: str) -> list[str]:
        for size in range(len(word) - 1, 2, -1):
            piece = word[:size]
            # Suffixes change the stem's last letter: `baking`, `happiness`.
            for form in piece, piece + "e", piece.removesuffix("i") + "y" * piece.endswith("i"):
                if form in parts and form != word:
                    return [form]
        return []

    def end(word: str) -> list[str]:
        return [word[cut:] for cut in range(2, len(word) - 2) if word[cut:] in parts][:1]

    starts, ends = links(words, map(start, words)), links(words, map(end, words))
    stems = np.unique(Stemmer.Stemmer("english").stemWords(list(words)), return_inverse=True)[1]
    to_stem = sparse.csr_array((np.ones(len(words), "f"), (np.arange(len(words)), stems)))
    return [starts, ends, starts.T, ends.T, starts @ starts.T, to_stem @ to_stem.T]


def meaning_relations(senses: sparse.csr_array, neighbours: sparse.csr_array) -> list[sparse.csr_array]:
    """To a word's synonyms, and to the words of neighbouring synsets."""
    weights = shares(senses)
    return [weights @ weights.T, weights @ neighbours @ weights.T]


def outside_family(relation: sparse.csr_array, family: sparse.csr_array) -> sparse.csr_array:
    """A word must not see its own rating, even through its inflections."""
    return sparse.csr_array(relation - relation.multiply(family))


def relative_features(
    features: np.ndarray, ratings: np.ndarray, relations: Sequence[sparse.csr_array]
) -> np.ndarray:
    """For each relation and column: the relatives' mean rating, and how far it is from a ridge's guess."""
    columns = []
    for rating in ratings.T:
        rated = ~np.isnan(rating)
        known = features[rated]
        standard = (rating[rated] - rating[rated].mean()) / rating[rated].std()
        values = np.zeros((len(rating), 3), np.float32)
        surprise = standard - Ridge(alpha=300).fit(known, standard).predict(known)
        values[rated] = np.column_stack([np.ones_like(standard), standard, 2 * surprise])
        for relation in relations:
            totals = relation @ values
            weight = totals[:, :1]
            columns += [totals[:, 1:] / (weight + 0.3), weight / (weight + 1)]
    return np.hstack(columns, dtype=np.float32)
