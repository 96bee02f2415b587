"""The false alarms and the power of `rerank monitor` on simulated days, and its memory on a long log.

python -m eval.monitor           the simulation
python -m eval.monitor --memory  also logs of 100,000 and 1,000,000 rows
"""

import os
import subprocess
import sys
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from scipy.stats import ttest_ind

from rerank.evaluation.comparison import holm
from rerank.evaluation.monitor_statistics import CLUSTERS, Totals, drop_between
from rerank.formats import read_records, write_records
from rerank.signals.scorer import Scorer
from rerank.training.data import data_path

DAYS, QUERIES, WINDOW, ALPHA = 2000, 100, 7, 0.01
DROPS = (0, 0.1, 0.2, 0.3)


def real_snippets() -> list[dict]:
    return [record for _, record in read_records(data_path("snippets/snippets.jsonl.gz"))]


def result_pages() -> np.ndarray:
    """The scores of each query's top ten results: a row for each query."""
    by_query = defaultdict(list)
    for each in real_snippets():
        by_query[each["query"]].append(each["snippet"])
    scorer = Scorer()
    scores = [
        scorer.snippets(texts, query.replace("_", " "))["readability"] for query, texts in by_query.items()
    ]
    scores = [each[~np.isnan(each)] for each in scores]
    return np.array([each[:10] for each in scores if len(each) >= 10])


def alarm_rates(pages: np.ndarray, engines: int, queries: int) -> np.ndarray:
    """For each drop in the first engine, the share of days with an alarm: the monitor's, and a plain t-test's.

    Each day has a reference window of its own, so that days are independent. A draw stands for a new query.
    """
    random = np.random.default_rng(0)
    alarms = np.zeros((2, len(DROPS)))

    def sample(count: int) -> tuple[np.ndarray, np.ndarray]:
        return random.integers(CLUSTERS, size=count).repeat(10), random.choice(pages, count).ravel()

    for _ in range(DAYS):
        (before, (clusters, scores)), *others = [
            (sample(WINDOW * queries), sample(queries)) for _ in range(engines)
        ]
        steady = [drop_between(Totals.of(*old), Totals.of(*new)).p for old, new in others]
        reference = Totals.of(*before)
        for place, drop in enumerate(DROPS):
            corrected = holm([drop_between(reference, Totals.of(clusters, scores - drop)).p, *steady])
            alarms[0, place] += (corrected[0] if drop else min(corrected)) < ALPHA
        alarms[1, 0] += ttest_ind(scores, before[1], alternative="less").pvalue < ALPHA
    return alarms / DAYS


def memory(rows: int) -> str:
    """Every ten rows are a new query, over 3 engines and 30 days."""
    snippets = real_snippets()
    log = (
        {
            "date": str(date(2026, 1, 1) + timedelta(30 * row // rows)),
            "engine": "abc"[row // 10 % 3],
            "query": f"{snippets[row % len(snippets)]['query']} {row // 10}",
            "text": snippets[row % len(snippets)]["snippet"],
        }
        for row in range(rows)
    )
    with TemporaryDirectory() as folder:
        write_records(Path(folder) / "log.jsonl", log)
        command = [sys.executable, "-m", "rerank", "monitor", "log.jsonl", "--output", "report.json"]
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
            usage = os.wait4(process.pid, 0)[2]
        assert (Path(folder) / "report.json").exists()
    return (
        f"{rows:>9,} rows: {usage.ru_maxrss / 1024:.0f} MB at the peak, "
        f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU"
    )


@click.command(help=__doc__)
@click.option("--memory", "with_memory", is_flag=True)
def main(with_memory: bool) -> None:
    if with_memory:  # First: a child's peak memory starts from its parent's.
        print(*map(memory, (100_000, 1_000_000)), sep="\n")
    pages = result_pages()
    print(f"{DAYS:,} days drawn from {len(pages)} queries; alarms at drops of {DROPS}")
    for engines, queries in (1, QUERIES), (3, QUERIES), (1, 20):
        ours, plain = alarm_rates(pages, engines, queries)
        rates = "  ".join(f"{rate:.1%}" for rate in ours)
        print(
            f"{engines} engines, {10 * queries:,} snippets: {rates}; one unclustered t-test, no drop: {plain[0]:.1%}"
        )


if __name__ == "__main__":
    main()
