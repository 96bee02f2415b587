"""Writes a run, with a record beside it of what made it."""

import json
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from rerank.formats import atomic_file, write_run
from rerank.ranking.reranker import Reranker
from rerank.ranking.results import Ranking
from rerank.signals.models import SHIPPED

FORMAT = 1
_PACKAGES = ("concrete-rerank", "pyserini", "lightgbm", "numpy")


def record_path(run: str | Path) -> Path:
    return Path(f"{run}.meta.json")


def save_run(
    path: str | Path | None,
    rankings: Iterable[tuple[str, Ranking]],
    reranker: Reranker,
    tag: str = "rerank",
    **facts: Any,
) -> None:
    """`facts` go into the record, which holds no time and no thread count, so that it too repeats exactly."""
    write_run(path, ((topic, ranking.ids, ranking.scores) for topic, ranking in rankings), tag=tag)
    if path is None or not Path(path).is_file() or Path(path).is_relative_to("/dev"):
        return
    record = {
        "format": FORMAT,
        "settings": reranker.settings,
        **facts,
        "models": {
            model.stem: reranker.models.fingerprint(model.stem) for model in sorted(SHIPPED.glob("*.npz"))
        },
        "packages": {name: version(name) for name in _PACKAGES},
    }
    with atomic_file(record_path(path)) as file:
        file.write(json.dumps(record, indent=2) + "\n")
