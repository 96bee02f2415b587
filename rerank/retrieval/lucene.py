"""An open Lucene index, read by document number."""

import hashlib
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from rerank.errors import RerankError
from rerank.formats import Document
from rerank.formats.fields import DOC_TEXTS, find_field
from rerank.retrieval import jvm
from rerank.retrieval.jvm import LOCK, java

_COMMIT_FILE = re.compile(r"segments_([0-9a-z]+)")
_IDS_AT_ONCE = 50_000


def commit_of(folder: Path) -> str:
    """The identity of an index, which any write changes: a hash of its latest commit. Needs no Java."""
    commits = {
        int(named[1], 36): path for path in folder.glob("*") if (named := _COMMIT_FILE.fullmatch(path.name))
    }
    if not commits:
        raise RerankError(f"{folder} is not a Lucene index: build one with `rerank index`")
    return hashlib.sha256(commits[max(commits)].read_bytes()).hexdigest()[:16]


class Lucene:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.commit = commit_of(folder)
        with LOCK:
            searcher = java("io.anserini.search.SimpleSearcher")
            from jnius import JavaException

            try:
                self.anserini = searcher(str(folder))
            except JavaException as error:
                raise RerankError(
                    f"Lucene cannot open {folder} ({error.classname}): rebuild it with `rerank index --overwrite`"
                ) from error
            self.reader = self.anserini.reader
            self.size: int = self.reader.maxDoc()
        if commit_of(folder) != self.commit:
            raise RerankError(f"{folder} changed while it was being opened: try again")

    def close(self) -> None:
        with LOCK:
            self.anserini.close()

    def ids(self) -> Iterator[str | None]:
        """The id of each document number; None for a deleted document."""
        values_class = "org.apache.lucene.index.BinaryDocValues"
        with LOCK:
            values = java("org.apache.lucene.index.MultiDocValues").getBinaryValues(self.reader, "id")
            if values is None:
                raise RerankError(f"{self.folder} has no ids as Pyserini 2 stores them: build it again")
            live = java("org.apache.lucene.index.MultiBits").getLiveDocs(self.reader)
            step = jvm.method(values_class, "advance").bindTo(values)
            value = jvm.method(values_class, "binaryValue").bindTo(values)
            text = jvm.chain(value, jvm.method("org.apache.lucene.util.BytesRef", "utf8ToString"))
            id_of = jvm.function(
                "IntFunction", jvm.handles().filterReturnValue(jvm.handles().dropReturn(step), text)
            )
        for first in range(0, self.size, _IDS_AT_ONCE):
            numbers = range(first, min(first + _IDS_AT_ONCE, self.size))
            with LOCK:
                stream = java("java.util.stream.IntStream").range(numbers.start, numbers.stop)
                ids = stream.mapToObj(id_of).toArray()
                if live is not None:
                    ids = [id if live.get(number) else None for number, id in zip(numbers, ids, strict=True)]
            yield from ids

    @cached_property
    def _stored_fields(self) -> Any:
        return self.reader.storedFields()

    def documents(self, numbers: np.ndarray) -> list[Document]:
        with LOCK:
            return [
                read_stored(self._stored_fields.document(number), self.folder) for number in numbers.tolist()
            ]


def read_stored(fields: Any, folder: str | Path) -> Document:
    """A document from the fields that Pyserini stores: the indexed text, the source's record, or both."""
    contents, raw = fields.get("contents"), fields.get("raw")
    if contents is None and raw is None:
        raise RerankError(
            f"{folder} stores no text: index it again with Pyserini's --storeRaw or with `rerank index`, "
            "or give `rerank rescore` the --collection"
        )
    record = _as_record(raw or "")
    title = str(record.get("title") or "")
    if contents is None and record:
        if not (name := find_field(tuple(record), DOC_TEXTS)):
            raise RerankError(
                f"the records in {folder} have no known text field: index it with --storeContents"
            )
        contents = str(record[name] or "")
    elif contents is None:
        from rerank.text.html import main_text

        contents = main_text(raw) if raw.lstrip().startswith("<") else raw
    return Document(fields.get("id"), contents.removeprefix(f"{title}\n") if title else contents, title)


def _as_record(raw: str) -> dict[str, Any]:
    try:
        return orjson.loads(raw) if raw.startswith("{") else {}
    except orjson.JSONDecodeError:
        return {}
