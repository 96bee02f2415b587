"""Times each job beside its peer, on one core unless stated.

python -m eval.speed [search] [pages] [scoring] [indexing] [evaluating] [cold] [growth] [threads] [interfaces]
"""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from eval.speed import material, runs
from eval.speed.timing import Taken, commands, sides
from rerank.formats import write_records

type Rows = Iterator[tuple[str, Taken, Taken, float]]
"""The work, our time, the peer's time, and how many times as fast we aim to be."""

RERANK = ["-m", "rerank"]


def search(scratch: Path) -> Rows:
    material.index("passages")
    peer, first_stage, learned, wrapped = sides(
        ["pyserini_search", "passages"],
        ["our_search", "passages", "first-stage"],
        ["our_search", "passages", "learned"],
        ["pyserini_search", "passages", "wrapped"],
    )
    yield "1,000 hits, passages, first-stage", first_stage, peer, 2
    yield "the same, learned", learned, peer, 1.5
    yield "the same through a wrapped LuceneSearcher", wrapped, peer, 1.5
    material.index("million")
    both = sides(["our_search", "million", "first-stage"], ["pyserini_search", "million"])
    yield "1,000 hits, a million, first-stage", *both, 1.5


def pages(scratch: Path) -> Rows:
    for name, count in {"passages": 400, "articles": 20}.items():
        material.index(name)
        yield (
            f"top 10 with snippets, {name}",
            *sides(["our_page", name, count], ["glued_page", name, count]),
            30,
        )


def scoring(scratch: Path) -> Rows:
    for name, count in {"trec": 20_000, "articles": 2000}.items():
        material.collection(name)
        both = sides(["our_documents", name, count], ["wordtangible_documents", name, count])
        yield f"all document signals, {name}", *both, 30
    yield "snippet readability", *sides(["our_snippets"], ["textstat_snippets"]), 2


def indexing(scratch: Path) -> Rows:
    for name in ("passages", "articles"):
        collection = material.collection(name)
        ours = [
            *RERANK,
            "index",
            "--input",
            collection,
            "--index",
            scratch / name,
            "--threads",
            2,
            "--overwrite",
        ]
        peer = ["-m", "eval.speed.sides", "pyserini_index", collection, scratch / f"{name}-peer"]
        yield f"index {name}, two cores", *commands(ours, peer, cores=2), 1 / 2


def evaluating(scratch: Path) -> Rows:
    run, qrels = runs.write(scratch)
    ours, peer = (
        [*RERANK, "eval", run, "--qrels", qrels],
        ["-m", "ir_measures", qrels, run, "AP nDCG@10 Judged@10"],
    )
    yield "eval, a million lines", *commands(ours, peer), 1 / 1.25


def cold(scratch: Path) -> Rows:
    ours = [*RERANK, "score", "documents", "one text"]
    yield "cold score", *commands(ours, ["-c", "import numpy, lightgbm"]), 1 / 1.5
    index, query = material.index("passages"), "copper penny"
    peer = f"from eval.peers import *; print([h.docid for h in pyserini_searcher()('{index}').search('{query}')])"
    yield "cold search", *commands([*RERANK, "search", "--index", index, query], ["-c", peer]), 1 / 1.5


def growth(scratch: Path) -> Rows:
    """Here the peer is the same job on a tenth of the input."""
    for job, repeats in {"index": 1, "annotate": 1, "score": 3}.items():
        lines = (_job(job, name, scratch, threads=2) for name in ("million", "tenth"))
        yield (
            f"{job} a million against 100,000, two cores",
            *commands(*lines, cores=2, repeats=repeats),
            1 / 12,
        )
    yield "a document of 10 MB against 1 MB", *sides(["one_document", 10], ["one_document", 1]), 1 / 12
    for part, files in {"store": "signals/*", "Lucene index": "_*", "input": ""}.items():
        paths = (scratch / "million").glob(files) if files else [material.collection("million")]
        print(f"  a million passages, {part}: {sum(path.stat().st_size for path in paths) / 1e6:,.0f} MB")
    shutil.rmtree(scratch / "million")


def threads(scratch: Path) -> Rows:
    """Here the peer is the same job in one thread."""
    for name, size in {"million": "a million", "tenth": "100,000"}.items():
        lines = (_job("score", name, scratch, threads) for threads in (2, 1))
        yield f"score {size}, two threads against one", *commands(*lines, cores=2, repeats=5), 1.6
    topics, run = scratch / "topics.jsonl", scratch / "run"
    write_records(
        topics, ({"id": number, "query": query} for number, query in enumerate(material.queries()[:3000]))
    )
    given = ["--index", material.index("passages"), "--topics", topics]
    for job, more in {
        "search": ["--output", run],
        "rescore": ["--run", run, "--output", scratch / "new"],
    }.items():
        lines = ([*RERANK, job, *given, *more, "--threads", threads] for threads in (2, 1))
        yield f"{job} 3,000 topics, two threads against one", *commands(*lines, cores=2), 1


def _job(job: str, name: str, scratch: Path, threads: int) -> list[object]:
    index, collection = scratch / name, material.collection(name)
    arguments = {
        "index": ["index", "--input", collection, "--index", index],
        "annotate": ["annotate", "--index", index],
        "score": ["score", "documents", "--input", collection, "--output", scratch / "scores.jsonl"],
    }
    return [*RERANK, *arguments[job], "--threads", threads]


def shown(taken: Taken) -> str:
    unit, size = next(each for each in (("s", 1), ("ms", 1e-3), ("µs", 0)) if taken.seconds >= each[1])
    return f"{taken.seconds / (size or 1e-6):7.1f} {unit:2} {taken.megabytes:5.0f} MB"


def main() -> None:
    parts = {
        part.__name__: part for part in (search, pages, scoring, indexing, evaluating, cold, growth, threads)
    }
    names = sys.argv[1:] or [*parts, "interfaces"]
    print(f"{'work':46}{'ours':>19}{'peer':>19}{'as fast':>10}{'goal':>8}")
    for name in names:
        if name == "interfaces":
            from eval.speed import interfaces

            interfaces.main()
            continue
        with TemporaryDirectory() as scratch:
            for work, ours, peer, goal in parts[name](Path(scratch)):
                ratio = peer.seconds / ours.seconds
                print(
                    f"{work:46}{shown(ours)}{shown(peer)}{ratio:8.2f} x{goal:6.2f} x{'  missed' * (ratio < goal)}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
