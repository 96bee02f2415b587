"""Judged labels such as concreteness, and the scale they are on."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from statistics import median

from rerank.errors import RerankError
from rerank.evaluation.agreement import Agreement, agreement
from rerank.formats import Source, error_at, read_judgments


@dataclass(frozen=True)
class Scale:
    """A label's range. Where a low label is the better one, `worst` is above `best`."""

    worst: float = 1
    best: float = 5

    def __post_init__(self) -> None:
        if self.worst == self.best or not math.isfinite(self.best - self.worst):
            raise RerankError(f"a label scale needs two different ends, such as 1:5, not {self}")

    def __str__(self) -> str:
        return f"{self.worst:g} (worst) to {self.best:g} (best)"

    def __contains__(self, label: float) -> bool:
        return 0 <= self.gain(label) <= self.gain(self.best)

    @property
    def direction(self) -> int:
        return 1 if self.best > self.worst else -1

    @property
    def default_threshold(self) -> float:
        """Three quarters of the way up: 4 on the scale of Tanaka et al. (2013), as they chose."""
        return self.worst + 0.75 * (self.best - self.worst)

    def gain(self, label: float) -> float:
        """The label's height above the bottom of the scale."""
        return (label - self.worst) * self.direction


@dataclass(frozen=True)
class Labels:
    """Labels by query and document, or by document alone."""

    by_query: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    by_document: Mapping[str, float] = field(default_factory=dict)
    scale: Scale = Scale()
    agreement: Agreement | None = None

    def __post_init__(self) -> None:
        if bool(self.by_query) == bool(self.by_document):
            raise RerankError("give labels either by query and document or by document alone")
        for labels in (self.by_document, *self.by_query.values()):
            for label in set(labels.values()):
                if label not in self.scale:
                    raise RerankError(_off_scale(label, self.scale))

    def of(self, query: str) -> Mapping[str, float]:
        """{document: label} under one query."""
        return self.by_query.get(query, self.by_document)


def read_labels(
    sources: Source | Sequence[Source],
    *,
    scale: Scale | None = None,
    column: str | None = None,
    encoding: str = "utf-8",
) -> Labels:
    """Read one file of labels, or one for each judge. Several judges' labels merge by median."""
    scale = scale or Scale()
    sources = [sources] if isinstance(sources, str | PathLike) else sources
    votes: dict[tuple[str | None, str], dict[str, float]] = defaultdict(dict)
    for source in sources:
        for query, doc, label, judge, line in read_judgments(source, encoding=encoding, column=column):
            if label not in scale:
                raise error_at(source, line, _off_scale(label, scale))
            earlier = votes[query, doc].setdefault(str(source) if judge is None else judge, label)
            if earlier != label:
                problem = f"judge {judge} gives {doc!r} {label:g} here and {earlier:g} in another file"
                raise error_at(source, line, f"{problem}: keep one, or rename the judge")

    by_query: dict[str, dict[str, float]] = {}
    by_document: dict[str, float] = {}
    for (query, doc), by_judge in votes.items():
        (by_document if query is None else by_query.setdefault(query, {}))[doc] = median(by_judge.values())
    if by_query and by_document:
        raise RerankError(
            f"{', '.join(map(str, sources))}: only some labels name a query: name it for all or none"
        )
    return Labels(by_query, by_document, scale, agreement(votes.values()))


def _off_scale(label: float, scale: Scale) -> str:
    return f"the label {label:g} is off the scale of {scale}: give its own with --label-scale WORST:BEST"
