"""Puts trained models in a folder, all of them or none."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rerank.errors import RerankError
from rerank.signals.model_file import write_model
from rerank.store.folders import writing_folder
from rerank.training.trained import Trained


@contextmanager
def model_folder(folder: str | Path) -> Iterator[Path]:
    """A copy of the folder to save into, which takes its place at the end. So its other models stay."""
    with writing_folder(Path(folder), _check_holds_models) as new:
        if Path(folder).exists():
            shutil.copytree(folder, new, dirs_exist_ok=True)
        yield new


def save(trained: Trained, folder: Path) -> dict[str, float]:
    for name, arrays in trained.files.items():
        write_model(folder / f"{name}.npz", arrays)
    return trained.figures


def _check_holds_models(folder: Path) -> None:
    for path in folder.rglob("[!.]*"):
        if path.is_file() and path.suffix != ".npz":
            raise RerankError(
                f"{folder} holds {path.name}, which is no model: give the models a folder of their own"
            )
