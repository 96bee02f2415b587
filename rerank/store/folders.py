"""Folders that appear whole or not at all."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rerank.errors import RerankError


def current(folder: Path) -> Path:
    """The folder, or its earlier self if a crash came between the two renames that replace it."""
    earlier = _beside(folder, "earlier")
    return earlier if not folder.exists() and earlier.exists() else folder


@contextmanager
def writing_folder(folder: Path, check: Callable[[Path], None]) -> Iterator[Path]:
    """Give an empty folder that takes the place of `folder` once the block ends well.

    `check` raises if what is there now, unless that is nothing, must not be replaced.
    """
    from filelock import FileLock, Timeout

    folder = folder.resolve()
    partial, earlier = _beside(folder, "partial"), _beside(folder, "earlier")
    folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(_beside(folder, "lock"), timeout=0).acquire()
    except Timeout:
        raise RerankError(f"another process is writing {folder}: wait for it to end") from None
    with lock:
        if current(folder) == earlier:
            earlier.rename(folder)
        _check(folder, check)
        _remove(partial, earlier)
        partial.mkdir()
        try:
            yield partial
            _sync(*partial.rglob("*"), partial)
            _check(folder, check)  # Again, since a long build gave time to put files there.
            if folder.exists():
                folder.rename(earlier)
            partial.rename(folder)
            _sync(folder.parent)
        finally:
            if current(folder) == earlier:
                earlier.rename(folder)
            _remove(partial, earlier)


def _check(folder: Path, check: Callable[[Path], None]) -> None:
    if folder.is_file():
        raise RerankError(f"{folder} is a file: name a folder")
    if folder.exists() and any(folder.iterdir()):
        check(folder)


def _beside(folder: Path, role: str) -> Path:
    folder = folder.resolve()
    return folder.parent / f".{folder.name}.rerank-{role}"


def _remove(*folders: Path) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def _sync(*paths: Path) -> None:
    if os.name == "posix":  # Windows syncs neither folders nor files opened for reading.
        for path in paths:
            descriptor = os.open(path, os.O_RDONLY)
            os.fsync(descriptor)
            os.close(descriptor)
