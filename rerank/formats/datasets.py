"""ir_datasets ids, such as `beir/scifact/test`, in place of files."""

import os
import re
from collections.abc import Iterator

from rerank.errors import RerankError, require
from rerank.formats.fields import Record
from rerank.formats.textfile import Source, error_at, log

DATASET_ID = re.compile(r"\w[\w.-]*(/[\w.-]+)*")
FILE_NAME = re.compile(r".*\.[A-Za-z]+")


def is_dataset(source: Source) -> bool:
    """Whether to ask ir_datasets. A file or folder of that name always wins."""
    name = str(source)
    return bool(DATASET_ID.fullmatch(name)) and not FILE_NAME.fullmatch(name) and not os.path.lexists(name)


def dataset_records(source: Source, part: str) -> Iterator[tuple[int, Record]]:
    """The numbered `docs`, `queries`, `qrels` or `scoreddocs` of a data set."""
    try:
        dataset = require("ir_datasets", "datasets").load(str(source))
    except RerankError as error:
        raise error_at(source, None, f"no such file; if it is an ir_datasets id, {error}") from None
    except KeyError:
        raise error_at(source, None, "no such file, folder or ir_datasets id: check the name") from None
    if not getattr(dataset, f"has_{part}")():
        raise error_at(source, None, f"this data set has no {part}: name a split that has, such as .../test")
    log.info("%s: reading %s through ir_datasets", source, part)
    try:
        for number, item in enumerate(getattr(dataset, f"{part}_iter")(), 1):
            record = item._asdict()
            # Web crawls hold raw bytes, and some sets name their fields in their own way.
            if hasattr(item, "default_text") and not isinstance(record.get("text"), str):
                record["text"] = item.default_text()
                if part == "docs":
                    record["title"] = ""  # the default text has it
            yield number, record
    except (OSError, RuntimeError) as error:
        reason = " ".join(str(error).split())[:300]
        raise error_at(source, None, f"ir_datasets could not get the {part}: {reason}") from error
