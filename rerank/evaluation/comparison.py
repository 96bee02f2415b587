"""Paired comparison of runs with a baseline."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

ALPHA = 0.05
TIE = 1e-12  # smaller differences are rounding
RESAMPLES = 2**14  # so up to 14 differing queries, every assignment is tried


@dataclass(frozen=True)
class Comparison:
    """One run against the baseline on one measure, over the queries where both have a value.

    Tests are two-sided. Holm's correction is over the runs compared on the measure.
    What two queries are needed for is NaN with fewer.
    """

    run: str
    baseline: str
    measure: str
    queries: int
    difference: float  # the mean of run minus baseline
    low: float  # the ends of its 95% t interval
    high: float
    wins: int
    ties: int
    losses: int
    p_t: float
    p_t_holm: float
    p_randomisation: float
    p_randomisation_holm: float


def differences(values: Mapping[str, float], baseline: Mapping[str, float]) -> dict[str, float]:
    """Run minus baseline, paired by query id."""
    gaps = {query: values[query] - baseline[query] for query in sorted(values.keys() & baseline.keys())}
    return {query: gap if abs(gap) > TIE else 0.0 for query, gap in gaps.items()}


def compare(
    measure: str, values: Mapping[str, Mapping[str, float]], baseline: str, direction: int = 1
) -> list[Comparison]:
    """Compare each run of {run: {query: value}} with the baseline. With direction -1, lower wins."""
    runs = [run for run in values if run != baseline]
    gaps = [np.array(list(differences(values[run], values[baseline]).values())) for run in runs]
    t_tests = [t_test(gap) for gap in gaps]
    randomised = [randomisation_test(gap) for gap in gaps]
    t_holm, randomised_holm = holm([p for _, _, p in t_tests]), holm(randomised)
    return [
        Comparison(
            run=runs[i],
            baseline=baseline,
            measure=measure,
            queries=len(gap),
            difference=mean,
            low=mean - margin,
            high=mean + margin,
            wins=int((gap * direction > 0).sum()),
            ties=int((gap == 0).sum()),
            losses=int((gap * direction < 0).sum()),
            p_t=p,
            p_t_holm=t_holm[i],
            p_randomisation=randomised[i],
            p_randomisation_holm=randomised_holm[i],
        )
        for i, (gap, (mean, margin, p)) in enumerate(zip(gaps, t_tests, strict=True))
    ]


def t_test(gaps: np.ndarray) -> tuple[float, float, float]:
    """The mean, half the width of its 95% interval, and the p-value of its being 0."""
    from scipy.special import stdtr, stdtrit  # scipy.stats takes a second to import

    mean = float(gaps.mean()) if len(gaps) else math.nan
    if len(gaps) < 2:
        return mean, math.nan, math.nan
    error, freedom = float(gaps.std(ddof=1)) / math.sqrt(len(gaps)), len(gaps) - 1
    p = 2 * stdtr(freedom, -abs(mean) / error) if error else mean == 0
    return mean, float(stdtrit(freedom, 1 - ALPHA / 2)) * error, float(p)


def randomisation_test(gaps: np.ndarray) -> float:
    """Fisher's test: how often random signs give as large a mean (Smucker et al. 2007). Seeded."""
    if len(gaps) < 2:
        return math.nan
    gaps = gaps[gaps != 0]
    # Eight queries' signs make a byte, so a table of 256 sums stands in for eight additions.
    octets = np.pad(gaps, (0, -len(gaps) % 8)).reshape(-1, 8)
    signs = 1.0 - 2 * np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
    exact = 2 ** len(gaps) <= RESAMPLES
    draws = np.arange(2 ** len(gaps) if exact else RESAMPLES)
    generator = np.random.default_rng(0)
    sums = np.zeros(len(draws))
    for i, octet in enumerate(octets):
        flips = (draws >> 8 * i) & 255 if exact else generator.integers(256, size=len(draws), dtype=np.uint8)
        sums += (signs * octet).sum(axis=1)[flips]
    extreme = int((np.abs(sums) >= abs(gaps.sum()) - 1e-9).sum())
    return extreme / len(draws) if exact else (extreme + 1) / (len(draws) + 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction. A NaN is no test, and stays NaN."""
    tested = sorted((p, i) for i, p in enumerate(p_values) if not math.isnan(p))
    corrected, floor = [math.nan] * len(p_values), 0.0
    for done, (p, i) in enumerate(tested):
        corrected[i] = floor = min(1.0, max(floor, p * (len(tested) - done)))
    return corrected
