"""Where a quotation may start and end, and how natural each place is."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rerank.signals.readability.grammar import Kind, among, kinds_of
from rerank.signals.words import Words
from rerank.snippets.extracts import with_closing_marks
from rerank.text.fold import original_offsets
from rerank.text.keys import keys_of_words
from rerank.text.tokens import Gap

AWKWARD, WORD, PHRASE, SENTENCE = range(4)

_PAUSES = Gap.COMMA | Gap.COLON | Gap.DASH | Gap.BAR | Gap.ELLIPSIS
_OPENS = np.isin(np.arange(256), list(b"\"'([$#@"))
_OPENS_A_PHRASE = among(Kind.PREPOSITION, Kind.CONJUNCTION, Kind.SUBORDINATOR)
_OPENS_A_SUBJECT = among(Kind.DETERMINER, Kind.SUBJECT)
_CAN_END = among(Kind.NOUN, Kind.NAME, Kind.PLURAL, Kind.NOUN_OR_VERB, Kind.VERB_S, Kind.UNSEEN, Kind.NUMBER)
_OF = keys_of_words([b"of"])


@dataclass(frozen=True)
class Places:
    """Arrays by token."""

    opening: np.ndarray
    closing: np.ndarray
    """How natural it is to start, and to end, at the token: from AWKWARD to SENTENCE."""
    is_function_word: np.ndarray
    ends_a_line: np.ndarray
    """With no mark to end it, as a heading or a menu's item does."""
    matches: np.ndarray
    offsets: np.ndarray
    """Four rows: where the token starts and ends with the marks that belong to it, and without them."""

    @classmethod
    def of(cls, words: Words, matches: np.ndarray) -> Self:
        tokens, kinds = words.tokens, kinds_of(words)
        starts = tokens.starts - _OPENS[tokens.characters[tokens.starts - 1]]
        ends = with_closing_marks(tokens, tokens.ends)
        following = np.roll(kinds, -1)
        is_function_word = kinds <= Kind.FUNCTION

        apart = np.roll(tokens.starts, -1) > ends + (tokens.characters[ends] > ord(" "))
        married = (words.units != words.rows) & (words.units == np.roll(words.units, -1))
        before_phrase = _CAN_END[kinds] & _OPENS_A_PHRASE[following] & (np.roll(tokens.keys, -1) != _OF)
        pause = apart & (tokens.after & _PAUSES > 0)
        closing = np.where(apart & ~married & ~is_function_word, WORD, AWKWARD)
        closing[(closing == WORD) & (pause | before_phrase)] = PHRASE
        closing[tokens.sentences[1:] - 1] = SENTENCE

        opening = np.where(np.roll(apart, 1) & _OPENS_A_SUBJECT[kinds], WORD, AWKWARD)
        opening[np.roll(pause, 1)] = PHRASE
        opening[tokens.sentences[:-1]] = SENTENCE
        ends_a_line = (closing == SENTENCE) & (tokens.after & (Gap.PERIOD | Gap.EXCLAMATION) == 0)
        offsets = np.array([starts, ends, tokens.starts, tokens.ends]) - tokens.bounds[tokens.text]
        return cls(opening, closing, is_function_word, ends_a_line, matches, offsets)

    def of_text(self, tokens: slice, text: str) -> Self:
        """The part for one text, with offsets into the text as it was given."""
        *columns, offsets = (column[..., tokens] for column in vars(self).values())
        return type(self)(*columns, original_offsets(text, offsets))  # type: ignore[call-arg]
