"""Queries with their documents for the snippet studies, and the plain snippet to compare with."""

import tarfile
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rerank.formats import read_collection, read_records, read_run, read_topics
from rerank.signals.matching import QueryTerms
from rerank.signals.models import shipped_models
from rerank.signals.words import Words
from rerank.snippets.extracts import BUDGET
from rerank.text.html import main_text, page_title
from rerank.training.data import data_path


class Results(NamedTuple):
    query_id: str
    query: str
    texts: dict[str, str]


def passages(depth: int = 10) -> Iterator[Results]:
    """BM25's top passages for each query of TREC DL 2019."""
    folder = data_path("collections/trec-dl-2019")
    texts = {each.id: each.text for each in read_collection(folder / "corpus.jsonl.gz")}
    run = read_run(folder / "run.bm25-full-msmarco.top100.txt")
    for query_id, query in read_topics(folder / "topics.tsv").items():
        yield Results(query_id, query, {doc: texts[doc] for doc in list(run[query_id])[:depth]})


def pages() -> Iterator[Results]:
    """Real web pages as `rerank index` reads them, each with its title's three rarest words as the query."""
    lexicon = shipped_models().lexicon
    with tarfile.open(data_path("snippets/pages_html.tar.gz")) as archive:
        files = {each.name: archive.extractfile(each).read().decode() for each in archive if each.isfile()}
    for _, page in read_records(data_path("snippets/pages_gold.jsonl")):
        html = files[f"html/{page['id']}.html"]
        text, title = main_text(html), QueryTerms([page_title(html)], lexicon)
        present = np.unique(title.match(Words.of([text], lexicon)))
        present = present[present >= 0]
        rarest = np.sort(present[np.argsort(-title.weights[present], kind="stable")[:3]])
        if len(rarest):
            query = b" ".join(title.words.tokens.spellings(title.positions[rarest])).decode()
            yield Results(page["id"][:10], query, {page["id"][:10]: text})


def terms_in(query: str, texts: list[str]) -> list[set[int]]:
    """The query terms that each text holds."""
    words = Words.of(texts, shipped_models().lexicon)
    matches = QueryTerms([query], words.lexicon).match(words)
    return [set(matches[first:stop].tolist()) - {-1} for first, stop in pairwise(words.tokens.offsets)]


def best_window(query: str, text: str, budget: int = BUDGET) -> str:
    """The first run of whole words with the most query terms. Its ellipses come on top of the budget."""
    words = text.split()
    terms, held = terms_in(query, words), Counter[int]()
    best, stop, size = (-1, 0, 0), 0, -1
    for first in range(len(words)):
        while stop < len(words) and (stop == first or size + 1 + len(words[stop]) <= budget):
            size += 1 + len(words[stop])
            held.update(terms[stop])
            stop += 1
        if len(+held) > best[0]:
            best = len(+held), first, stop
        size -= 1 + len(words[first])
        held.subtract(terms[first])
    _, first, stop = best
    # A cut that happens to fall between sentences gets no ellipsis, as in the writer's snippets.
    opened, closed = (0 < edge < len(words) and words[edge - 1][-1] not in ".!?" for edge in (first, stop))
    return "... " * opened + " ".join(words[first:stop]) + " ..." * closed
