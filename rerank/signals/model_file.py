"""A model on disk: named arrays in one versioned .npz file, with no pickles."""

import zlib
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
