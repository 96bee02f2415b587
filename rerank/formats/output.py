"""Outputs appear whole or not at all, and never in place of an input."""

import gzip
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from rerank.formats.textfile import Source, error_at

OPEN_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


@contextmanager
def atomic_file(path: Source, mode: str = "w") -> Iterator[IO[Any]]:
    """Open a file, for UTF-8 text or with `wb` for bytes, that takes its name only once it is complete."""
    text: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": ""}
    try:
        if _is_stream(Path(path)):
            with Path(path).open(mode.replace("w", "a"), **text) as stream:
                yield stream
            return
        target = Path(os.path.realpath(path))  # a link keeps pointing at the new file
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")
        try:
            with draft.open(mode.replace("w", "x"), **text) as file:
                with suppress(OSError):
                    shutil.copymode(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:  # `| head` has seen enough
        raise
    except OSError as error:
        raise error_at(
            path, None, f"cannot be written ({error.strerror or error}): choose another place"
        ) from error


def _is_stream(path: Path) -> bool:
    """A pipe or a device cannot be replaced. Nor can a folder, which then fails to open."""
    return str(path).startswith(OPEN_STREAMS) or (path.exists() and not path.is_file())


@contextmanager
def output_stream(path: Source | None) -> Iterator[Callable[[bytes], object]]:
    """A function that writes bytes to an atomic file, gzipped if it ends in .gz, or to standard output."""
    if path is None:
        sys.stdout.flush()
        # Bytes keep the output UTF-8 under any locale. A notebook's output takes only text.
        buffer = getattr(sys.stdout, "buffer", None)
        yield buffer.write if buffer else lambda data: sys.stdout.write(data.decode())
        sys.stdout.flush()
        return
    with atomic_file(path, "wb") as file:
        if str(path).lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", compresslevel=4, fileobj=file, mtime=0) as packed:
                yield packed.write
        else:
            yield file.write


def refuse_overwriting(output: Source | None, *inputs: Source | None) -> None:
    """Stop if `output` is an input under any name, lies in an input folder, or holds an input."""
    if output is None:
        return
    target = Path(os.path.realpath(output))
    for given in inputs:
        if given is None or not (os.path.isfile(given) or os.path.isdir(given)):  # noqa: PTH112, PTH113
            continue
        source = Path(os.path.realpath(given))
        if _same(target, source):
            problem = "is the input"
        elif any(_same(folder, source) for folder in target.parents):
            problem = "is inside the input folder"
        elif any(_same(target, folder) for folder in source.parents):
            problem = "holds the input"
        else:
            continue
        raise error_at(output, None, f"the output {problem} {given}: write it somewhere else")


def _same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
