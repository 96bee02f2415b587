"""Answers requests with the library's Reranker, Searcher and Scorer."""

import math
from collections.abc import Sequence
from uuid import uuid4

import numpy as np

from rerank.errors import RerankError
from rerank.ranking.candidates import SIGNALS
from rerank.ranking.expansion import suggest_terms
from rerank.ranking.relevance import RELEVANCE
from rerank.ranking.reranker import Reranker
from rerank.ranking.results import Hit, Ranking
from rerank.ranking.searcher import Searcher
from rerank.signals.scorer import Columns, Scorer
from rerank.text.stems import LUCENE_STOP_WORDS
from rerank.web.api import schemas

_ONLY_IF_CHOSEN = {"cross-encoder"}
"""Kinds of relevance whose model does not ship, so that a request alone must not bring it in."""

_MIDDLE = 3
_TRIAL = ["A red brick lay in the wet grass.", "Justice matters."]


class Service:
    def __init__(self, searcher: Searcher, examples: Sequence[str] = ()) -> None:
        self.searcher, self.examples = searcher, list(examples)
        self.default = searcher.reranker
        self.scorer = Scorer(self.default.models)
        self.offered = {
            kind: Reranker(relevance=kind, depth=self.default.depth, models=self.default.models)
            for kind in RELEVANCE
            if kind not in _ONLY_IF_CHOSEN
        } | {self.default.relevance: self.default}
        self._load_models()

    def _load_models(self) -> None:
        """Models load on first use, so use each now: a broken one then stops the start, not a request."""
        for kind in self.offered:
            self.rerank(schemas.RerankRequest(query="brick", documents=_TRIAL, relevance=kind))
        hit = self.default.rank("brick", _TRIAL)[0]
        _described(hit, hit)
        self.search(schemas.SearchRequest(query=next(iter(self.examples), "water"), compare=True, suggest=1))

    def settings(self) -> schemas.SettingsAnswer:
        kinds = {kind: reranker.weights for kind, reranker in self.offered.items()}
        return schemas.SettingsAnswer(settings=self.default.settings, relevance=kinds, examples=self.examples)

    def rerank(self, request: schemas.RerankRequest) -> schemas.RerankAnswer:
        texts = request.documents
        kind = request.relevance or (request.model if request.model in RELEVANCE else None)
        reranker = self._reranker(request, kind, depth=len(texts))
        ranking = reranker.rank(request.query, texts, request.scores).top(request.top_n or len(texts))
        results = [
            schemas.RerankResult(
                index=hit.index,
                relevance_score=unit,
                score=hit.score,
                document={"text": texts[hit.index]} if request.return_documents else None,
            )
            for hit, unit in zip(ranking, unit_scores(ranking.scores, reranker).tolist(), strict=True)
        ]
        return schemas.RerankAnswer(
            id=str(uuid4()),
            model=request.model or reranker.relevance,
            results=results,
            usage={"total_tokens": sum(len(text.split()) for text in texts)},
        )

    def search(self, request: schemas.SearchRequest) -> schemas.SearchAnswer:
        reranker = self._reranker(request, request.relevance, request.depth)
        ranking = self.searcher.search(request.query, max(request.hits, reranker.depth), reranker)
        return schemas.SearchAnswer(
            query=request.query,
            concreteness=_rows(self.scorer.queries([request.query]))[0]["concreteness"],
            settings=reranker.settings,
            hits=[_described(hit, hit) for hit in ranking.top(request.hits)],
            first_stage=_in_first_order(ranking, request.hits) if request.compare else [],
            suggestions=suggest_terms(ranking, request.suggest) if request.suggest and ranking else [],
        )

    def document(self, id: str) -> schemas.DocumentAnswer | None:
        source = self.searcher.index.source
        if (rows := source.find([id]))[0] < 0:
            return None
        [document] = source.documents(rows)
        text = document.text[: schemas.MAX_SHOWN]
        explanation = self.scorer.explain(text)
        return schemas.DocumentAnswer(
            id=id,
            title=document.title,
            text=text,
            length=len(document.text),
            paragraphs=explanation.paragraphs,
            words=[
                each
                for each in explanation.words
                if text[each.start : each.end].lower().encode() not in LUCENE_STOP_WORDS
            ],
            most_concrete=explanation.most_concrete,
        )

    def score(self, kind: str, request: schemas.ScoreRequest) -> schemas.ScoreAnswer:
        return schemas.ScoreAnswer(results=_rows(getattr(self.scorer, kind)(request.texts)))

    def score_snippets(self, request: schemas.SnippetsRequest) -> schemas.ScoreAnswer:
        return schemas.ScoreAnswer(results=_rows(self.scorer.snippets(request.texts, request.queries or "")))

    def _reranker(self, blend: schemas.Blend, kind: str | None, depth: int | None) -> Reranker:
        if kind and kind not in self.offered:
            raise RerankError(
                f"relevance on this server is one of {', '.join(self.offered)}, not {kind[:40]!r}"
            )
        base = self.offered[kind] if kind else self.default
        given = {"depth": depth} | {name: getattr(blend, name) for name in SIGNALS}
        changes = {name: value for name, value in given.items() if value is not None}
        return Reranker(**{**base.settings, **changes}, models=base.models)


def unit_scores(scores: np.ndarray, reranker: Reranker) -> np.ndarray:
    """Falling blends as values in (0, 1]: 0.5 for average relevance with every signal at mid-scale."""
    above_middle = scores.astype(np.float64) - _MIDDLE * sum(reranker.weights.values())
    unit = (0.5 + np.arctan(above_middle / 2) / np.pi).clip(min=1e-6).astype(np.float32)
    # Clients sort again by score, some as float32. Positive floats order as their bits do: part ties by one bit.
    places = np.arange(len(unit), dtype=np.int32)
    return (np.minimum.accumulate(unit.view(np.int32) + places) - places).view(np.float32)


def _in_first_order(ranking: Ranking, count: int) -> list[schemas.SearchHit]:
    # Details are worked out by the page, so they come from a list in which these hits stand together.
    places = np.argsort(ranking.order)[:count]
    together = Ranking(ranking.candidates, ranking.order[places], ranking.scores[places])
    return [_described(ranking[place], hit) for place, hit in zip(places.tolist(), together, strict=True)]


def _described(hit: Hit, details: Hit) -> schemas.SearchHit:
    return schemas.SearchHit(
        id=hit.id,
        title=details.document.title,
        rank=hit.rank,
        first_rank=hit.first_rank,
        move=hit.move,
        score=hit.score,
        parts=hit.parts,
        signals=details.signals,
        snippet=details.snippet,
    )


def _rows(columns: Columns) -> list[schemas.Signals]:
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [
        {name: None if math.isnan(value) else value for name, value in zip(columns, row, strict=True)}
        for row in rows
    ]
