"""Chooses what is to be judged: the top of some runs, less what has a label."""

import random
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from rerank.errors import RerankError
from rerank.evaluation.standard import trec_order
from rerank.formats import Document, Run
from rerank.ranking.rescoring import rows_of, source_for
from rerank.retrieval.index import Index
from rerank.signals.models import Models, shipped_models
from rerank.snippets.writer import write_snippets
from rerank.web.judging.database import Database, Item

type Pairs = Collection[tuple[str | None, str]]
"""Query and document ids. With None for the query, the document under every query."""


def pool(
    path: str | Path,
    runs: Sequence[Run],
    topics: Mapping[str, str],
    documents: Iterable[Document] | Index,
    *,
    kind: str = "documents",
    depth: int = 10,
    leave_out: Pairs = (),
    judges: int = 2,
    overlap: float = 0.2,
    models: Models | None = None,
) -> tuple[int, int]:
    """Add to a database, or start one. A share `overlap` of the items goes to `judges` judges, the rest to one.

    Returns how many of the runs' top pairs were added, and how many were left out.
    """
    tops = {qid: {docid for run in runs for docid in trec_order(run.get(qid, {}))[:depth]} for qid in topics}
    if not any(tops.values()):
        raise RerankError("the runs and the topics have no query in common: give the runs' own topics")
    known = {*leave_out, *_pooled(Path(path), kind, topics)}
    wanted = {
        qid: {docid: 0.0 for docid in sorted(top) if known.isdisjoint([(qid, docid), (None, docid)])}
        for qid, top in tops.items()
    }
    source, items = source_for(wanted, documents, depth * len(runs)), []
    chance = random.Random(0)
    for qid, docids in wanted.items():
        if not docids:
            continue
        found = source.documents(rows_of(docids, source))
        chance.shuffle(found)  # The order must give away neither rank nor run.
        shown = _snippets(topics[qid], found, models or shipped_models()) if kind == "snippets" else found
        items += [
            Item(1, qid, each.id, topics[qid], each.title, each.text)
            for each in shown
            if each.contents.strip()
        ]
    for place in chance.sample(range(len(items)), round(overlap * len(items))):
        items[place] = items[place]._replace(judges=judges)
    with closing(Database(path) if Path(path).exists() else Database.create(path, kind)) as database:
        database.add(items)
    return len(items), sum(map(len, tops.values())) - len(items)


def _pooled(path: Path, kind: str, topics: Mapping[str, str]) -> Pairs:
    if not path.exists():
        return []
    with closing(Database(path)) as database:
        if database.kind != kind:
            raise RerankError(f"{path} holds {database.kind}: pool {kind} into a database of their own")
        items = database.items().values()
    for item in items:
        if topics.get(item.qid, item.query) != item.query:
            raise RerankError(
                f"query {item.qid} is {item.query[:60]!r} in {path}: pool other topics into another database"
            )
    return [(item.qid, item.docid) for item in items]


def _snippets(query: str, documents: list[Document], models: Models) -> list[Document]:
    snippets = write_snippets(query, [each.text or each.title for each in documents], models)
    return [Document(each.id, snippet.text) for each, snippet in zip(documents, snippets, strict=True)]
