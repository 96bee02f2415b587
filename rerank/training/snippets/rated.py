"""Rated snippets, from the research data or from a user's file."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rerank.formats import Source, error_at, read_records, record_text
from rerank.formats.fields import QUERY_IDS, find_field
from rerank.signals.models import Models
from rerank.signals.readability import read_snippets
from rerank.signals.words import Words
from rerank.training.data import data_path
from rerank.training.scale import record_rating

FEWEST_SNIPPETS = 100
FEWEST_GROUPS = 20


@dataclass(frozen=True)
class Rated:
    """Arrays with an item for each snippet. Those of one group never fall on both sides of a split."""

    queries: np.ndarray
    texts: np.ndarray
    labels: np.ndarray
    groups: np.ndarray
    is_real: np.ndarray
    """Whether a search engine made the snippet."""

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, which: np.ndarray) -> Self:
        return type(self)(*(column[which] for column in vars(self).values()))

    def read(self, models: Models) -> tuple[Words, np.ndarray]:
        return read_snippets(self.queries.tolist(), self.texts.tolist(), models)


def research_snippets(models: Models) -> Rated:
    """The model-labelled snippets: real ones, and extracts cut from passages and pages."""
    records = [record for _, record in read_records(data_path("labels/snippets.jsonl.gz"))]
    rows = [
        (each["query"], each["text"], each["readability"], each["group"], "extract" not in each["source"])
        for each in records
    ]
    return _scorable(rows, models)


def read_rated(source: Source, models: Models, encoding: str, scale: tuple[float, float]) -> Rated:
    """Records of `text` and `readability`, grouped by `group`, a query's id or `query` if they have one."""
    rows = []
    for line, record in read_records(source, encoding=encoding):
        text = record_text(record, ("text", "snippet"), source, line)
        rating = record_rating(record, ("readability", "rating", "label", "score"), scale, source, line)
        if rating is None:
            continue
        query = record_text(record, "query", source, line) if "query" in record else ""
        group = record.get(find_field(tuple(record), ("group", *QUERY_IDS)) or "")
        rows.append((query, text, rating, query or text if group in (None, "") else str(group), True))

    rated = _scorable(rows, models)
    groups = len(set(rated.groups))
    if len(rated) < FEWEST_SNIPPETS or groups < FEWEST_GROUPS:
        problem = f"rates {len(rated)} snippets in English, of {groups} queries"
        raise error_at(
            source, None, f"{problem}: give at least {FEWEST_SNIPPETS}, of {FEWEST_GROUPS} queries"
        )
    if not np.ptp(rated.labels):
        raise error_at(source, None, "every rating is the same: rate both good snippets and bad")
    return rated


def _scorable(rows: list[tuple[str, str, float, str, bool]], models: Models) -> Rated:
    kinds = (object, object, float, object, bool)
    rated = Rated(*(np.array([row[place] for row in rows], kind) for place, kind in enumerate(kinds)))
    return rated[rated.read(models)[0].scorable]
