"""Times each feature through each interface, on one item and on many."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import pandas as pd

import rerank
from eval.servers import started
from eval.speed import material
from eval.speed.timing import commands
from rerank.formats import write_records
from rerank.integrations import pyterrier

type Work = Callable[[list], object]

INTERFACES = ("library", "HTTP", "PyTerrier", "command")
MANY = {"words": 5000, "documents": 5000, "snippets": 5000, "rerank": 100, "search": 100}


def warm(work: Work, items: list, size: int) -> float:
    """The median over calls on different items, after one to warm up."""
    times = []
    for start in range(0, min(len(items) - size + 1, 30 * size), size):
        before = time.perf_counter()
        work(items[start : start + size])
        times.append(time.perf_counter() - before)
    return median(times[1:])


@contextmanager
def jobs(scratch: Path) -> Iterator[dict[str, tuple[list, dict[str, Work]]]]:
    """Each feature's items, and how each interface does them. A command gives its own time."""
    index, scorer = material.index("passages"), rerank.Scorer()
    searcher, texts = rerank.Searcher(index), material.texts("passages", 20_000)
    query = "history of the english language"

    def frame(some: list[str]) -> pd.DataFrame:
        return pd.DataFrame({"qid": "1", "query": query, "docno": map(str, range(len(some))), "text": some})

    def file(some: list[str], name: str = "input.jsonl", field: str = "text") -> Path:
        write_records(scratch / name, ({"id": str(number), field: text} for number, text in enumerate(some)))
        return scratch / name

    def lines(name: str, some: list[str]) -> Path:
        (scratch / name).write_text("\n".join(some), encoding="utf-8")
        return scratch / name

    def cold(*arguments: object) -> float:
        return commands(["-m", "rerank", *arguments, "--output", scratch / "output", "--threads", 1])[
            0
        ].seconds

    def rescore(some: list[str]) -> float:
        run = lines("run", [f"0 Q0 {number} {number + 1} {-number} x" for number in range(len(some))])
        return cold(
            "rescore",
            "--run",
            run,
            "--topics",
            file([query], "topics.jsonl", "query"),
            "--collection",
            file(some),
        )

    with (
        started("serve", "--index", index) as (address, _),
        httpx.Client(base_url=address, trust_env=False) as client,
    ):

        def post(path: str, **body: object) -> object:
            return client.post(path, json=body).raise_for_status().json()

        yield {
            "words": (
                scorer.models.lexicon.entries[::7],
                {
                    "library": scorer.words,
                    "HTTP": lambda some: post("/score/words", texts=some),
                    "command": lambda some: cold("score", "words", "--input", lines("words", some)),
                },
            ),
            "documents": (
                texts,
                {
                    "library": scorer.documents,
                    "HTTP": lambda some: post("/score/documents", texts=some),
                    "PyTerrier": lambda some: pyterrier.Signals()(frame(some)),
                    "command": lambda some: cold("score", "documents", "--input", file(some)),
                },
            ),
            "snippets": (
                [text for text, _ in material.snippets()],
                {
                    "library": lambda some: scorer.snippets(some, query),
                    "HTTP": lambda some: post("/score/snippets", texts=some),
                    "command": lambda some: cold("score", "snippets", "--input", file(some)),
                },
            ),
            "rerank": (
                texts,
                {
                    "library": lambda some: rerank.rank(query, some).ids,
                    "HTTP": lambda some: post("/v2/rerank", model="default", query=query, documents=some),
                    "PyTerrier": lambda some: pyterrier.Rerank()(frame(some)),
                    "command": rescore,
                },
            ),
            "search": (
                material.queries()[:400],
                {
                    "library": lambda some: [searcher.search(each).ids for each in some],
                    "HTTP": lambda some: [post("/search", query=each) for each in some],
                    "PyTerrier": lambda some: pyterrier.Retrieve(searcher, 10)(
                        pd.DataFrame({"qid": some, "query": some})
                    ),
                    "command": lambda some: cold(
                        "search", "--index", index, "--hits", 10, "--topics", file(some, field="query")
                    ),
                },
            ),
        }


def main() -> None:
    print(f"\n{'ms for a call':20}" + "".join(f"{name:>12}" for name in INTERFACES))
    with TemporaryDirectory() as scratch, jobs(Path(scratch)) as features:
        for feature, (items, ways) in features.items():
            for size in (1, MANY[feature]):
                times = {
                    name: work(items[:size]) if name == "command" else warm(work, items, size)
                    for name, work in ways.items()
                }
                cells = (f"{1000 * times[name]:12.1f}" if name in times else " " * 12 for name in INTERFACES)
                print(f"{feature:12}{size:8,}" + "".join(cells), flush=True)
