import lightgbm
import numpy as np
import pytest

from rerank import RerankError
from rerank.signals import trees
from rerank.training.trees import fit_trees


def test_predictions_equal_those_of_lightgbms_python_package():
    table = np.random.default_rng(0).normal(size=(300, 3)).astype(np.float32)
    labels = table[:, 0] * table[:, 1]
    table[::7, 1] = np.nan
    features = dict(zip("abc", table.T, strict=True))
    model = fit_trees(features, labels, num_trees=20)
    theirs = lightgbm.Booster(model_str=model.tobytes().decode()).predict(table)
    assert theirs.std() > 0
    np.testing.assert_array_equal(trees.Trees(model).predict(dict(reversed(features.items()))), theirs)


def test_a_missing_openmp_library_is_named(monkeypatch):
    def load(path):
        raise OSError("libgomp.so.1: cannot open shared object file")

    monkeypatch.setattr("ctypes.cdll.LoadLibrary", load)
    with pytest.raises(RerankError, match="apt install libgomp1"):
        trees._library.__wrapped__()
