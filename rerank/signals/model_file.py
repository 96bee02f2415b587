"""A model on disk: named arrays in one versioned .npz file, with no pickles."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from rerank.errors import RerankError

FORMAT = 1


def read_model(path: Path) -> dict[str, np.ndarray]:
    try:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        version = int(arrays.pop("format"))
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError, NotImplementedError, zlib.error) as error:
        raise RerankError(f"{path} is damaged or is not a model: run `rerank train` again") from error
    if version > FORMAT:
        raise RerankError(
            f"{path} has format {version}, newer than this release reads: upgrade concrete-rerank"
        )
    return arrays


def write_model(path: Path, arrays: dict[str, np.ndarray]) -> None:
    from rerank.formats import atomic_file

    with atomic_file(path, "wb") as file:
        np.savez_compressed(file, allow_pickle=False, format=FORMAT, **arrays)


class Trees:
    """A LightGBM model that takes its features by name."""

    def __init__(self, model: np.ndarray) -> None:
        """`model` holds the bytes of LightGBM's text format."""
        try:
            from lightgbm import Booster
        except OSError as error:
            raise RerankError(
                "LightGBM needs the system's OpenMP library: `apt install libgomp1`, `dnf install libgomp` "
                "or `brew install libomp`"
            ) from error
        self._booster = Booster(model_str=model.tobytes().decode())
        self.features: Sequence[str] = self._booster.feature_name()

    def predict(self, features: dict[str, np.ndarray]) -> np.ndarray:
        columns = np.array([features[name] for name in self.features], np.float32)
        if not columns.size:
            return np.zeros(0)
        # Callers run batches side by side, which OpenMP's spinning threads would only slow.
        return np.asarray(self._booster.predict(np.ascontiguousarray(columns.T), num_threads=1))
