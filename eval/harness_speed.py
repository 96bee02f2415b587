"""Time `rerank eval` against the `ir_measures` command on made-up runs of a million lines.

python -m eval.harness_speed
"""

import os
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

LINES = 1_000_000
SHAPES = ((1000, 100), (10_000, 2))  # queries, and judgments for each
REPEATS = 3


def write_inputs(folder: Path, queries: int, judged: int) -> None:
    """A run with some tied scores, graded qrels, and a label for each relevant document."""
    generator = random.Random(0)
    run, qrels, labels = [], [], []
    for query in range(queries):
        docs = generator.sample(range(8_000_000), LINES // queries)
        scores = sorted((generator.uniform(5, 25) for _ in docs), reverse=True)
        run += [f"{query} Q0 {doc} {rank + 1} {scores[rank]:.4f} made-up\n" for rank, doc in enumerate(docs)]
        for doc in generator.sample(docs, judged):
            grade = generator.choice((0, 0, 1, 2))
            qrels.append(f"{query} 0 {doc} {grade}\n")
            if grade:
                labels.append(f"{query} 0 {doc} {generator.randint(1, 5)}\n")
    for name, lines in (("run", run), ("qrels", qrels), ("labels", labels)):
        (folder / name).write_text("".join(lines), encoding="utf-8")


def seconds(command: str, folder: Path) -> float:
    """Processor time, which other work on the machine disturbs less than the clock's."""
    before = os.times()
    subprocess.run([sys.executable, "-m", *command.split()], cwd=folder, check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    commands = (
        "ir_measures qrels run AP nDCG@10 Judged@10",
        "rerank eval run --qrels qrels",
        "rerank eval run --qrels qrels --labels labels",
    )
    for queries, judged in SHAPES:
        with TemporaryDirectory() as name:
            write_inputs(Path(name), queries, judged)
            rounds = [[seconds(command, Path(name)) for command in commands] for _ in range(REPEATS)]
        best = [min(times) for times in zip(*rounds, strict=True)]
        print(f"{queries:,} queries, {queries * judged:,} judgments; best of {REPEATS}")
        for command, taken in zip(commands, best, strict=True):
            print(f"  {command:<48}{taken:5.2f} s  {taken / best[0]:.2f} x")


if __name__ == "__main__":
    main()
