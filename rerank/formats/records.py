"""Records with named fields, from JSON, CSV, TSV or Parquet."""

import json
import re
from collections.abc import Iterator
from typing import Any

import orjson

from rerank.errors import RerankError, require
from rerank.formats.fields import Record
from rerank.formats.limits import MAX_LINE, MAX_NESTING
from rerank.formats.tables import find_header, headed_records
from rerank.formats.textfile import Source, TextFile, error_at, suffix_of

type Records = Iterator[tuple[int, Record]]

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
JSON_START = re.compile(r'(\[\s*)?\{\s*"')
JSON_SPREAD = re.compile(r"\[|\{[ \t]*\n")
BETWEEN_OBJECTS = re.compile(r"[\s,]*")
LENIENT = json.JSONDecoder(parse_constant=lambda _: None)
SURROGATE = re.compile("[\ud800-\udfff]")


def read_records(source: Source, *, encoding: str = "utf-8") -> Records:
    """Stream (line number, record with lower-cased keys). In Parquet, rows count as lines."""
    for line, record in _records(source, encoding):
        yield line, type(record)((key.strip().lower(), value) for key, value in record.items())


def _records(source: Source, encoding: str) -> Records:
    if is_parquet(source):
        return parquet_records(source)
    file = TextFile(source, encoding)
    if is_json(file):
        return json_records(file)
    header = find_header(file, required=True)
    return headed_records(file, header) if header else iter(())


def is_parquet(source: Source) -> bool:
    return suffix_of(source) in (".parquet", ".pq")


def is_json(file: TextFile) -> bool:
    return bool(JSON_START.match(file.head)) or file.suffix in JSON_SUFFIXES


def without_surrogates(text: str) -> str:
    """Half of a surrogate pair, as in a cut-off emoji, cannot be written as UTF-8."""
    return SURROGATE.sub("\ufffd", text)


def json_records(file: TextFile) -> Records:
    """JSON Lines, or the two other layouts that Pyserini takes: an array, and indented objects."""
    if JSON_SPREAD.match(file.head):
        yield from _spread_json(file)
        return
    for number, line in file.lines():
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            if not (line := line.strip()):
                continue
            record, end = _decode(file, line, 0, number)
            if end < len(line):
                raise file.error(
                    number, "text follows the JSON object: put one object on each line"
                ) from None
        if type(record) is not dict:
            raise _not_an_object(file, number)
        yield number, record


def _spread_json(file: TextFile) -> Records:
    text = file.read(MAX_LINE, "save it as JSON Lines, one object on each line").rstrip()
    position, end, stop, line = 0, 0, len(text), file.first_line
    if file.head.startswith("["):
        if not text.endswith("]"):
            raise file.error(
                line + text.count("\n"), "the JSON array is never closed: is the file cut short?"
            )
        end, stop = text.index("[") + 1, stop - 1
    while (start := BETWEEN_OBJECTS.match(text, end).end()) < stop:  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        position = start
        record, end = _decode(file, text, start, line)
        if type(record) is not dict:
            raise _not_an_object(file, line)
        yield line, record


def _decode(file: TextFile, text: str, start: int, line: int) -> tuple[Any, int]:
    """Python's own parser takes what Python writes and orjson refuses: NaN and lone surrogates."""
    try:
        value, end = LENIENT.raw_decode(text, start)
        return orjson.loads(without_surrogates(json.dumps(value, ensure_ascii=False))), end
    except orjson.JSONDecodeError:
        raise _too_deep(file, line) from None
    except json.JSONDecodeError as error:
        problem = f"broken JSON ({error.msg.removesuffix(' at')} at column {error.colno}): mend or remove it"
        raise file.error(line + text.count("\n", start, error.pos), problem) from None
    except (RecursionError, ValueError):
        raise _too_deep(file, line) from None


def _too_deep(file: TextFile, line: int) -> RerankError:
    return file.error(
        line, f"JSON nested over {MAX_NESTING:,} deep, or with a vast number: simplify the record"
    )


def _not_an_object(file: TextFile, line: int) -> RerankError:
    return file.error(line, 'expected a JSON object such as {"id": ...}: mend or remove it')


def parquet_records(path: Source) -> Records:
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    try:
        # Opened here because pyarrow would take a name such as s3://... for an address.
        with arrow.OSFile(str(path)) as raw:
            batches = parquet.ParquetFile(raw, buffer_size=1 << 20, pre_buffer=False).iter_batches(1024)
            yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)
    except FileNotFoundError:
        raise error_at(path, None, "no such file: check the path") from None
    except (arrow.ArrowException, OSError, ValueError, OverflowError) as error:
        reason = " ".join(str(error).split())[:200]
        raise error_at(path, None, f"cannot be read as Parquet ({reason}): export it again") from None
