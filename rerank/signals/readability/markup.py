"""Snippets as engines give them."""

import html
import re
from collections.abc import Sequence

import numpy as np

from rerank.signals.matching import QueryTerms
from rerank.signals.models import Models
from rerank.signals.words import Words

_HIGHLIGHT = re.compile(r"</?(?:b|em|i|u|strong|mark|span|font|wbr)(?:\s[^<>]{0,200})?/?>", re.IGNORECASE)
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{1,32};)")  # Logs often escape a text that was escaped already.


def without_markup(snippet: str) -> str:
    """What the reader sees. Tags other than those that engines add stay: they are code in the snippet."""
    if "<" in snippet:
        snippet = _LINE_BREAK.sub(" ", _HIGHLIGHT.sub("", snippet))
    return _ENTITY.sub(lambda found: html.unescape("&" + found[1]), snippet) if "&" in snippet else snippet


def read_snippets(queries: Sequence[str], texts: Sequence[str], models: Models) -> tuple[Words, np.ndarray]:
    """The snippets' words, and which of them are words of their own query."""
    words = Words.of(map(without_markup, texts), models.lexicon)
    distinct = {query: number for number, query in enumerate(dict.fromkeys(queries))}
    query_of_text = np.array([distinct[query] for query in queries], np.int64)
    return words, QueryTerms(list(distinct), models.lexicon).match(words, query_of_text) >= 0
