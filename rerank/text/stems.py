"""Porter's stems, as Lucene gives them."""

import re

import Stemmer

# The words that Lucene's English analyzer drops, so that they play no part in a query.
LUCENE_STOP_WORDS = (
    b"a an and are as at be but by for if in into is it no not of on or such that the their then there "
    b"these they this to was will with"
).split()

# Lucene follows Porter's own code, which differs from Snowball in these few endings.
_LATE_ENDING = re.compile(rb"(?:[aeiou]|[^aeiou]y)[^aeiou].*(?:bl|log)(?:y|ys|ying|i|is|ies|ied)$")
_RARE_DOUBLES = tuple(bytes([letter, letter]) for letter in b"chjkqvwx")


def stems(words: list[bytes]) -> list[bytes]:
    """The stem of each lower-case word."""
    stemmer = Stemmer.Stemmer("porter", 0)  # Not thread-safe, and cheap to make.
    found = stemmer.stemWords(words)
    for index, (word, stem) in enumerate(zip(words, found, strict=True)):
        if len(word) <= 2:
            found[index] = word
        elif stem.endswith((b"bli", b"logi")) and _LATE_ENDING.search(word[-24:]):
            found[index] = stemmer.stemWord(stem[:-1] + b"e") if stem.endswith(b"bli") else stem[:-1]
        elif stem.endswith(_RARE_DOUBLES) and word[len(stem) :] in (b"ed", b"ing", b"ings"):
            found[index] = stem[:-1]
    return found
