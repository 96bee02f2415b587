"""The options of the commands that start a server."""

from typing import Any

import click

from rerank.cli import _options as options
from rerank.errors import require


def _address(**values: Any) -> Any:
    require("fastapi", "web")
    require("uvicorn", "web")
    from rerank.web.hosting import Address

    return Address(**values)


def address(port: int) -> options.Decorator:
    return options.group(
        "address",
        _address,
        host=click.option("--host", default="127.0.0.1", help="Any address but loopback needs a token."),
        port=click.option(
            "--port", type=click.IntRange(0, 65535), default=port, metavar="N", help="0 takes a free one."
        ),
        token=click.option(
            "--token",
            envvar="RERANK_TOKEN",
            show_envvar=True,
            help="What clients must send as a bearer token.",
        ),
    )
