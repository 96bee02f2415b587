"""Puts an app on a port."""

import os
import signal
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass, field

import uvicorn
from fastapi import FastAPI

from rerank.errors import RerankError
from rerank.web.guard import is_loopback


@dataclass(frozen=True)
class Address:
    """Where a server listens, and the token that it asks for. Port 0 is any free one."""

    host: str = "127.0.0.1"
    port: int = 0
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not self.token and not is_loopback(self.host):
            raise RerankError(
                f"other machines could reach --host {self.host!r}: set RERANK_TOKEN to a long random string"
            )
        if self.token and not all("!" <= character <= "~" for character in self.token):
            raise RerankError("a token travels in a header: make it of ASCII characters, with no spaces")

    def listen(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
            raise RerankError(
                f"cannot listen on {self.host} port {self.port} ({reason}): choose another --port or --host"
            ) from error
        # asyncio does this only for its own sockets. Without it, each answer waits 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: FastAPI) -> uvicorn.Server:
    # Idle connections outlast those of clients and proxies, so that none is closed just as it is reused.
    return uvicorn.Server(
        uvicorn.Config(
            app, log_level="warning", ws="none", timeout_keep_alive=75, timeout_graceful_shutdown=10
        )
    )


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serve until Ctrl-C or SIGTERM. Both leave through the caller's `with` blocks, so that those clean up."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with suppress(KeyboardInterrupt):
        server_for(app).run([listener])
