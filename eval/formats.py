"""How fast the readers and writers are, on made-up files. CPU time, best of three."""

import random
import tempfile
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

import ir_measures
import numpy as np

from rerank.formats import read_collection, read_qrels, read_run, write_records, write_run

DOCUMENTS, QUERIES, HITS = 200_000, 1_000, 1_000


def report(name: str, count: int, job: Callable[[], object]) -> None:
    times = []
    for _ in range(3):
        started = time.process_time()
        job()
        times.append(time.process_time() - started)
    print(f"{name:<44}{count / min(times):>12,.0f} a second")


def ir_measures_run(path: Path) -> dict[str, dict[str, float]]:
    run: dict[str, dict[str, float]] = {}
    for hit in ir_measures.read_trec_run(str(path)):
        run.setdefault(hit.query_id, {})[hit.doc_id] = hit.score
    return run


def main(folder: Path) -> None:
    words = ["a", "red", "brick", "lay", "on", "the", "wet", "road,", "justice", "matters."]
    choose = random.Random(0).choices
    records = [{"id": f"d{n}", "contents": " ".join(choose(words, k=55))} for n in range(DOCUMENTS)]
    for path in (folder / f"docs.{suffix}" for suffix in ("jsonl", "tsv", "csv", "parquet")):
        write_records(path, records)
        report(f"read {path.name}, 55 words each", DOCUMENTS, lambda p=path: deque(read_collection(p), 0))

    run, qrels = folder / "run", folder / "qrels"
    ids = [str(1_000_000 + 7 * n) for n in range(HITS)]
    blended = np.linspace(3, -3, HITS, dtype=np.float32)
    for name, scores in [
        ("blended", blended),
        ("BM25", np.linspace(15, 2, HITS).round(4).astype(np.float32)),
    ]:
        rankings = [(f"q{n}", ids, scores) for n in range(QUERIES)]
        report(f"write run lines, {name} scores", QUERIES * HITS, lambda r=rankings: write_run(run, r))
    report("read run lines", QUERIES * HITS, lambda: read_run(run))
    report("read run lines into dicts with ir_measures", QUERIES * HITS, lambda: ir_measures_run(run))
    qrels.write_text("".join(f"q{n} 0 {doc} 1\n" for n in range(100) for doc in ids), encoding="utf-8")
    report("read qrels lines", 100 * HITS, lambda: read_qrels(qrels))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
