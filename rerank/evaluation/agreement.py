"""How far several judges agree."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

import numpy as np


@dataclass(frozen=True)
class Agreement:
    """Means over the pairs of judges who labelled something in common."""

    judges: int
    items: int  # labelled by two judges or more
    tau: float  # Kendall's tau-b; NaN if no pair has one
    exact: float
    within_one: float

    def __str__(self) -> str:
        tau = "undefined" if math.isnan(self.tau) else f"{self.tau:.3f}"
        return (
            f"the median of {self.judges} judges; on {self.items:,} shared items, mean pairwise tau {tau}, "
            f"exact agreement {self.exact:.1%}, within one {self.within_one:.1%}"
        )


def agreement(votes: Iterable[Mapping[str, float]]) -> Agreement | None:
    """Agreement from each item's {judge: label}, or None if no item has two judges."""
    shared = [by_judge for by_judge in votes if len(by_judge) > 1]
    if not shared:
        return None
    from scipy.stats import kendalltau

    by_pair = defaultdict(list)
    for by_judge in shared:
        for first, second in combinations(sorted(by_judge), 2):
            by_pair[first, second].append((by_judge[first], by_judge[second]))
    pairs = [np.array(labels).T for labels in by_pair.values()]
    taus = [kendalltau(a, b).statistic for a, b in pairs if np.ptp(a) and np.ptp(b)]
    gaps = [np.abs(a - b).round(9) for a, b in pairs]
    return Agreement(
        judges=len({judge for pair in by_pair for judge in pair}),
        items=len(shared),
        tau=fmean(taus) if taus else math.nan,
        exact=fmean(np.mean(gap == 0) for gap in gaps),
        within_one=fmean(np.mean(gap <= 1) for gap in gaps),
    )
