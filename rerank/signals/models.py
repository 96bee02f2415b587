"""Finds and loads models: the shipped ones, or a user's own laid over them."""

import hashlib
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from rerank.errors import RerankError
from rerank.signals.lexicon import Lexicon
from rerank.signals.model_file import read_model
from rerank.signals.ratings import with_ratings

SHIPPED = Path(__file__).parent.parent / "models"
NAMES = sorted(path.stem for path in SHIPPED.glob("*.npz"))


class Models:
    """Each model comes from the last of `folders` that has it, or else from the package.

    A folder is one that `rerank train` wrote, or the name of one in the package. Models load on first use.
    """

    def __init__(self, *folders: str | Path) -> None:
        self.folders = [_find(folder) for folder in folders]
        self._loaded: dict[tuple[str, Callable], Any] = {}
        self._lock = threading.RLock()
        self._is_rated = self.path("ratings").exists()
        self._fingerprints: dict[tuple[str, ...], str] = {}

    def __reduce__(self) -> tuple:
        return _same_models, (tuple(self.folders), self.identity)

    @property
    def identity(self) -> str:
        """A hash of all the models."""
        return self.fingerprint(*NAMES)

    def path(self, name: str) -> Path:
        paths = [folder / f"{name}.npz" for folder in reversed(self.folders)]
        return next(filter(Path.exists, paths), SHIPPED / f"{name}.npz")

    def load[Model](self, name: str, kind: Callable[[dict[str, np.ndarray]], Model]) -> Model:
        """The model that `kind` makes of the arrays in the file called `name`."""
        with self._lock:
            if (name, kind) not in self._loaded:
                try:
                    self._loaded[name, kind] = kind(read_model(self.path(name)))
                except KeyError as error:
                    raise RerankError(
                        f"{self.path(name)} is not a {name} model: run `rerank train` again"
                    ) from error
            return self._loaded[name, kind]

    @property
    def lexicon(self) -> Lexicon:
        if self._is_rated:
            return self.load("ratings", self._rated_lexicon)
        return self.load("lexicon", Lexicon)

    def _rated_lexicon(self, ratings: dict[str, np.ndarray]) -> Lexicon:
        return with_ratings(self.load("lexicon", Lexicon), ratings)

    def fingerprint(self, *names: str) -> str:
        """A hash of the named models' files."""
        if names not in self._fingerprints:
            files = [*names, "ratings"] if self._is_rated and "lexicon" in names else names
            contents = b"".join(self.path(name).read_bytes() for name in files)
            self._fingerprints[names] = hashlib.sha256(contents).hexdigest()[:16]
        return self._fingerprints[names]


@cache
def shipped_models() -> Models:
    return Models()


@cache
def _same_models(folders: tuple[Path, ...], identity: str) -> Models:
    """Another process's models, loaded once however many tasks bring them."""
    models = Models(*folders)
    if models.identity != identity:
        raise RerankError(
            "a worker has other models than this machine: install the same release and models on each"
        )
    return models


def _find(folder: str | Path) -> Path:
    for path in (Path(folder), SHIPPED / folder):
        if any(path.glob("*.npz")):
            return path.resolve()
    raise RerankError(f"{folder} holds no models: name a folder that `rerank train` wrote")
