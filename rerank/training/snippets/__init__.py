"""Trains the snippet models: the default one, and the paper's."""

import numpy as np
from sklearn.metrics import root_mean_squared_error

from rerank.formats import Source
from rerank.signals.model_file import read_model
from rerank.signals.models import Models
from rerank.signals.readability.model import readability_model
from rerank.training.snippets.default import fit_default
from rerank.training.snippets.kanungo import fit_kanungo, halves
from rerank.training.snippets.openers import find_openers
from rerank.training.snippets.rated import Rated, read_rated, research_snippets
from rerank.training.trained import Trained
from rerank.training.trees import out_of_fold


def from_research_data(models: Models, *, paper: bool = False) -> Trained:
    """The shipped `readability` model, or with `paper` the one in the folder `kanungo`."""
    return _trained(research_snippets(models), find_openers(models), models, paper)


def from_file(
    source: Source,
    models: Models,
    *,
    encoding: str = "utf-8",
    scale: tuple[float, float] = (1, 5),
    paper: bool = False,
) -> Trained:
    """A model from records of `text`, `readability` and `query`. `scale` is the worst rating and the best."""
    openers = read_model(models.path("readability"))["openers"]
    return _trained(read_rated(source, models, encoding, scale), openers, models, paper)


def predict(arrays: dict[str, np.ndarray], rated: Rated, models: Models) -> np.ndarray:
    return readability_model(arrays).predict(*rated.read(models)).clip(1, 5)


def cross_validate(rated: Rated, openers: np.ndarray, models: Models) -> np.ndarray:
    """Each snippet's score from a default model that saw none of its group."""
    return out_of_fold(
        lambda train, test: predict(fit_default(rated[train], openers, models), rated[test], models),
        rated.groups.tolist(),
    )


def _trained(rated: Rated, openers: np.ndarray, models: Models, paper: bool) -> Trained:
    """The paper's model is measured as in the paper, on a held-out half. Both end fitted to everything."""
    if paper:
        train, test = halves(rated)
        tested = rated[test]
        scores = predict(fit_kanungo(rated[train], openers, models), tested, models)
    else:
        tested, scores = rated, cross_validate(rated, openers, models)
    figures = {
        "snippets": len(rated),
        "r": _pearson(scores, tested.labels),
        "rmse": root_mean_squared_error(tested.labels, scores),
    }
    if not tested.is_real.all():
        figures["r on real snippets"] = _pearson(scores[tested.is_real], tested.labels[tested.is_real])
    return Trained({"readability": (fit_kanungo if paper else fit_default)(rated, openers, models)}, figures)


def _pearson(scores: np.ndarray, labels: np.ndarray) -> float:
    if scores.min() == scores.max() or labels.min() == labels.max():
        return 0.0
    return float(np.corrcoef(scores, labels)[0, 1])
