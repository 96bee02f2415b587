"""Concrete terms from a query's top results (Tanaka et al. 2013, section 6.1)."""

from collections import Counter

import numpy as np

from rerank.ranking.bags import Bags
from rerank.ranking.results import Ranking

FEEDBACK = 10
"""Terms come from this many of the best results."""

_CONCRETE = 3.5


def suggest_terms(ranking: Ranking, count: int = 5) -> list[str]:
    """Concrete words, best first, that several top results share and that the query lacks."""
    top = ranking.candidates[ranking.order[:FEEDBACK]]
    words, bags = top.words, Bags(top.words)
    tokens = words.tokens
    rate = bags.counts / (np.diff(tokens.offsets)[bags.text] + 50)
    english = 10 ** (bags.column("frequency").clip(min=3) - 9)
    texts = bags.by_stem(np.ones(len(rate)))
    value = bags.by_stem(np.sqrt(rate)) * np.log(bags.by_stem(rate) / max(bags.size, 1) / english)

    fits = (words["concreteness"] >= _CONCRETE) & (words["name"] < 0.5) & (top.matches < 0)
    fits &= tokens.lengths > 2
    fits[words.unseen] = False
    terms: list[str] = []
    for stem in np.argsort(-value, kind="stable"):
        if len(terms) >= count or value[stem] <= 0:
            break
        uses = bags.positions[bags.stem_offsets[stem] : bags.stem_offsets[stem + 1]]
        if texts[stem] > 1 and fits[uses].mean() >= 0.5:
            terms.append(Counter(tokens.spellings(uses[fits[uses]])).most_common(1)[0][0].decode())
    return terms
