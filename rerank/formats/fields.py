"""What users call their columns, and how a cell becomes an id, a text or a number."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from rerank.formats.limits import MAX_ID
from rerank.formats.textfile import Source, error_at, shown

type Record = dict[str, Any]
type Names = str | Sequence[str]

# Names are compared as `plain` leaves them. Where a file has several, the first listed wins.
DOC_IDS = ("docid", "docno", "documentid", "corpusid", "passageid", "pid")
QUERY_IDS = ("qid", "queryid", "topicid", "questionid", "queryno", "topicno", "topicnumber", "querynumber")
DOC_TEXTS = ("contents", "text", "content", "body", "passage", "segment", "abstract", "document", "html")
QUERY_TEXTS = ("query", "text", "title", "querytext", "question", "contents")
LABELS = ("label", "score", "grade", "rating", "rel", "value", "judgment", "judgement", "relevant")
ASPECTS = ("relevance", "concreteness", "comprehensibility", "readability", "understandability")
JUDGES = (
    "judge",
    "judgeid",
    "annotator",
    "annotatorid",
    "assessor",
    "rater",
    "raterid",
    "worker",
    "workerid",
)
COLUMN_NAMES = frozenset(DOC_IDS + QUERY_IDS + DOC_TEXTS + QUERY_TEXTS + LABELS + ASPECTS + JUDGES) | {
    "id",
    "doc",
    "topic",
    "word",
    "snippet",
    "rank",
    "iteration",
    "iter",
    "q0",
}

NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "null", "none"}
NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class SemicolonRecord(dict[str, Any]):
    """A row of a CSV with semicolons. Spreadsheets write those where the comma is the decimal mark."""


def plain(name: str) -> str:
    """A column's name without case, spaces or punctuation: `Query ID` and `query-id` are `queryid`."""
    return "".join(filter(str.isalnum, name.lower())) or name


@lru_cache(maxsize=256)
def find_field(keys: tuple[str, ...], names: str | tuple[str, ...]) -> str | None:
    """The key that goes by the earliest of `names`."""
    for name in [names] if isinstance(names, str) else names:
        for key in [name] if name in keys else keys:
            if plain(key) == plain(name):
                return key
    return None


def listed(keys: Iterable[str]) -> str:
    names = [shown(key) for key in keys]
    return ", ".join(names[:12]) + (", ..." if len(names) > 12 else "") or "none"


def need_field(record: Record, names: Names, source: Source, line: int, cure: str = "add it") -> str:
    """The record's key for a field that it must have."""
    names = (names,) if isinstance(names, str) else tuple(names)
    key = find_field(tuple(record), names)
    if key is None:
        raise error_at(source, line, f"no {names[0]!r} field (it has {listed(record)}): {cure}")
    return key


def as_id(value: object, source: Source, line: int | None) -> str:
    """An id as text. `007` and `NA` stay as they are; the number 7 is "7"."""
    parts = (value if type(value) is str else _id_text(value, source, line)).split(None, 1)
    if not parts:
        raise error_at(source, line, "the id is missing: give every record one")
    if len(parts) > 1:
        problem = "has white space, which a run cannot carry: replace it with _"
        raise error_at(source, line, f"the id {shown(value)} {problem}")
    if len(parts[0]) > MAX_ID:
        raise error_at(source, line, f"the id is longer than {MAX_ID:,} characters: check the id column")
    return parts[0]


def _id_text(value: object, source: Source, line: int | None) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)  # pandas turns a column of whole numbers into floats
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal | None):
        raise error_at(source, line, f"the id {shown(value)} is not text or a whole number: put it in quotes")
    return "" if value is None else str(value)


def as_text(value: object, source: Source, line: int) -> str:
    """A text field. Null is empty, and a list of texts becomes paragraphs."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, list | tuple) and all(isinstance(part, str) for part in value):
        return "\n\n".join(value)
    raise error_at(
        source, line, f"expected text, found a value of type {type(value).__name__}: use a text field"
    )


def as_number(value: object, source: Source, line: int, *, decimal_comma: bool = False) -> float | None:
    """A finite number, or None for a blank. `3,5` is 3.5; `3,500` is only where commas are decimal marks."""
    if isinstance(value, bool):
        return float(value)
    if not isinstance(value, str | int | float | Decimal | None):
        raise error_at(source, line, f"expected a number, found a value of type {type(value).__name__}")
    text = str(value).strip().replace("−", "-")
    if text.lower() in NO_VALUE:
        return None
    if not decimal_comma and THOUSANDS.fullmatch(text):
        choices = f"{text.replace(',', '.')} or {text.replace(',', '')}"
        raise error_at(source, line, f"{text!r} can be read in two ways: write {choices}")
    if not NUMBER.fullmatch(text) or not math.isfinite(number := float(text.replace(",", "."))):
        raise error_at(source, line, f"{shown(value)} is not a number: write one such as 3 or 3.5")
    return number


def record_id(record: Record, field: Names, source: Source, line: int) -> str:
    """The id in `field`, which is a name or several in order of preference."""
    return as_id(record[need_field(record, field, source, line)], source, line)


def record_text(record: Record, field: Names, source: Source, line: int) -> str:
    """The text in `field`; empty if it is null."""
    return as_text(record[need_field(record, field, source, line)], source, line)


def record_number(record: Record, field: Names, source: Source, line: int) -> float | None:
    """The number in `field`; None if it is blank."""
    value = record[need_field(record, field, source, line)]
    return as_number(value, source, line, decimal_comma=isinstance(record, SemicolonRecord))
