"""The routes of `rerank judge serve`."""

import unicodedata
from typing import Annotated

from fastapi import FastAPI, Query, Request
from fastapi.responses import JSONResponse
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from rerank.web.base import new_app
from rerank.web.judging.database import Database, DatabaseFailure
from rerank.web.judging.desk import Desk, Task, Turn
from rerank.web.judging.rubric import Question, questions
from rerank.web.judging.verdicts import Rating, Vote


def _one_spelling(name: str) -> str:
    """`Ana` and `ana ` are one judge, who must not count as two."""
    name = " ".join(unicodedata.normalize("NFKC", name).lower().split())
    if not (name and name.isprintable()):
        raise ValueError("give the judge a name")
    return name


Judge = Annotated[str, Field(max_length=60), AfterValidator(_one_spelling)]
ItemId = Annotated[int, Field(ge=1, lt=2**53)]
Points = Annotated[int, Field(ge=1, le=5, strict=True)]


class RatingRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    item: ItemId
    judge: Judge
    look: int = Field(1, ge=1, le=2, description="As in the task.")
    relevance: Vote | None = None
    concreteness: Points | None = None
    comprehensibility: Points | None = None
    readability: Points | None = None


def create_app(database: Database, *, token: str | None = None) -> FastAPI:
    # Every route is a coroutine that never waits, so requests take turns at the desk.
    app, desk = new_app("concrete-rerank judging", "judge.html", token), Desk(database)

    @app.get("/api/rubric")
    async def rubric() -> list[Question]:
        """The questions, with what each answer means."""
        return questions(database.kind)

    @app.get("/api/next")
    async def next_task(judge: Annotated[Judge, Query()]) -> Turn:
        """What this judge should rate now. `task` is null when nothing is left."""
        return desk.next(judge)

    @app.get("/api/items/{item}")
    async def item(item: ItemId, judge: Annotated[Judge, Query()]) -> Task:
        """An item with this judge's answers, in order to change them."""
        return desk.task(item, judge)

    @app.post("/api/ratings")
    async def rate(request: RatingRequest) -> Turn:
        """Save a rating, and only then answer, with the next task. Sending one twice is harmless."""
        desk.rate(Rating(**request.model_dump()))
        return desk.next(request.judge)

    @app.exception_handler(DatabaseFailure)
    async def failed(request: Request, error: DatabaseFailure) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 503)

    return app
