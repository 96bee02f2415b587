"""Which terms share a sentence, in a corpus."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from rerank.text import ragged
from rerank.text.batches import batches
from rerank.text.keys import KeyTable, keys_of_words
from rerank.text.tokens import Tokens

SENSE_VERBS = {
    "sight": ["see", "sees", "saw", "seen"],
    "hearing": ["hear", "hears", "heard"],
    "taste": ["taste", "tastes", "tasted"],
    "smell": ["smell", "smells", "smelled", "smelt"],
    "touch": ["touch", "touches", "touched"],
}


def shared_sentences(texts: Iterable[str], terms: Sequence[str]) -> sparse.csr_array:
    """Terms by terms: how many sentences hold both. The diagonal counts those that hold the one."""
    table, size = _table(terms), len(terms)
    shared = sparse.csr_array((size, size), dtype=np.int64)
    for tokens in _tokenised(texts):
        holds = _holds(tokens, table.find(tokens.keys), size)
        shared += holds.T @ holds
    return shared


def sense_cooccurrence(texts: Iterable[str], terms: Sequence[str]) -> pd.DataFrame:
    """The paper's Cooc, by term and sense.

    That is the sum, over a sense's verbs, of the sentences that match "verb * term" over those with either word.
    """
    verbs = [verb for forms in SENSE_VERBS.values() for verb in forms]
    term_table, verb_table, size = _table(terms), _table(verbs), len(terms)
    with_term, with_verb = np.zeros(size), np.zeros((len(verbs), 1))
    with_both, in_order = np.zeros((2, len(verbs), size))
    for tokens in _tokenised(texts):
        term_at, verb_at = term_table.find(tokens.keys), verb_table.find(tokens.keys)
        holds_term, holds_verb = _holds(tokens, term_at, size), _holds(tokens, verb_at, len(verbs))
        with_term += holds_term.sum(axis=0)
        with_verb += holds_verb.sum(axis=0)[:, None]
        with_both += (holds_verb.T @ holds_term).toarray()
        sentence = ragged.owners(tokens.sentences)
        for verb in range(len(verbs)):
            places = np.flatnonzero(verb_at == verb)
            sentences, first = np.unique(sentence[places], return_index=True)
            for start, end in zip(places[first] + 1, tokens.sentences[sentences + 1], strict=True):
                later = term_at[start:end]
                in_order[verb, later[later >= 0]] += 1  # once, however often a term comes
    rates = pd.DataFrame((in_order / np.maximum(with_verb + with_term - with_both, 1)).T, terms, verbs)
    return pd.DataFrame({sense: rates[forms].sum(axis=1) for sense, forms in SENSE_VERBS.items()})


def _table(words: Sequence[str]) -> KeyTable:
    return KeyTable(keys_of_words([word.encode() for word in words]))


def _tokenised(texts: Iterable[str]) -> Iterator[Tokens]:
    return map(Tokens.of, batches(texts, len))


def _holds(tokens: Tokens, found: np.ndarray, size: int) -> sparse.csr_array:
    """Sentences by words: 1 where one holds the other. `found` is each token's word, or -1."""
    places = np.flatnonzero(found >= 0)
    cells = ragged.owners(tokens.sentences)[places], found[places]
    return sparse.csr_array((np.ones(len(places), np.int64), cells), (len(tokens.sentences) - 1, size)).sign()
