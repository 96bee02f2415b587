"""What the encoder learns from: rated texts of several kinds, and features of every lexicon entry."""

import gzip
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from rerank.signals.lexicon import Lexicon
from rerank.text import ragged
from rerank.training.documents.texts import records, training_texts
from rerank.training.embeddings import cached_minilm, glove, unit_rows

LABELS = Path(__file__).parent / "labels"
MINILM_COMPONENTS = 256


class Example(NamedTuple):
    text: str
    ratings: dict[str, float]
    """By task. Those that are not on the judges' scale are centred near 0."""


def labelled_passages() -> list[Example]:
    return [
        Example(each["text"], {name: each[name] for name in ("concreteness", "comprehensibility")})
        for each in records("labels/passages.jsonl.gz")
    ]


def labels_in(name: str, texts: dict[str, str]) -> list[Example]:
    """A file in labels/, with the texts that its ids stand for."""
    lines = gzip.decompress((LABELS / f"{name}.tsv.gz").read_bytes()).decode().splitlines()
    return [
        Example(texts[key], {"concreteness": float(concrete), "comprehensibility": float(easy)})
        for key, concrete, easy in map(str.split, lines)
    ]


def joined(parts: list[Example]) -> list[Example]:
    """Pairs of texts with like ratings, as one text each: joining should move neither score."""
    shuffled = [parts[row] for row in np.random.default_rng(0).permutation(len(parts))]
    alike = sorted(shuffled, key=lambda each: [round(4 * rating) for rating in each.ratings.values()])
    return [
        Example(
            f"{first.text} {second.text}",
            {task: (rating + second.ratings[task]) / 2 for task, rating in first.ratings.items()},
        )
        for first, second in zip(alike[::2], alike[1::2], strict=False)
    ]


def examples() -> dict[str, list[Example]]:
    """By kind."""
    texts = training_texts()
    taught = labels_in("taught", texts)
    levels = [
        (each["text"], each.get("cefr_level") or (each["cefr_annotator_a"] + each["cefr_annotator_b"]) / 2)
        for each in records("judged/cefr_sp.jsonl.gz") + records("judged/readme_pp_en.jsonl")
        if each["split"] == "train"
    ]
    clear = [
        (each["text"], each["bt_easiness"])
        for each in records("judged/clear.jsonl.gz")
        if each["split"] == "train"
    ]
    return {
        "passages": labelled_passages(),
        "further": labels_in("further", texts),
        "taught": taught,
        "joined": joined(taught),
        # Teachers' ease also teaches comprehensibility, set on that scale by eye.
        "clear": [
            Example(text, {"ease": ease + 1, "comprehensibility": min(4.3 + 0.65 * ease, 5)})
            for text, ease in clear
        ],
        "levels": [Example(text, {"level": 3 - level}) for text, level in levels],
        "snippets": [
            Example(each["text"], {"fluency": each["readability"] - 3})
            for each in records("labels/snippets.jsonl.gz")
        ],
    }


def entry_features(lexicon: Lexicon) -> np.ndarray:
    """For each row, the blank one too: the mean vectors of its words, its columns, and what kind of row it is."""
    entries = [*lexicon.entries, ""]
    kinds = np.array([(" " in entry, entry.startswith("-"), not entry) for entry in entries])
    words = [entry for entry, kind in zip(entries, kinds.any(axis=1), strict=True) if not kind]
    sentence_vectors = cached_minilm(words)
    sentence_vectors -= sentence_vectors.mean(axis=0)
    components = np.linalg.eigh(sentence_vectors.T @ sentence_vectors)[1][:, -MINILM_COMPONENTS:]
    vectors = np.hstack([unit_rows(glove(words)), sentence_vectors @ components])

    place = {word: row for row, word in enumerate(words)}
    parts = [[place[word] for word in entry.split() if word in place] for entry in entries]
    sizes = ragged.lengths_of(parts)
    shares = (1 / np.repeat(sizes, sizes)).astype(np.float32)
    means = csr_array((shares, [row for each in parts for row in each], ragged.offsets_of(sizes)))

    columns = np.array([lexicon[name] for name in lexicon.arrays if name != "words"]).T
    of_words = columns[~kinds.any(axis=1)]
    columns = (columns - of_words.mean(axis=0)) / of_words.std(axis=0).clip(0.3)
    columns[-1] = 0
    return np.hstack([means @ vectors * 10, columns, kinds * 2], dtype=np.float32)
