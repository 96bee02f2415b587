"""A made-up run of a million lines, with judgments."""

import random
from pathlib import Path


def write(folder: Path, queries: int = 1000, hits: int = 1000, judged: int = 100) -> tuple[Path, Path]:
    chooser = random.Random(0)
    run, qrels = [], []
    for query in range(queries):
        docs = chooser.sample(range(8_000_000), hits)
        scores = sorted((chooser.uniform(5, 25) for _ in docs), reverse=True)
        run += [f"{query} Q0 {doc} {rank + 1} {scores[rank]:.4f} made-up\n" for rank, doc in enumerate(docs)]
        qrels += [f"{query} 0 {doc} {chooser.choice((0, 0, 1, 2))}\n" for doc in chooser.sample(docs, judged)]
    for name, lines in {"run": run, "qrels": qrels}.items():
        (folder / name).write_text("".join(lines), encoding="utf-8")
    return folder / "run", folder / "qrels"
