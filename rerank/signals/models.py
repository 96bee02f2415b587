"""Finds and loads models: the shipped ones, or a user's own laid over them."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from rerank.errors import RerankError
from rerank.signals.lexicon import Lexicon
from rerank.signals.model_file import read_model

SHIPPED = Path(__file__).parent.parent / "models"


class Models:
    """Each model comes from the last of `folders` that has it, or else from the package.

    A folder is one that `rerank train` wrote, or the name of one in the package. Models load on first use.
    """

    def __init__(self, *folders: str | Path) -> None:
        self.folders = [_find(folder) for folder in folders]
        self._loaded: dict[tuple[str, Callable], Any] = {}
        self._fingerprints: dict[tuple[str, ...], str] = {}

    def __reduce__(self) -> tuple:
        return Models, tuple(self.folders)

    def path(self, name: str) -> Path:
        paths = [folder / f"{name}.npz" for folder in reversed(self.folders)]
        return next(filter(Path.exists, paths), SHIPPED / f"{name}.npz")

    def load[Model](self, name: str, kind: Callable[[dict[str, np.ndarray]], Model]) -> Model:
        """The model that `kind` makes of the arrays in the file called `name`."""
        if (name, kind) not in self._loaded:
            self._loaded[name, kind] = kind(read_model(self.path(name)))
        return self._loaded[name, kind]

    @property
    def lexicon(self) -> Lexicon:
        return self.load("lexicon", Lexicon)

    def fingerprint(self, *names: str) -> str:
        """A hash of the named models' files."""
        if names not in self._fingerprints:
            contents = b"".join(self.path(name).read_bytes() for name in names)
            self._fingerprints[names] = hashlib.sha256(contents).hexdigest()[:16]
        return self._fingerprints[names]


@cache
def shipped_models() -> Models:
    return Models()


def _find(folder: str | Path) -> Path:
    for path in (Path(folder), SHIPPED / folder):
        if any(path.glob("*.npz")):
            return path.resolve()
    raise RerankError(f"{folder} holds no models: name a folder that `rerank train` wrote")
