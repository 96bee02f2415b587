"""The one error that users are meant to see."""

from importlib import import_module
from types import ModuleType


class RerankError(Exception):
    """Bad input or a missing part. The message is one line that names the cause and the cure."""


def require(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise RerankError(
            f"this needs {error.name}, from the '{extra}' extra: "
            f"run `uv sync --extra {extra}` or `pip install '.[{extra}]'` in the checkout"
        ) from error
