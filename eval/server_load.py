"""Keep `rerank serve` busy with 32 clients for a minute, and check every answer against the library's.

python -m eval.server_load [--clients 32] [--seconds 60]
"""

import argparse
import random
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
import numpy as np

from eval.servers import started
from rerank import Reranker, Scorer, Searcher, build_index, read_collection, read_topics
from rerank.cli.demo import SAMPLE

DOCUMENTS = 50


class Case(NamedTuple):
    """A request, and the rows that its answer must list under `key`."""

    path: str
    body: dict
    key: str
    rows: list[dict]


class Outcome(NamedTuple):
    path: str
    verdict: str
    seconds: float


def cases(searcher: Searcher) -> list[Case]:
    """No two alike, so that an answer mixed up with another's shows."""
    texts = [document.contents for document in read_collection(SAMPLE / "corpus.jsonl")]
    chance, made = random.Random(0), []
    for query in read_topics(SAMPLE / "topics.tsv").values():
        weight, documents = chance.uniform(-1, 1), chance.sample(texts, DOCUMENTS)
        reranker, asked = Reranker(concreteness=weight), {"query": query, "concreteness": weight}
        ranked = [{"index": hit.index, "score": hit.score} for hit in reranker.rank(query, documents)]
        found = [
            {"id": hit.id, "score": hit.score, "signals": hit.signals}
            for hit in searcher.search(query, 10, reranker)
        ]
        scored = [{"concreteness": value} for value in Scorer().documents(documents)["concreteness"].tolist()]
        made += [
            Case("/v2/rerank", asked | {"documents": documents}, "results", ranked),
            Case("/search", asked, "hits", found),
            Case("/score/documents", {"texts": documents}, "results", scored),
        ]
    return made


def verdict(client: httpx.Client, case: Case) -> str:
    try:
        answer = client.post(case.path, json=case.body).raise_for_status().json()
    except httpx.HTTPError:
        return "error"
    rows = [{name: row[name] for name in case.rows[0]} for row in answer[case.key]]
    return "right" if rows == case.rows else "wrong"


def load(url: str, cases: list[Case], clients: int, seconds: float) -> list[Outcome]:
    """Each client sends its next request as soon as it has an answer."""

    def work(seed: int) -> list[Outcome]:
        chance, outcomes = random.Random(seed), []
        with httpx.Client(base_url=url, timeout=60, verify=False, trust_env=False) as client:
            while not outcomes or time.perf_counter() < end:
                case, start = chance.choice(cases), time.perf_counter()
                outcomes.append(Outcome(case.path, verdict(client, case), time.perf_counter() - start))
        return outcomes

    end = time.perf_counter() + seconds
    with ThreadPoolExecutor(clients) as pool:
        return [outcome for outcomes in pool.map(work, range(clients)) for outcome in outcomes]


def report(outcomes: list[Outcome], clients: int, seconds: float) -> None:
    counts, times = Counter(each.verdict for each in outcomes), defaultdict(list)
    for each in outcomes:
        times[each.path].append(1000 * each.seconds)
    print(
        f"{clients} at once for {seconds:g} s: {len(outcomes):,} requests ({len(outcomes) / seconds:.0f}/s), "
        f"{counts['error']} errors, {counts['wrong']} wrong answers"
    )
    for path, taken in sorted(times.items()):
        print(
            f"  {path:<18} median {np.median(taken):6.1f} ms   99th percentile {np.percentile(taken, 99):6.1f} ms"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        index = Path(folder, "index")
        build_index(SAMPLE / "corpus.jsonl", index)
        requests, verdicts = cases(Searcher(index)), set()
        with started("serve", "--index", index) as (url, _):
            for clients, seconds in ((options.clients, options.seconds), (1, options.seconds / 10)):
                outcomes = load(url, requests, clients, seconds)
                report(outcomes, clients, seconds)
                verdicts |= {each.verdict for each in outcomes}
    sys.exit(verdicts != {"right"})


if __name__ == "__main__":
    main()
