"""Decides who may talk to a server, before any of a request's body is read."""

from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 8_000_000
_TOO_LARGE = f"the request is larger than {MAX_BODY:,} bytes: send fewer or shorter texts"

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self.app
        if scope["type"] == "http" and (refusal := self._refusal(scope["path"], Headers(scope=scope))):
            status, detail = refusal
            app = JSONResponse(
                {"detail": detail}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else {}
            )
        await app(scope, _limited(receive), send_with_headers)

    def _refusal(self, path: str, headers: Headers) -> tuple[int, str] | None:
        # A site can point its own name at 127.0.0.1. It cannot know the token, so with one any name will do.
        if not self.token and not is_loopback(_host_name(headers)):
            return (
                403,
                "this server answers only as localhost or 127.0.0.1: start it with a token to use another name",
            )
        if _from_another_site(path, headers):
            return (
                403,
                "this server does not answer other sites' pages: call it from a program or its own page",
            )
        if self.token and not _is_public(path) and not _bears(self.token, headers):
            return 401, "the token is missing or wrong: send `Authorization: Bearer TOKEN`"
        if int(headers.get("content-length", 0)) > MAX_BODY:
            return 413, _TOO_LARGE
        return None


def _limited(receive: Receive) -> Receive:
    """For a body that does not declare its length. Starlette's own refusal is no JSON and names no limit."""
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > MAX_BODY:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return counting


def _host_name(headers: Headers) -> str:
    try:
        return urlsplit(f"//{headers.get('host', '')}").hostname or ""
    except ValueError:
        return ""


def _from_another_site(path: str, headers: Headers) -> bool:
    """Browsers say so in Sec-Fetch-Site, which survives a proxy that rewrites Host; failing that, in Origin."""
    if site := headers.get("sec-fetch-site"):
        follows_link = path == "/" and headers.get("sec-fetch-mode") == "navigate"
        return site not in ("same-origin", "none") and not follows_link
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


def _is_public(path: str) -> bool:
    """A page holds no data, and must load in order to ask for the token."""
    return path in ("/", "/health") or path.startswith("/pages/")


def _bears(token: str, headers: Headers) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and compare_digest(given.strip().encode(), token.encode())
