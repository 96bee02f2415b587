"""Writes a run, with a record beside it of what made it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rerank.formats import write_run
from rerank.ranking.reranker import Reranker
from rerank.ranking.results import Ranking
from rerank.ranking.settings import write_settings


def record_path(run: str | Path) -> Path:
    return Path(f"{run}.meta.json")


def save_run(
    path: str | Path | None,
    rankings: Iterable[tuple[str, Ranking]],
    reranker: Reranker,
    tag: str = "rerank",
    **facts: Any,
) -> None:
    """The record is a settings file, which `facts` go into."""
    write_run(path, ((topic, ranking.ids, ranking.scores) for topic, ranking in rankings), tag=tag)
    if path is not None and Path(path).is_file() and not Path(path).is_relative_to("/dev"):
        write_settings(record_path(path), reranker.settings, reranker.models, **facts)
