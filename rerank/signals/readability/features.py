"""What the default model measures, beyond the paper's features: fragments, cuts, and signs of junk."""

import numpy as np

from rerank.signals.readability.cuts import Cut, end_cuts, start_cuts
from rerank.signals.readability.grammar import Kind
from rerank.signals.readability.layout import Join, Layout
from rerank.signals.readability.paper import surface_features
from rerank.text import ragged
from rerank.text.keys import KeyTable, combine, keys_of_words
from rerank.text.tokens import Gap

type Features = dict[str, np.ndarray]

_IS_CODE = np.isin(np.arange(256), list(b"{}<=_\\"))
_IS_CODE_OR_CALL = _IS_CODE | np.isin(np.arange(256), list(b"();>"))
_NAVIGATION = KeyTable(
    keys_of_words(
        b"home menu login log logout sign register account cart checkout contact privacy policy terms copyright "
        b"sitemap faq faqs help search subscribe newsletter share print email next previous skip click links "
        b"categories tags archive archives comments advertise careers facebook twitter".split()
    )
)


def features_of(layout: Layout, openers: KeyTable) -> Features:
    """Every feature but those of the n-grams."""
    paper = surface_features(layout.words, layout.is_hit)
    return paper | _fragments(layout) | _clauses(layout) | _cuts(layout, openers) | _junk(layout)


def _fragments(layout: Layout) -> Features:
    fragments, tokens = layout.fragments, layout.tokens
    per_snippet = tokens.per_text(fragments)
    sizes = ragged.sizes(fragments)
    capitals = ragged.counts(tokens.capitalised, fragments) / sizes
    function_words = ragged.counts(layout.is_function_word, fragments) / sizes
    # Negated, so that one reduction gives the least as well as the most.
    extremes = np.array([sizes, -sizes, capitals, -capitals, -function_words]).T
    longest, shortest, most, fewest, barest = ragged.reduce(np.maximum, extremes, per_snippet).T
    return {
        "words": layout.sizes,
        "longest_fragment": longest,
        "shortest_fragment": -shortest,
        "most_capitalised_fragment": most,
        "least_capitalised_fragment": -fewest,
        "barest_fragment": -barest,
    }


def _clauses(layout: Layout) -> Features:
    per_snippet, sizes = layout.tokens.per_text(layout.clauses), layout.clause_sizes
    prose = layout.clause_has_verb & (sizes >= 5)
    whole = prose & layout.clause_opens & (layout.clause_ends <= Join.EXCLAMATION)
    parts = np.array([sizes * prose, sizes * whole, sizes * sizes, sizes <= 3, ~prose]).T
    in_prose, in_whole, squares, scraps, verbless = ragged.sums(parts, per_snippet).T
    words = np.maximum(layout.sizes, 1)
    return {
        "clauses": ragged.sizes(per_snippet),
        "clause_size": squares / words,
        "in_prose": in_prose / words,
        "in_whole_sentences": in_whole / words,
        "scraps": scraps,
        "verbless_clauses": verbless,
    }


def _cuts(layout: Layout, openers: KeyTable) -> Features:
    (lasts, ends), (firsts, starts) = end_cuts(layout, openers), start_cuts(layout)
    snippets = layout.tokens.offsets.searchsorted(np.concatenate([lasts, firsts]), side="right") - 1
    count = len(layout.sizes)
    table = np.bincount(
        np.concatenate([ends, starts]) * count + snippets, minlength=len(CUT_FEATURES) * count
    )

    fragments = layout.fragments
    hits = layout.is_hit.nonzero()[0]
    fragment = fragments.searchsorted(hits, side="right")
    stranded = (layout.after[hits] == Join.ELLIPSIS) | (fragments[fragment] - fragments[fragment - 1] <= 2)
    return dict(zip(CUT_FEATURES, table.reshape(len(CUT_FEATURES), count), strict=True)) | {
        "cut_ends": layout.count(lasts),
        "cut_starts": layout.count(firsts),
        "stranded_hits": layout.count(hits[stranded]),
    }


CUT_FEATURES = [f"broken_{cut.name.lower()}" for cut in Cut]


def _junk(layout: Layout) -> Features:
    tokens = layout.tokens
    marks, mark_offsets = tokens.characters[tokens.marks], tokens.marks.searchsorted(tokens.bounds)
    after_call = _IS_CODE_OR_CALL.take(marks) & _IS_CODE_OR_CALL.take(tokens.characters[tokens.marks + 1])
    crumbs = (marks == ord(">")) & (tokens.characters[tokens.marks - 1] == ord(" "))
    unlisted = ((layout.words["listed"] == 0) | (layout.kinds == Kind.UNSEEN)).nonzero()[0]
    unlisted = unlisted[tokens.is_word[unlisted] & (layout.cases[unlisted] == 0)]
    # A word that touches marks is more likely part of an address or of code than misspelt.
    free = (tokens.characters[tokens.starts[unlisted] - 1] <= ord(" ")) & (
        layout.after[unlisted] != Join.SHORT_STOP
    )
    content = (~layout.is_function_word).nonzero()[0]
    pairs = (layout.after == Join.SPACE).nonzero()[0]
    return {
        "capitalised": layout.share(tokens.capitalised),
        "all_capitals": layout.share(tokens.all_capitals),
        "function_words": layout.share(layout.is_function_word),
        "verbs": ragged.sums(layout.words["verb"], tokens.offsets) / np.maximum(layout.sizes, 1),
        "numbers": layout.share(layout.kinds == Kind.NUMBER),
        "commas": layout.share(layout.after == Join.COMMA),
        "navigation": layout.share(_NAVIGATION.find(tokens.keys) >= 0),
        "bars": ragged.counts(layout.after == Join.BAR, tokens.offsets) + ragged.counts(crumbs, mark_offsets),
        "misspelt": layout.count(unlisted[free]),
        "code": ragged.counts(_IS_CODE.take(marks) | after_call, mark_offsets),
        "garbage": ragged.counts(tokens.mark_gaps == Gap.GARBAGE, mark_offsets),
        "symbols": ragged.counts(tokens.mark_gaps == Gap.SYMBOL, mark_offsets),
        "repeated_words": _repeats(layout, content, tokens.keys[content]),
        "repeated_pairs": _repeats(layout, pairs, combine(tokens.keys[pairs], tokens.keys[pairs + 1])),
    }


def _repeats(layout: Layout, positions: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The share of each snippet's tokens whose key came earlier in it."""
    ordered = np.sort(layout.tokens.text[positions] << 32 | (keys >> np.uint64(32)).view(np.int64))
    repeats = ordered[1:][ordered[1:] == ordered[:-1]] >> 32
    return np.bincount(repeats, minlength=len(layout.sizes)) / np.maximum(layout.sizes, 1)
