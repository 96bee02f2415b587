"""Times each job beside its peer, on one core unless stated.

python -m eval.speed [search] [pages] [scoring] [indexing] [evaluating] [cold] [growth] [interfaces]
"""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from eval.speed import material, runs
from eval.speed.timing import Taken, command, side

type Rows = Iterator[tuple[str, Taken, Taken, float]]
"""The work, our time, the peer's time, and how many times as fast we aim to be."""


def search(scratch: Path) -> Rows:
    for name, goals in {
        "passages": {"first-stage": 2, "learned": 1.5},
        "million": {"first-stage": 1.5},
    }.items():
        material.index(name)
        peer = side("pyserini_search", name)
        for relevance, goal in goals.items():
            yield f"1,000 hits, {name}, {relevance}", side("our_search", name, relevance), peer, goal
        if name == "passages":
            yield (
                "the same through a wrapped LuceneSearcher",
                side("pyserini_search", name, "wrapped"),
                peer,
                1.5,
            )


def pages(scratch: Path) -> Rows:
    for name, count in {"passages": 100, "articles": 15}.items():
        material.index(name)
        yield (
            f"top 10 with snippets, {name}",
            side("our_page", name, count),
            side("glued_page", name, count),
            30,
        )


def scoring(scratch: Path) -> Rows:
    for name, count in {"trec": 10_000, "articles": 600}.items():
        material.collection(name)
        sides = (side(work, name, count) for work in ("our_documents", "wordtangible_documents"))
        yield f"all document signals, {name}", *sides, 30
    yield "snippet readability", side("our_snippets"), side("textstat_snippets"), 2


def indexing(scratch: Path) -> Rows:
    for name in ("passages", "articles"):
        collection = material.collection(name)
        ours = command(
            "-m", "rerank", "index", "--input", collection, "--index", scratch / name, "--threads", 2, cores=2
        )
        peer = command(
            "-m", "eval.speed.sides", "pyserini_index", collection, scratch / f"{name}-peer", cores=2
        )
        yield f"index {name}, two cores", ours, peer, 1 / 2


def evaluating(scratch: Path) -> Rows:
    run, qrels = runs.write(scratch)
    ours = command("-m", "rerank", "eval", run, "--qrels", qrels, repeats=2)
    peer = command("-m", "ir_measures", qrels, run, "AP nDCG@10 Judged@10", repeats=2)
    yield "eval, a million lines", ours, peer, 1 / 1.25


def cold(scratch: Path) -> Rows:
    ours = command("-m", "rerank", "score", "documents", "one text", repeats=5)
    yield "cold score", ours, command("-c", "import numpy, lightgbm", repeats=5), 1 / 1.5
    index, query = material.index("passages"), "copper penny"
    peer = f"from eval.peers import *; print([h.docid for h in pyserini_searcher()('{index}').search('{query}')])"
    ours = command("-m", "rerank", "search", "--index", index, query, repeats=3)
    yield "cold search", ours, command("-c", peer, repeats=3), 1 / 1.5


def growth(scratch: Path) -> Rows:
    """Here the peer is the same job on a tenth of the input, or in one thread."""

    def run(job: str, name: str, threads: int = 2) -> Taken:
        index, collection = scratch / name, material.collection(name)
        arguments = {
            "index": ["index", "--input", collection, "--index", index],
            "annotate": ["annotate", "--index", index],
            "score": ["score", "documents", "--input", collection, "--output", scratch / "scores.jsonl"],
        }
        return command("-m", "rerank", *arguments[job], "--threads", threads, cores=2)

    for job in ("index", "annotate", "score"):
        million = run(job, "million")
        yield f"{job} a million against 100,000, two cores", million, run(job, "tenth"), 1 / 12
    yield "score a million, two threads against one", million, run("score", "million", threads=1), 1.6
    yield "a document of 10 MB against 1 MB", side("one_document", 10), side("one_document", 1), 1 / 12
    for part, files in {"store": "signals/*", "Lucene index": "_*", "input": ""}.items():
        paths = (scratch / "million").glob(files) if files else [material.collection("million")]
        print(f"  a million passages, {part}: {sum(path.stat().st_size for path in paths) / 1e6:,.0f} MB")
    shutil.rmtree(scratch / "million")


def shown(taken: Taken) -> str:
    unit, size = next(each for each in (("s", 1), ("ms", 1e-3), ("µs", 0)) if taken.seconds >= each[1])
    return f"{taken.seconds / (size or 1e-6):7.1f} {unit:2} {taken.megabytes:5.0f} MB"


def main() -> None:
    parts = {part.__name__: part for part in (search, pages, scoring, indexing, evaluating, cold, growth)}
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
