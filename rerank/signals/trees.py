"""Boosted trees, run by LightGBM's C library.

Its Python package imports scikit-learn and pandas, which would triple the time that a command takes to start.
"""

import ctypes
import re
import runpy
import weakref
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from rerank.errors import RerankError


@cache
def _library() -> ctypes.CDLL:
    package = find_spec("lightgbm")
    assert package and package.origin
    try:
        library = runpy.run_path(str(Path(package.origin).with_name("libpath.py")))["_LIB"]
    except OSError as error:
        raise RerankError(
            "LightGBM needs the system's OpenMP library: `apt install libgomp1`, `dnf install libgomp` "
            "or `brew install libomp`"
        ) from error
    library.LGBM_GetLastError.restype = ctypes.c_char_p
    return library


def _call(function: str, *arguments: object) -> None:
    if getattr(_library(), function)(*arguments):
        reason = _library().LGBM_GetLastError().decode(errors="replace").strip()
        raise RerankError(f"LightGBM cannot use a model ({reason}): run `rerank train` again")


class Trees:
    """A LightGBM regression model that takes its features by name."""

    def __init__(self, model: np.ndarray) -> None:
        """`model` holds the bytes of LightGBM's text format."""
        text, self._handle = model.tobytes(), ctypes.c_void_p()
        names = re.search(rb"^num_class=1$.*?^feature_names=(.*?)$", text, re.MULTILINE | re.DOTALL)
        if not names:
            raise RerankError("a model holds no trees that give one score: run `rerank train` again")
        self.features = names[1].decode().split()
        _call(
            "LGBM_BoosterLoadModelFromString", text, ctypes.byref(ctypes.c_int()), ctypes.byref(self._handle)
        )
        weakref.finalize(self, _library().LGBM_BoosterFree, self._handle).atexit = False

    def predict(self, features: dict[str, np.ndarray]) -> np.ndarray:
        table = np.ascontiguousarray(np.array([features[name] for name in self.features], np.float32).T)
        scores = np.zeros(len(table))
        if len(table):
            float32, by_row, normal, first_tree, all_trees = 0, 1, 0, 0, -1
            _call(
                "LGBM_BoosterPredictForMat",
                *(self._handle, table.ctypes, float32, *table.shape, by_row, normal, first_tree, all_trees),
                b"num_threads=1",  # Callers run batches side by side, which OpenMP's spinning would only slow.
                ctypes.byref(ctypes.c_int64()),
                scores.ctypes,
            )
        return scores
