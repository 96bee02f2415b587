"""PyTerrier transformers. Each takes results with `query` and `text` columns, and none needs Terrier's Java."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rerank.errors import require
from rerank.formats import Document
from rerank.ranking.candidates import SIGNALS, Candidates
from rerank.ranking.reranker import Reranker
from rerank.ranking.searcher import Searcher
from rerank.signals.models import Models, shipped_models
from rerank.snippets.extracts import BUDGET
from rerank.snippets.writer import write_snippets
from rerank.store.source import InMemory

if TYPE_CHECKING:
    import pyterrier as pt
else:
    pt = require("pyterrier", "pyterrier")


class Retrieve(pt.Transformer):
    """A `Searcher` as a first stage. Its results carry `text` if asked to."""

    def __init__(self, searcher: Searcher, num_results: int = 1000, text: bool = True) -> None:
        self.searcher, self.num_results, self.text = searcher, num_results, text

    def transform(self, inp: pd.DataFrame) -> pd.DataFrame:
        pt.validate.query_frame(inp, ["query"], context=self)
        rankings = [self.searcher.search(query, self.num_results) for query in inp["query"]]
        results = inp.iloc[np.repeat(np.arange(len(inp)), [len(each) for each in rankings])].assign(
            docno=[id for each in rankings for id in each.ids],
            score=np.concatenate([np.zeros(0), *(each.scores for each in rankings)]),
            rank=np.concatenate([np.arange(0), *(np.arange(len(each)) for each in rankings)]),
        )
        if self.text:
            source = self.searcher.index.source
            results["text"] = [
                text for each in rankings for text in source.contents(each.candidates.rows[each.order])
            ]
        return results.reset_index(drop=True)

    def __repr__(self) -> str:
        return "Retrieve()"


class Rerank(pt.Transformer):
    """Replaces `score` and `rank`. Without a `score` column, the rows' order is the first stage's."""

    def __init__(self, reranker: Reranker | None = None, text_field: str = "text") -> None:
        self.reranker, self.text_field = reranker or Reranker(), text_field

    def transform(self, inp: pd.DataFrame) -> pd.DataFrame:
        pt.validate.result_frame(inp, ["query", self.text_field], context=self)
        given = inp["score"].to_numpy() if "score" in inp else None
        order: list[int] = []
        scores: list[float] = []
        ranks: list[int] = []
        for rows, query, texts in _by_query(inp, self.text_field):
            ranking = self.reranker.rank(query, texts, None if given is None else given[rows])
            order += rows[ranking.candidates.rows[ranking.order]].tolist()
            scores += ranking.scores.tolist()
            ranks += range(len(rows))
        return (
            inp.iloc[order].assign(score=np.array(scores), rank=np.array(ranks, int)).reset_index(drop=True)
        )

    def __repr__(self) -> str:
        return f"Rerank({self.reranker.relevance})"


class Signals(pt.Transformer):
    """Adds a column for each signal, and appends the three to `features` for learning to rank. Nulls are NaN."""

    def __init__(self, models: Models | None = None, text_field: str = "text") -> None:
        self.models, self.text_field = models or shipped_models(), text_field

    def transform(self, inp: pd.DataFrame) -> pd.DataFrame:
        pt.validate.result_frame(inp, ["query", self.text_field], context=self)
        values = np.zeros((len(inp), len(SIGNALS)))
        for rows, query, texts in _by_query(inp, self.text_field):
            source = InMemory(Document("", text) for text in texts)
            candidates = Candidates(query, source, np.arange(len(rows)), None, self.models)
            values[rows] = np.transpose([candidates.signal(name) for name in SIGNALS])
        features = list(map(np.append, inp["features"], values) if "features" in inp else values)
        return inp.assign(**dict(zip(SIGNALS, values.T, strict=True)), features=features)

    def __repr__(self) -> str:
        return "Signals()"


class Snippets(pt.Transformer):
    """Adds a snippet in `summary`. Cut to the hits that you show first, as in `pipeline % 10 >> Snippets()`."""

    def __init__(self, budget: int = BUDGET, models: Models | None = None, text_field: str = "text") -> None:
        self.budget, self.models, self.text_field = budget, models or shipped_models(), text_field

    def transform(self, inp: pd.DataFrame) -> pd.DataFrame:
        pt.validate.result_frame(inp, ["query", self.text_field], context=self)
        summaries = np.empty(len(inp), object)
        for rows, query, texts in _by_query(inp, self.text_field):
            summaries[rows] = [
                snippet.text for snippet in write_snippets(query, texts, self.models, self.budget)
            ]
        return inp.assign(summary=summaries)

    def __repr__(self) -> str:
        return "Snippets()"


def _by_query(results: pd.DataFrame, text_field: str) -> Iterator[tuple[np.ndarray, str, list[str]]]:
    queries, texts = results["query"].to_numpy(), results[text_field].fillna("").to_numpy()
    for rows in results.groupby("qid", sort=False, dropna=False).indices.values():
        yield rows, queries[rows[0]], texts[rows].tolist()
