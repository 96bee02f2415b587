"""A rough grammar: the kind of each token, from the lexicon's parts of speech and lists of closed classes."""

from functools import lru_cache

import numpy as np

from rerank.signals.lexicon import Lexicon
from rerank.signals.words import Words
from rerank.text.keys import keys_of_words

KINDS = range(23)


class Kind:
    """Plain numbers, like `Gap` and `Join`: NumPy is several times slower with the members of an enum."""

    DETERMINER, PREPOSITION, CONJUNCTION, SUBORDINATOR, AUXILIARY, SUBJECT, FUNCTION = KINDS[:7]
    MONTH, STREET, NOUN, NAME, NOUN_OR_VERB, VERB, ADJECTIVE, OTHER = KINDS[7:15]
    PLURAL, VERB_S, PAST, GERUND, ADVERB, UNSEEN, NUMBER, FOREIGN = KINDS[15:]


_CLOSED = {
    Kind.DETERMINER: b"a an the my your his its our their every each another these those this some any",
    Kind.PREPOSITION: b"of in to for with on at by from about into over after under between through during "
    b"without before against among within across toward towards upon via per near like as than including",
    Kind.CONJUNCTION: b"and or but nor",
    Kind.SUBORDINATOR: b"that which who whom whose when where while because although though if unless whether "
    b"since until whereas how why what",
    Kind.AUXILIARY: b"is are was were am be been being has have had do does did will would can could shall should "
    b"may might must isn't aren't wasn't weren't hasn't haven't don't doesn't didn't won't wouldn't can't cannot "
    b"couldn't shouldn't i'm i've i'll i'd you're you've you'll we're we've we'll they're they've they'll",
    Kind.SUBJECT: b"i we he she they you it there",
    Kind.MONTH: b"january february march april june july august september october november december "
    b"jan feb mar apr jun jul aug sep sept oct nov dec",
    Kind.STREET: b"street st avenue ave road rd boulevard blvd lane drive suite",
}
_MAY = keys_of_words([b"may"])
_INFLECTED = {
    b"s": {Kind.NOUN: Kind.PLURAL, Kind.NOUN_OR_VERB: Kind.VERB_S, Kind.VERB: Kind.VERB_S},
    b"ed": dict.fromkeys((Kind.VERB, Kind.NOUN_OR_VERB), Kind.PAST),
    b"ng": dict.fromkeys((Kind.VERB, Kind.NOUN_OR_VERB), Kind.GERUND),
    b"ly": {Kind.OTHER: Kind.ADVERB},
}


def among(*kinds: int) -> np.ndarray:
    """A table that says of each kind whether it is one of these."""
    return np.isin(KINDS, kinds)


def kinds_of(words: Words) -> np.ndarray:
    tokens = words.tokens
    endings = _ENDINGS[tokens.lower.take(tokens.ends - 2), tokens.lower.take(tokens.ends - 1)]
    kinds = _WITH_ENDING.take(_kinds_of_rows(words.lexicon).take(words.rows) + endings)
    kinds[(tokens.keys == _MAY) & tokens.capitalised] = Kind.MONTH
    kinds[words.unseen] = Kind.UNSEEN
    kinds[tokens.initials > 127] = Kind.FOREIGN
    return kinds


def _ending_tables() -> tuple[np.ndarray, np.ndarray]:
    """By a word's last two letters, where its part of the second table starts; there, what each kind becomes."""
    starts = np.zeros((256, 256), np.uint8)
    kinds = list(KINDS)
    for ending, changes in _INFLECTED.items():
        starts[(..., *ending)] = len(kinds)
        kinds += [changes.get(kind, kind) for kind in KINDS]
    starts[ord("s"), ord("s")] = starts[ord("'"), ord("s")] = 0
    return starts, np.array(kinds, np.uint8)


_ENDINGS, _WITH_ENDING = _ending_tables()


@lru_cache(maxsize=4)
def _kinds_of_rows(lexicon: Lexicon) -> np.ndarray:
    noun, verb = lexicon["noun"], lexicon["verb"]
    tests = {
        Kind.FUNCTION: lexicon["stop"] > 0,
        Kind.ADJECTIVE: lexicon["adjective"] > 0.5,
        Kind.VERB: verb > 0.7,
        Kind.NOUN_OR_VERB: verb > 0.25,
        Kind.NAME: lexicon["name"] > 0.7,
        Kind.NOUN: noun > 0.4,
    }
    kinds = np.select(list(tests.values()), list(tests), Kind.OTHER).astype(np.uint8)
    for kind, listed in _CLOSED.items():
        kinds[lexicon.words.find(keys_of_words(listed.split()))] = kind
    kinds[lexicon.blank] = Kind.NUMBER
    return kinds
