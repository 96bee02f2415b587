"""Lexical evidence of relevance, from the candidates' texts alone. Training and scoring both call this.

Values are shares, or are standardised with a floor, so that a short or flat list stretches nothing.
Whatever is measured across the list comes from its top `SAMPLE`, so that the depth changes no value.
"""

import re

import numpy as np

from rerank.ranking.bags import Bags
from rerank.ranking.blend import SAMPLE, standardised
from rerank.ranking.candidates import Candidates
from rerank.text import ragged
from rerank.text.keys import KeyTable, keys_of_words

type Features = dict[str, np.ndarray]

_OPENING = 15  # Tokens over which the credit for an early match fades.
_PASSAGE = 60  # Tokens. Repeats count only this near, so that length alone makes none.
_DEFINING = KeyTable(keys_of_words(b"is are was were means refers".split()))
_ASKS_A_NUMBER = re.compile(
    r"\b(how (many|much|long|old|far|tall|big|often)|when|(what|which) (year|age)"
    r"|costs?|prices?|average|temperature|salary|number of|percent(age)?)\b",
    re.IGNORECASE,
)


def evidence(head: Candidates) -> Features:
    matched = _matches(head)
    promise = standardised(head.first_stage + 4 * (matched["coverage"] + matched["topic_terms"]), 1)
    bags = Bags(head.words)
    return {"first_stage": head.first_stage, **matched, **_likeness(head, bags, promise), **_form(head, bags)}


def _matches(head: Candidates) -> Features:
    """Each is a table of texts by query terms, averaged over the terms with some weights."""
    tokens, terms = head.words.tokens, head.terms
    hits = (head.matches >= 0).nonzero()[0]
    text, term = tokens.text[hits], head.matches[hits]
    cells, shape = text * len(terms) + term, (len(head), len(terms))

    def table(values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(cells, values, shape[0] * shape[1]).reshape(shape)

    counts, lengths = table(), tokens.sizes
    present = counts > 0
    saturated = counts / (counts + 0.9 * (0.6 + 0.4 * lengths / (lengths[:SAMPLE].mean() + 1))[:, None])
    early = np.zeros(shape)
    np.maximum.at(early.reshape(-1), cells, np.exp((tokens.offsets[text] - hits) / _OPENING))

    stop, noun = (terms.words[column][terms.positions] for column in ("stop", "noun"))
    weights = terms.weights * (1 - 0.9 * stop)
    # A word that the texts are about is repeated in them; "definition" and "causes" are not.
    repeats = np.log(1 + counts[:SAMPLE].sum(axis=0) / (present[:SAMPLE].sum(axis=0) + 1)) ** 2

    gaps, in_query = np.diff(hits), terms.positions[term]
    pairs = (text[1:] == text[:-1]) & (term[1:] != term[:-1]) & (stop[term[1:]] + stop[term[:-1]] == 0)

    def nearness(of_pairs: np.ndarray) -> np.ndarray:
        of_hits = np.zeros(len(hits))
        of_hits[1:] += of_pairs
        of_hits[:-1] += of_pairs
        return _mean(1 - 1 / (table(of_hits) + 1), weights)

    following = tokens.keys[np.minimum(hits + 1, tokens.offsets[text + 1] - 1)]
    return {
        "coverage": _mean(present, weights**3),
        "off_topic": ~present[:, stop == 0].any(axis=1),
        "topic_terms": _mean(saturated, weights * repeats),
        "nouns": _mean(saturated, weights * (noun + 0.05)),
        "stop_words": (present * stop).sum(axis=1) / max(len(terms), 1),
        "exact_forms": _mean(table(tokens.keys[hits] == terms.words.tokens.keys[in_query]) > 0, weights),
        "early": _mean(early, weights),
        "proximity": nearness(pairs / gaps),
        "phrases": nearness(pairs & (np.diff(term) == 1) & (gaps <= np.diff(in_query))),
        "defined": _mean(table(_DEFINING.find(following) >= 0) > 0, weights),
    }


def _likeness(head: Candidates, bags: Bags, promise: np.ndarray) -> Features:
    """Each text's tf-idf cosine with the other promising texts: pseudo-relevance feedback within the list."""
    size = min(len(head), SAMPLE)
    votes = np.exp(promise.clip(max=4))
    votes[SAMPLE:] = 0
    vote, others = votes[bags.text], votes.sum() - votes + 1
    frequency = 1 + np.log(bags.counts)

    def likeness(weights: np.ndarray) -> np.ndarray:
        vector = frequency * weights[bags.stem]
        vector /= np.sqrt(bags.by_text(vector**2) + 1)[bags.text]
        centroid = bags.by_stem(vector * vote)[bags.stem] - vector * vote
        return standardised(bags.by_text(vector * centroid) / others, 0.01) * size / (size + 10)

    rarity = (7 - bags.column("frequency")).clip(0.5, 5)
    holders = bags.by_stem(bags.text < SAMPLE)
    return {
        "likeness": likeness(rarity * (head.matches[bags.firsts] < 0)),
        "rare_likeness": likeness(rarity * np.log((size + 1) / (holders + 0.5))),
    }


def _form(head: Candidates, bags: Bags) -> Features:
    tokens = head.words.tokens
    question_marks = tokens.marks[tokens.characters[tokens.marks] == ord("?")]
    has_number = ragged.counts(~tokens.is_word, tokens.offsets) > 0
    return {
        "repetition": bags.repeats(within=_PASSAGE) / (bags.by_text(bags.counts) + 1),
        "capitals": ragged.counts(tokens.capitalised, tokens.offsets) / (tokens.sizes + 5),
        "question": np.diff(question_marks.searchsorted(tokens.bounds)) > 0,
        "number_asked": has_number & bool(_ASKS_A_NUMBER.search(head.query)),
    }


def _mean(table: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return (table * weights).sum(axis=1) / (weights.sum() or 1)
