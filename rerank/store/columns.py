"""A folder of flat binary columns, with a manifest that gives each one's type, size and checksum."""

import json
import mmap
import zlib
from contextlib import ExitStack
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from rerank.errors import RerankError

FORMAT = 1
MANIFEST = "store.json"


class ColumnWriter(ExitStack):
    """Appends to columns as batches come, so that memory stays flat."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self._files: dict[str, BinaryIO] = {}
        self._columns: dict[str, dict[str, Any]] = {}

    def append(self, name: str, values: np.ndarray) -> None:
        if name not in self._files:
            self._files[name] = self.enter_context((self._folder / f"{name}.bin").open("wb"))
            self._columns[name] = {"type": values.dtype.str, "bytes": 0, "crc32": 0}
        column = self._columns[name]
        self._files[name].write(values.data)
        column["bytes"] += values.nbytes
        column["crc32"] = zlib.crc32(values.data, column["crc32"])

    def append_strings(self, name: str, strings: list[bytes]) -> None:
        if name not in self._files:
            self.append(f"{name}.offsets", np.zeros(1, np.int64))
        before = self._columns[name]["bytes"] if name in self._files else 0
        self.append(name, np.frombuffer(b"".join(strings), np.uint8))
        self.append(f"{name}.offsets", before + np.cumsum(np.fromiter(map(len, strings), np.int64)))

    def finish(self, **facts: Any) -> None:
        manifest = {"format": FORMAT, **facts, "columns": self._columns}
        (self._folder / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")


class Columns:
    """Memory-mapped. Opening checks every column whole, but for those in `unchecked`, whose size must do."""

    def __init__(self, folder: Path, unchecked: tuple[str, ...] = ()) -> None:
        self.folder = folder
        self._buffers: dict[str, mmap.mmap | bytes] = {}
        self._arrays: dict[str, np.ndarray] = {}
        try:
            self.manifest = json.loads((folder / MANIFEST).read_bytes())
            if self.manifest["format"] > FORMAT:
                raise RerankError(
                    f"{folder} has format {self.manifest['format']}, newer than this release reads: "
                    "upgrade concrete-rerank"
                )
            for name, column in self.manifest["columns"].items():
                self._buffers[name] = buffer = _map(folder / f"{name}.bin")
                if len(buffer) != column["bytes"] or (
                    name not in unchecked and zlib.crc32(buffer) != column["crc32"]
                ):
                    raise self.damaged()
                self._arrays[name] = np.frombuffer(buffer, column["type"])
        except (FileNotFoundError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise self.damaged() from error

    def damaged(self) -> RerankError:
        return RerankError(f"the signal store {self.folder} is damaged: rebuild it with `rerank annotate`")

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self._arrays:
            raise self.damaged()
        return self._arrays[name]

    def strings(self, name: str, rows: np.ndarray) -> list[bytes]:
        offsets, buffer = self[f"{name}.offsets"], self._buffers[name]
        return [
            buffer[start:end]
            for start, end in zip(offsets[rows].tolist(), offsets[rows + 1].tolist(), strict=True)
        ]


def _map(path: Path) -> mmap.mmap | bytes:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if path.stat().st_size else b""
