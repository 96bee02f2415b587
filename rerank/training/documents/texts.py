"""The texts that the document models may learn from, by id. None is in a test-only set."""

import gzip
import re
from collections.abc import Iterator
from typing import Any

import orjson

from rerank.training.data import data_path, read_norms

type Texts = Iterator[tuple[str, str]]

_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.!?])\s+(?=[A-Z])")


def records(name: str) -> list[dict[str, Any]]:
    """A JSON Lines file of the research data."""
    path = data_path(name)
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return list(map(orjson.loads, content.splitlines()))


def training_texts() -> dict[str, str]:
    """An id is `source/document`, with `#p3` for a paragraph and `#s3` for a sentence."""
    sources = {
        "trec-dl-2021": _with_sentences(_collection("trec-dl-2021")),
        "antique": _with_sentences(_collection("antique")),
        "nfcorpus": _collection("nfcorpus"),
        "wikipedia-en": _wikipedia(),
        "brown": _with_sentences(_brown()),
        "clear": _with_sentences(_split("judged/clear.jsonl.gz")),
        "cefr-sp": _split("judged/cefr_sp.jsonl.gz"),
        "readme": _split("judged/readme_pp_en.jsonl"),
        "snippets": ((each["id"], each["text"]) for each in records("labels/snippets.jsonl.gz")),
        "captions": (
            (str(row), text) for row, text in enumerate(read_norms("flickr30k_captions.tsv.gz").caption)
        ),
        "topics": _topics(),
    }
    return {f"{source}/{name}": text for source, texts in sources.items() for name, text in texts}


def _collection(name: str) -> Texts:
    return ((each["id"], each["contents"]) for each in records(f"collections/{name}/corpus.jsonl.gz"))


def _split(name: str) -> Texts:
    return ((str(each["id"]), each["text"]) for each in records(name) if each["split"] == "train")


def _with_sentences(texts: Texts) -> Texts:
    for name, text in texts:
        yield name, text
        yield from ((f"{name}#s{n}", sentence) for n, sentence in enumerate(_SENTENCE_END.split(text)))


def _wikipedia() -> Texts:
    for_testing = {each["id"] for each in records("labels/documents.jsonl.gz")}
    for name, text in _collection("wikipedia-en"):
        if name not in for_testing:
            yield from ((f"{name}#p{n}", paragraph) for n, paragraph in enumerate(text.split("\n\n")))


def _brown() -> Texts:
    """The corpus is stored as tagged tokens, so its punctuation is put back against the words."""
    for path in sorted(data_path("nltk_data/corpora/brown").glob("c[a-r][0-9][0-9]")):
        for n, paragraph in enumerate(re.split(r"\n\s*\n\t", path.read_text("ascii"))):
            text = " ".join(token.rpartition("/")[0] for token in paragraph.split())
            text = re.sub(r" ([.,;:?!)]|'')( \1)?", r"\1", text).replace("( ", "(")
            yield f"{path.name}#p{n}", re.sub("`` ?|''", '"', text)


def _topics() -> Texts:
    for name in ("trec-dl-2021", "antique", "nfcorpus"):
        for line in data_path(f"collections/{name}/topics.tsv").read_text("utf-8").splitlines():
            topic, text = line.split("\t")
            yield f"{name}-{topic}", text
