"""Real text and queries at several sizes, and their indexes. Each is made once, under eval/output/speed."""

import random
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from rerank import Models, build_index, read_collection, read_topics
from rerank.formats import read_records, write_records
from rerank.training.data import data_path

FOLDER = Path(__file__).parent.parent / "output" / "speed"


def _articles() -> Iterator[str]:
    return (each.text for each in read_collection(data_path("collections/wikipedia-en/corpus.jsonl.gz")))


def _trec() -> Iterator[str]:
    for year in (2019, 2021):
        yield from (
            each.text for each in read_collection(data_path(f"collections/trec-dl-{year}/corpus.jsonl.gz"))
        )


def _paragraphs() -> Iterator[str]:
    return (each for text in _articles() for each in text.split("\n\n") if len(each) >= 100)


def _recombined(count: int) -> Iterator[str]:
    sentences = [
        each for text in (*_paragraphs(), *_trec()) for each in re.split(r"(?<=[.!?]) (?=[A-Z])", text)
    ]
    chooser = random.Random(0)
    return (" ".join(chooser.choices(sentences, k=3)) for _ in range(count))


COLLECTIONS: dict[str, Callable[[], Iterable[str]]] = {
    "articles": _articles,
    "trec": _trec,
    "passages": lambda: islice(_paragraphs(), 100_000),
    "tenth": lambda: _recombined(100_000),
    "million": lambda: _recombined(1_000_000),
}


def collection(name: str) -> Path:
    path = FOLDER / name / "corpus.jsonl"
    if not path.exists():
        write_records(
            path, ({"id": f"d{number}", "contents": text} for number, text in enumerate(COLLECTIONS[name]()))
        )
    return path


def index(name: str) -> Path:
    folder = FOLDER / f"{name}.{Models().identity}.index"
    if not folder.exists():
        build_index(collection(name), folder)
    for path in filter(
        Path.is_file, folder.rglob("*")
    ):  # Into the page cache, so that neither side times the disk.
        with path.open("rb") as file:
            while file.read(1 << 20):
                pass
    return folder


def texts(name: str, count: int) -> list[str]:
    return [each.text for each in islice(read_collection(collection(name)), count)]


@cache
def queries() -> list[str]:
    """Million Query 2007's, distinct and shuffled."""
    topics = read_topics(data_path("formats/topics/topics.mq.1-10000.txt"), encoding="latin-1")
    distinct = sorted(set(topics.values()))
    random.Random(0).shuffle(distinct)
    return distinct


def snippets() -> list[tuple[str, str]]:
    """Real result snippets with their queries."""
    records = read_records(data_path("snippets/snippets.jsonl.gz"))
    return list({record["snippet"]: record["query"] for _, record in records}.items())
