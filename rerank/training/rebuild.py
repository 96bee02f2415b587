"""Builds everything in rerank/models."""

import logging
from dataclasses import asdict
from pathlib import Path

from rerank.signals.model_file import write_model
from rerank.signals.models import Models
from rerank.training import documents, relevance, snippets, tanaka
from rerank.training.saving import save
from rerank.training.words import build_lexicon

log = logging.getLogger("rerank")


def rebuild(folder: Path) -> dict[str, dict]:
    """Each model's figures. The lexicon comes first, since all the others read it."""
    figures = {"words": asdict(build_lexicon(folder / "lexicon.npz", report=log.info))}
    steps = {
        "documents": (documents.from_research_data, folder),
        "snippets": (snippets.from_research_data, folder),
        "relevance": (relevance.from_research_data, folder),
        "kanungo": (lambda models: snippets.from_research_data(models, paper=True), folder / "kanungo"),
        "tanaka": (tanaka.from_research_data, folder / "tanaka"),
    }
    for name, (train, place) in steps.items():
        log.info("training: %s", name)
        figures[name] = save(train(Models(folder)), place)
    write_model(folder / "tanaka-max" / "concreteness.npz", tanaka.equation_file(2))
    return figures
