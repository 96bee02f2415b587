"""The routes of `rerank serve`."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any, Literal

from fastapi import FastAPI, HTTPException, Query

from rerank.ranking.searcher import Searcher
from rerank.web.api import schemas
from rerank.web.api.service import Service
from rerank.web.base import new_app


def create_app(
    searcher: Searcher, *, token: str | None = None, threads: int = 2, examples: Sequence[str] = ()
) -> FastAPI:
    """The searcher's reranker gives the default settings. The page offers `examples` as first queries."""
    app, service = new_app("concrete-rerank", "search.html", token), Service(searcher, examples)
    # FastAPI's own forty threads would come and go, each attached to Java, and hold forty requests' arrays.
    workers = ThreadPoolExecutor(threads)

    def work[Answer](answer: Callable[..., Answer], *arguments: Any) -> asyncio.Future[Answer]:
        return asyncio.wrap_future(workers.submit(answer, *arguments))

    @app.post("/v1/rerank", response_model_exclude_none=True)
    @app.post("/v2/rerank", response_model_exclude_none=True)
    async def rerank(request: schemas.RerankRequest) -> schemas.RerankAnswer:
        """Rerank the documents sent, all of them."""
        return await work(service.rerank, request)

    @app.post("/search")
    async def search(request: schemas.SearchRequest) -> schemas.SearchAnswer:
        """Search the index with BM25, and rerank."""
        return await work(service.search, request)

    @app.get("/search")
    async def search_by_address(request: Annotated[schemas.SearchRequest, Query()]) -> schemas.SearchAnswer:
        """The same, with the request in the address."""
        return await work(service.search, request)

    @app.get("/document")
    async def document(id: str) -> schemas.DocumentAnswer:
        """A document of the index, with the concreteness of its paragraphs and words."""
        if found := await work(service.document, id):
            return found
        raise HTTPException(404, f"the index has no document {id[:80]!r}")

    @app.post("/score/snippets")
    async def score_snippets(request: schemas.SnippetsRequest) -> schemas.ScoreAnswer:
        """The readability of result snippets."""
        return await work(service.score_snippets, request)

    @app.post("/score/{kind}")
    async def score(
        kind: Literal["words", "documents", "queries"], request: schemas.ScoreRequest
    ) -> schemas.ScoreAnswer:
        """Concreteness, and the other scores of each kind of text."""
        return await work(service.score, kind, request)

    @app.get("/settings")
    async def settings() -> schemas.SettingsAnswer:
        """The default blend, and the kinds of relevance that a request may choose."""
        return service.settings()

    return app
