"""Watches the readability of logged snippets, day by day: the first use that Kanungo and Orr propose."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from itertools import chain
from typing import NamedTuple

import numpy as np

from rerank.errors import RerankError
from rerank.evaluation.comparison import holm
from rerank.evaluation.monitor_logs import Logged
from rerank.evaluation.monitor_statistics import FEWEST_CLUSTERS, Totals, clusters_of, drop_between
from rerank.signals.models import Models, shipped_models
from rerank.signals.readability import read_snippets, readability_and_faults, without_markup
from rerank.text.batches import batches

MOST_DAYS = 20_000
_SHOWN = 300  # Characters kept of a bad snippet.


class Day(NamedTuple):
    """One engine's day, with the 95% interval of its mean."""

    engine: str
    date: date | None
    snippets: int
    unscored: int
    mean: float
    low: float
    high: float


class Check(NamedTuple):
    """One engine's checked day against its reference window. `p` is corrected across engines."""

    engine: str
    reference_from: date
    reference_to: date
    reference_days: int
    reference_mean: float
    mean: float
    p: float
    dropped: bool


class Fault(NamedTuple):
    """The share of snippets with a fault, on the checked day and in the reference window."""

    engine: str
    fault: str
    share: float
    reference_share: float | None


class Worst(NamedTuple):
    readability: float
    engine: str
    query: str
    text: str
    faults: tuple[str, ...]


@dataclass
class Report:
    """`checks`, `faults` and `worst` are about `checked_day`, or about the whole of a log with no dates."""

    checked_day: date | None
    days: list[Day]
    checks: list[Check] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    worst: list[Worst] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def dropped(self) -> bool:
        return any(check.dropped for check in self.checks)


@dataclass
class _Tally:
    totals: Totals = field(default_factory=Totals)
    unscored: int = 0
    faults: Counter[str] = field(default_factory=Counter)
    worst: list[Worst] = field(default_factory=list)


type _Tallies = dict[tuple[str, date | None], _Tally]


def monitor(
    logged: Iterable[Logged],
    *,
    day: date | None = None,
    window: int = 7,
    alpha: float = 0.01,
    tolerance: float = 0,
    worst: int = 5,
    models: Models | None = None,
) -> Report:
    """Check `day`, by default the log's last, against each engine's `window` logged days before it.

    `alpha` is the chance of any false alarm, over all engines. A drop within `tolerance` is no drop.
    """
    tallies, queryless = _tally(logged, worst, models or shipped_models())
    if not any(tally.totals.size for tally in tallies.values()):
        raise RerankError("the log has no snippet with English words to score: check its text field")
    dates = {when for _, when in tallies if when}
    if day and day not in dates:
        raise RerankError(f"the log has no snippets of {day}: check the day, or leave it out for the last")
    day = day or max(dates, default=None)
    days = [
        Day(*key, tally.totals.size, tally.unscored, tally.totals.mean, *tally.totals.interval())
        for key, tally in sorted(tallies.items())
    ]
    report = Report(day, days)
    if queryless:
        report.notes.append(
            f"{queryless:,} snippets have no query, so each counts as independent of the rest."
        )
    if not day:
        report.notes.append("The log has no dates, so no drop was checked for.")

    checks = []
    for engine in dict.fromkeys(each.engine for each in days):
        today = tallies.get((engine, day), _Tally())
        logged_days = [each.date for each in days if each.engine == engine and each.snippets]
        before = [when for when in logged_days if when and day and when < day][-window:]
        reference = sum((tallies[engine, when].totals for when in before), Totals())
        usual = sum((tallies[engine, when].faults for when in before), Counter[str]())
        report.faults += [
            Fault(engine, name, count / today.totals.size, usual[name] / reference.size if before else None)
            for name, count in today.faults.most_common()
        ]
        report.worst += today.worst
        if drop := drop_between(reference, today.totals, tolerance):
            means = reference.mean, today.totals.mean
            checks.append(Check(engine, before[0], before[-1], len(before), *means, drop.p, False))
        elif day:
            lacking = f"on {day}" if today.totals.clusters < FEWEST_CLUSTERS else f"before {day}"
            report.notes.append(
                f"{engine} was not checked: it has too few queries {lacking} (about {FEWEST_CLUSTERS} are needed)."
            )
    corrected = holm([check.p for check in checks])
    report.checks = [
        check._replace(p=p, dropped=p < alpha) for check, p in zip(checks, corrected, strict=True)
    ]
    return report


def _tally(logged: Iterable[Logged], worst: int, models: Models) -> tuple[_Tallies, int]:
    """Each engine's days, and how many snippets had no query."""
    tallies: _Tallies = defaultdict(_Tally)
    queryless = 0
    for batch in batches(logged, lambda row: len(row.text) + len(row.query)):
        words, is_hit = read_snippets([row.query for row in batch], [row.text for row in batch], models)
        scores, found = readability_and_faults(words, is_hit, models)
        clusters = clusters_of(
            " ".join((row.query or row.group or row.text).casefold().split()) for row in batch
        )
        queryless += sum(not (row.query or row.group) for row in batch)
        members = defaultdict(list)
        for place, row in enumerate(batch):
            members[row.engine, row.day].append(place)
        if len(tallies.keys() | members.keys()) > MOST_DAYS:
            raise RerankError(
                f"the log has over {MOST_DAYS:,} pairs of engine and day: check its engine field"
            )
        for key, places in members.items():
            tally, scored = tallies[key], np.array(places)[words.scorable[places]]
            tally.unscored += len(places) - len(scored)
            tally.totals += Totals.of(clusters[scored], scores[scored])
            tally.faults.update(chain.from_iterable(found[place] for place in places))
            lowest = {
                Worst(
                    float(scores[at]),
                    key[0],
                    batch[at].query[:_SHOWN],
                    without_markup(batch[at].text)[:_SHOWN],
                    found[at],
                )
                for at in scored[np.argsort(scores[scored], kind="stable")[: 10 * worst]].tolist()
            }
            tally.worst = heapq.nsmallest(worst, lowest.union(tally.worst))
    return dict(tallies), queryless
