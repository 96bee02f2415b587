"""How well `main_text` finds the article in 159 real pages, and how its time grows on hostile ones.

The measure is that of Zyte's article extraction benchmark: precision and recall of four-word shingles,
each averaged over pages, and the F1 of the two means.
"""

import re
import tarfile
import time
from collections import Counter
from statistics import mean

from rerank.formats import read_records
from rerank.text.html import main_text
from rerank.training.data import data_path

SENTENCE = "The red brick lay on the wet road, and nobody stopped to pick it up. "
HOSTILE = {
    "nested tags": lambda size: "<div>word " * (size // 10),
    "nested and closed": lambda size: "<div>" * (size // 11) + SENTENCE * 9 + "</div>" * (size // 11),
    "stray end tags": lambda size: "<b>" * (size // 7) + SENTENCE * 9 + "</i>" * (size // 7),
    "many nests": lambda size: ("<div>" * 90 + SENTENCE + "</div>" * 90) * (size // 1060),
    "paragraphs": lambda size: "".join(f"<p>{n} {SENTENCE}</p>" for n in range(size // 82)),
    "links": lambda size: "<p>" + "<a href=x>a few more words</a> " * (size // 31),
    "table": lambda size: "<table>" + f"<tr><td>{SENTENCE}<td>1" * (size // 82),
    "attributes": lambda size: "<p " + " ".join(f"a{n}=1" for n in range(size // 9)) + ">" + SENTENCE * 9,
    "no spaces": lambda size: "<p>" + "x" * size,
    "full stops": lambda size: "<p>" + "." * size,
    "open brackets": lambda size: "<" * size,
}


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(max(len(words) - 3, bool(words))))


def accuracy() -> dict[str, float]:
    gold = {page["file"]: page["text"] for _, page in read_records(data_path("snippets/pages_gold.jsonl"))}
    precisions, recalls, seconds = [], [], 0.0
    with tarfile.open(data_path("snippets/pages_html.tar.gz")) as archive:
        for member in archive:
            if member.name in gold:
                page = archive.extractfile(member).read().decode()
                started = time.process_time()
                text = main_text(page)
                seconds += time.process_time() - started
                found, wanted = shingles(text), shingles(gold[member.name])
                shared = (found & wanted).total()
                precisions.append(shared / max(found.total(), 1))
                recalls.append(shared / wanted.total())
    precision, recall = mean(precisions), mean(recalls)
    return {
        "pages": len(recalls),
        "precision": precision,
        "recall": recall,
        "F1": 2 * precision * recall / (precision + recall),
        "pages a second": len(recalls) / seconds,
    }


def main() -> None:
    for name, value in accuracy().items():
        print(f"{name:<20}{value:.3g}")
    sizes = (125_000, 250_000, 500_000, 1_000_000)
    print(f"\n{'CPU seconds':<20}" + "".join(f"{size // 1000:>6} kB" for size in sizes))
    for name, make in HOSTILE.items():
        print(f"{name:<20}", end="")
        for size in sizes:
            page, started = make(size), time.process_time()
            main_text(page)
            print(f"{time.process_time() - started:9.2f}", end="", flush=True)
        print()


if __name__ == "__main__":
    main()
