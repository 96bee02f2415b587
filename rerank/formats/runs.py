"""Runs: ranked documents for each query. TREC and MS MARCO are read; TREC is written."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import TYPE_CHECKING

import orjson

from rerank.errors import RerankError
from rerank.formats.datasets import dataset_records, is_dataset
from rerank.formats.fields import NUMBER
from rerank.formats.output import output_stream
from rerank.formats.textfile import Source, TextFile, log, shown

if TYPE_CHECKING:
    import numpy as np

Run = dict[str, dict[str, float]]

TREC = "query Q0 doc rank score tag"
MS_MARCO = "query doc rank"


def read_run(source: Source, *, encoding: str = "utf-8") -> Run:
    """Scores by query and document, best first; ties keep the file's order. MS MARCO's score is -rank."""
    run: Run = {}
    if is_dataset(source):
        for _, hit in dataset_records(source, "scoreddocs"):
            run.setdefault(hit["query_id"], {})[hit["doc_id"]] = float(hit["score"])
    else:
        run = _read_file(TextFile(source, encoding))
    if not run:
        log.warning("%s: the run is empty", source)
    for query, hits in run.items():
        scores = list(hits.values())
        if scores != sorted(scores, reverse=True):
            run[query] = dict(sorted(hits.items(), key=itemgetter(1), reverse=True))
    return run


def _read_file(file: TextFile) -> Run:
    ranks_only = len(file.first_row().split()) == 3
    run: Run = {}
    hits: dict[str, float] = {}
    current = None
    for number, line in file.lines():
        try:
            if ranks_only:
                query, doc, rank = line.split()
                score = float(-int(rank))
            else:
                query, _, doc, _, text, _ = line.split()
                score = float(text)
            usual = score - score == 0  # neither NaN nor infinite
        except (ValueError, OverflowError):
            usual = False
        if not usual:
            if not line.strip() or line.lstrip().startswith("#"):
                continue
            query, doc, score = _unusual_hit(file, number, line, ranks_only)
        if query != current:
            if query.startswith("#"):
                continue
            current, hits = query, run.setdefault(query, {})
        if doc in hits:
            raise file.error(number, f"{shown(doc)} is listed twice under query {shown(query)}: keep one")
        hits[doc] = score
    return run


def _unusual_hit(file: TextFile, number: int, line: str, ranks_only: bool) -> tuple[str, str, float]:
    """Take a decimal comma, or words after the tag as trec_eval does; refuse the rest."""
    cells = line.split(maxsplit=6)
    if not ranks_only and len(cells) >= 6:
        query, _, doc, rank, score, tag = cells[:6]
        shifted = len(cells) > 6 and (not rank.isdigit() or NUMBER.fullmatch(tag))  # by a space in an id
        if not shifted and NUMBER.fullmatch(score) and abs(value := float(score.replace(",", "."))) < 1e300:
            return query, doc, value
    expected = f"`{MS_MARCO}` with a whole rank" if ranks_only else f"`{TREC}` with a finite score"
    raise file.error(number, f"expected {expected}, parted by spaces or tabs; found {shown(line)}")


def write_run(
    path: Source | None,
    rankings: Iterable[tuple[str, Sequence[str], Sequence[float] | np.ndarray]],
    *,
    tag: str = "rerank",
) -> None:
    """Write (query id, document ids, scores), best first, as a TREC run. No path means standard output."""
    _check_words("tag", [tag])
    ranks: list[str] = []
    with output_stream(path) as write:
        for query, docs, scores in rankings:
            count = len(docs)
            if count != len(scores):
                raise ValueError(f"query {query!r} has {count} documents and {len(scores)} scores")
            if not count:
                continue
            _check_words("query id", [query])
            _check_words("document id", docs)
            if query.startswith("#"):
                raise RerankError(f"the query id {shown(query)} would start a comment in a run: drop the #")
            ranks.extend(f" {rank} " for rank in range(len(ranks) + 1, count + 1))
            # One join over interleaved columns is several times quicker than formatting each line.
            parts = [f" {tag}\n{query} Q0 "] * (4 * count + 1)
            parts[0], parts[-1] = f"{query} Q0 ", f" {tag}\n"
            parts[1::4], parts[2::4], parts[3::4] = docs, ranks[:count], _score_texts(query, scores)
            write("".join(parts).encode(errors="replace"))


def _check_words(what: str, words: Sequence[str]) -> None:
    joined = "".join(words)
    if joined.split(maxsplit=1) != [joined] or not all(words):
        word = next(word for word in words if word.split() != [word])
        raise RerankError(
            f"the {what} {shown(word)} is empty or has white space, which a run cannot carry: use _"
        )


def _score_texts(query: str, scores: Sequence[float] | np.ndarray) -> list[str]:
    """Six decimals, as Pyserini writes, where they lose nothing; else the shortest exact float32."""
    import numpy as np

    single = _as_float32(query, scores)
    rounded = single.astype(np.float64).round(6).astype(np.float32)
    kept = rounded == single
    # Anserini steps near ties down by millionths, which float32 holds only to its last bit.
    kept[1:] |= (single[:-1] - single[1:] < 2e-4) & (abs(rounded - single) <= 2 * np.spacing(abs(single)))[1:]
    if not kept.all():
        return orjson.dumps(single, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].decode().split(",")
    texts = ("%.6f " * len(single) % tuple(single.tolist())).split()
    # Where six decimals would make a tie, evaluators would reorder the pair.
    for place in np.flatnonzero((rounded[1:] == rounded[:-1]) & (single[1:] != single[:-1])):
        texts[place : place + 2] = map(str, single[place : place + 2])
    return texts


def _as_float32(query: str, scores: Sequence[float] | np.ndarray) -> np.ndarray:
    """trec_eval reads float32, so a score that falls by less than its last bit is stepped down by one."""
    import numpy as np

    given = np.asarray(scores, dtype=np.float64)
    if not (abs(given) < 1e38).all():
        raise RerankError(f"query {shown(query)} has a score that is infinite or NaN: check the weights")
    single = given.astype(np.float32)
    falls = given[1:] < given[:-1]
    if (falls & (single[1:] == single[:-1])).any():
        for place in np.flatnonzero(given[1:] <= given[:-1]):
            ceiling = np.nextafter(single[place], -np.inf) if falls[place] else single[place]
            single[place + 1] = min(single[place + 1], ceiling)
    return single
