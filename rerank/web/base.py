"""What both servers have: the guard, a page, a health check, and errors of one line."""

from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BeforeValidator

from rerank.errors import RerankError
from rerank.formats.records import without_surrogates
from rerank.web.guard import Guard

PAGES = Path(__file__).parent / "pages"

# JavaScript clients that cut a text short may leave half an emoji, which no answer could carry.
WHOLE_CHARACTERS = BeforeValidator(lambda text: without_surrogates(text) if isinstance(text, str) else text)
Text = Annotated[str, WHOLE_CHARACTERS]


def new_app(title: str, page: str, token: str | None) -> FastAPI:
    # FastAPI's own documentation pages load scripts from an outside host.
    app = FastAPI(title=title, version=version("concrete-rerank"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token)
    app.mount("/pages", StaticFiles(directory=PAGES))

    @app.get("/", include_in_schema=False)
    async def home() -> FileResponse:
        return FileResponse(PAGES / page)

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once everything is loaded."""
        return {"status": "ok"}

    @app.exception_handler(RerankError)
    async def refused(request: Request, error: RerankError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 422)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        if first["type"] == "json_invalid" or first["loc"] == ("body",):
            return JSONResponse(
                {"detail": "send one JSON object, with `Content-Type: application/json`"}, 422
            )
        field = ".".join(map(str, first["loc"][1:]))
        return JSONResponse({"detail": without_surrogates(f"{field}: {first['msg']}")}, 422)

    return app
