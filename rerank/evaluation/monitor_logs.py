"""Reads logs of result snippets."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import NamedTuple

from rerank.formats import Source, error_at, read_records, record_text
from rerank.formats.fields import QUERY_IDS, Record, as_text, find_field
from rerank.formats.textfile import shown

ONE_ENGINE = "all"

_DAYS = ("date", "day", "timestamp", "datetime", "time")
_ENGINES = ("engine", "searchengine", "system")
_EPOCH = re.compile(r"(\d{9,10})(\d{3}|\.\d*)?")
_YEAR_FIRST = re.compile(r"^(\d{4})[/.-](\d\d?)[/.-](\d\d?)")


class Logged(NamedTuple):
    text: str
    query: str = ""
    engine: str = ONE_ENGINE
    day: date | None = None
    group: str = ""
    """What stands for the query in a log that has only its id."""


def read_logs(sources: Iterable[Source], *, encoding: str = "utf-8") -> Iterator[Logged]:
    """Stream records of `text` or `snippet`, and optionally `query`, `date` and `engine`."""
    dated = None
    for source in sources:
        for line, record in read_records(source, encoding=encoding):
            text = record_text(record, ("snippet", "text"), source, line)
            query, engine, when, group = (
                _optional(record, names, source, line) for names in (("query",), _ENGINES, _DAYS, QUERY_IDS)
            )
            dated = bool(when) if dated is None else dated
            if dated != bool(when):
                raise error_at(source, line, "some records have a date and some do not: give each one a date")
            try:
                day = day_of(when) if when else None
            except (ValueError, OverflowError):
                raise error_at(
                    source, line, f"cannot read the date {shown(when)}: write it like 2026-03-31"
                ) from None
            yield Logged(text, query, engine or ONE_ENGINE, day, group)


def _optional(record: Record, names: tuple[str, ...], source: Source, line: int) -> str:
    value = record.get(find_field(tuple(record), names) or "")
    return value.isoformat() if isinstance(value, date) else as_text(value, source, line).strip()


@lru_cache(maxsize=1024)
def day_of(when: str) -> date:
    """From ISO 8601 or Unix time. A time with a zone counts in UTC. `01/02/2026` is refused as ambiguous."""
    if epoch := _EPOCH.fullmatch(when):
        return datetime.fromtimestamp(int(epoch[1]), UTC).date()
    moment = datetime.fromisoformat(
        _YEAR_FIRST.sub(lambda parts: "{}-{:0>2}-{:0>2}".format(*parts.groups()), when)
    )
    return (moment.astimezone(UTC) if moment.tzinfo else moment).date()
