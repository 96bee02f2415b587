"""Where a quotation may start and end, and how natural each place is."""

import numpy as np

from rerank.signals.lexicon import Lexicon
from rerank.signals.matching import QueryTerms
from rerank.signals.readability.grammar import Kind, among, kinds_of
from rerank.signals.words import Words
from rerank.snippets.extracts import with_closing_marks
from rerank.text import ragged
from rerank.text.fold import original_offsets
from rerank.text.keys import keys_of_words
from rerank.text.tokens import Gap

AWKWARD, WORD, PHRASE, SENTENCE = range(4)
MARK = len(" ...")

_PAUSES = Gap.COMMA | Gap.COLON | Gap.DASH | Gap.BAR | Gap.ELLIPSIS
_OPENS = np.isin(np.arange(256), list(b"\"'([$#@"))
_OPENS_A_PHRASE = among(Kind.PREPOSITION, Kind.CONJUNCTION, Kind.SUBORDINATOR)
_OPENS_A_SUBJECT = among(Kind.DETERMINER, Kind.SUBJECT)
_CAN_END = among(Kind.NOUN, Kind.NAME, Kind.PLURAL, Kind.NOUN_OR_VERB, Kind.VERB_S, Kind.UNSEEN, Kind.NUMBER)
_OF = keys_of_words([b"of"])


class Places:
    """Arrays by token, for a batch of texts. Starts and ends point into `source`, which joins the texts."""

    def __init__(self, texts: list[str], terms: QueryTerms, lexicon: Lexicon) -> None:
        words = Words.of(texts, lexicon)
        self.tokens = tokens = words.tokens
        self.matches = terms.match(words)
        kinds = kinds_of(words)
        self.is_function_word = kinds <= Kind.FUNCTION
        starts = tokens.starts - _OPENS.take(tokens.characters[tokens.starts - 1])
        ends = with_closing_marks(tokens, tokens.ends)

        apart = ragged.following(tokens.starts) > ends + (tokens.characters[ends] > ord(" "))
        married = (words.units != words.rows) & (words.units == ragged.following(words.units))
        before_phrase = _CAN_END.take(kinds) & ragged.following(
            _OPENS_A_PHRASE.take(kinds) & (tokens.keys != _OF)
        )
        pause = apart & (tokens.after & _PAUSES > 0)
        self.closing = closing = np.where(apart & ~married & ~self.is_function_word, WORD, AWKWARD)
        """How natural it is to end at the token: from AWKWARD to SENTENCE."""
        closing[(closing == WORD) & (pause | before_phrase)] = PHRASE
        closing[tokens.sentences[1:] - 1] = SENTENCE

        self.opening = opening = np.where(
            ragged.previous(apart) & _OPENS_A_SUBJECT.take(kinds), WORD, AWKWARD
        )
        opening[ragged.previous(pause)] = PHRASE
        opening[tokens.sentences[:-1]] = SENTENCE
        self.ends_a_line = (closing == SENTENCE) & (tokens.after & (Gap.PERIOD | Gap.EXCLAMATION) == 0)
        """With no mark to end it, as a heading or a menu's item does."""

        self.source = " ".join(["", *texts])  # As `Tokens` joins them.
        offsets = original_offsets(self.source, np.array([starts, ends, tokens.starts, tokens.ends]))
        # A token with the punctuation that belongs to it, without, and with the ellipsis that a cut needs.
        self.starts, self.ends, self.bare_starts, self.bare_ends = offsets
        self.marked_starts = self.starts - MARK * (opening < SENTENCE)
        self.marked_ends = self.ends + MARK * (closing < SENTENCE)
