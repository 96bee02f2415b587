"""The kinds of bad cut in table 3 of Kanungo and Orr, told from the words that are left beside the cut."""

from enum import IntEnum, auto

import numpy as np

from rerank.signals.readability.grammar import KINDS, Kind
from rerank.signals.readability.layout import Join, Layout
from rerank.text.keys import KeyTable
from rerank.text.tokens import Gap


class Cut(IntEnum):
    OTHER = 0
    PREPOSITIONAL_PHRASE = auto()
    CONJUNCTION = auto()
    NOUN_PHRASE = auto()
    EXPRESSION = auto()
    VERB_PHRASE = auto()
    ADVERB = auto()
    ADDRESS = auto()
    PHONE_NUMBER = auto()
    DATE = auto()


def _by_kind(kinds: dict[Cut, tuple[int, ...]]) -> np.ndarray:
    table = np.zeros(len(KINDS), np.int64)
    for cut, listed in kinds.items():
        table[list(listed)] = cut
    return table


_BY_LAST_WORD = _by_kind(
    {
        Cut.PREPOSITIONAL_PHRASE: (Kind.PREPOSITION,),
        Cut.CONJUNCTION: (Kind.CONJUNCTION, Kind.SUBORDINATOR),
        Cut.NOUN_PHRASE: (Kind.DETERMINER, Kind.ADJECTIVE),
        Cut.VERB_PHRASE: (Kind.SUBJECT, Kind.AUXILIARY, Kind.VERB, Kind.PAST, Kind.GERUND),
        Cut.ADVERB: (Kind.ADVERB,),
        Cut.DATE: (Kind.MONTH,),
    }
)
_BY_FIRST_WORD = _by_kind(
    {
        Cut.PREPOSITIONAL_PHRASE: (Kind.PREPOSITION,),
        Cut.CONJUNCTION: (Kind.CONJUNCTION,),
        Cut.NOUN_PHRASE: (Kind.NOUN, Kind.PLURAL, Kind.ADJECTIVE),
        Cut.VERB_PHRASE: (Kind.AUXILIARY, Kind.VERB, Kind.VERB_S, Kind.PAST),
    }
)


def end_cuts(layout: Layout, openers: KeyTable) -> tuple[np.ndarray, np.ndarray]:
    """The last token of each fragment that stops short, and its `Cut`. `openers` often begin an expression."""
    lasts = layout.fragments[1:] - 1
    joins, kinds = layout.after[lasts], layout.kinds[lasts]
    # With no ellipsis, only a word that cannot end a sentence shows the cut.
    is_cut = (joins >= Join.COMMA_AND_ELLIPSIS) | ((joins == Join.EDGE) & (kinds <= Kind.CONJUNCTION))
    lasts, joins, kinds = lasts[is_cut], joins[is_cut], kinds[is_cut]
    # The three tokens before, but none of another fragment.
    earlier = np.maximum(lasts[:, None] - np.arange(1, 4), layout.fragments[:-1][is_cut, None])
    previous = earlier[:, 0]
    previous_kinds, lengths = layout.kinds[previous], layout.tokens.lengths
    capital, number = layout.cases[lasts] > 0, (kinds == Kind.NUMBER) & (previous < lasts)

    cuts = _BY_LAST_WORD.take(kinds)
    cuts[(cuts == Cut.OTHER) & (openers.find(layout.tokens.keys[lasts]) >= 0)] = Cut.EXPRESSION
    begins_a_name = capital & (layout.cases[previous] == 0) & (kinds > Kind.NAME) & (kinds < Kind.UNSEEN)
    cuts[begins_a_name] = Cut.EXPRESSION
    cuts[joins == Join.COMMA_AND_ELLIPSIS] = Cut.OTHER
    cuts[(kinds == Kind.STREET) & capital & (layout.kinds[earlier] == Kind.NUMBER).any(axis=1)] = Cut.ADDRESS
    day_or_hour = (previous_kinds == Kind.MONTH) | (layout.tokens.after[lasts] & Gap.COLON > 0)
    cuts[number & (lengths[lasts] <= 2) & day_or_hour] = Cut.DATE
    area_code = (previous_kinds == Kind.NUMBER) & (lengths[previous] == 3)
    cuts[number & (lengths[lasts] == 3) & area_code] = Cut.PHONE_NUMBER
    return lasts, cuts


def start_cuts(layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """The first token of each fragment that starts inside a sentence, and its `Cut`."""
    firsts = layout.fragments[:-1]
    kinds, lower = layout.kinds[firsts], layout.cases[firsts] == 0
    is_cut = (layout.before[firsts] > Join.EDGE) & (lower | (kinds == Kind.STREET))
    firsts, kinds, lower = firsts[is_cut], kinds[is_cut], lower[is_cut]
    following = np.minimum(firsts + 1, layout.fragments[1:][is_cut] - 1)
    lengths, joins = layout.tokens.lengths, layout.after[firsts]
    numbers = (kinds == Kind.NUMBER) & (layout.kinds[following] == Kind.NUMBER) & (lengths[following] == 4)

    cuts = _BY_FIRST_WORD.take(kinds)
    cuts[~lower] = Cut.ADDRESS
    cuts[numbers & (lengths[firsts] <= 2) & (joins == Join.COMMA)] = Cut.DATE
    cuts[numbers & (lengths[firsts] == 3) & (joins == Join.TOUCH)] = Cut.PHONE_NUMBER
    return firsts, cuts
