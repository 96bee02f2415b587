"""Write records as JSON Lines, CSV, TSV or Parquet."""

import csv
import io
import math
from collections.abc import Iterable, Iterator
from itertools import batched, chain
from typing import Any

import orjson

from rerank.errors import require
from rerank.formats.fields import Record
from rerank.formats.output import atomic_file, output_stream
from rerank.formats.records import is_parquet, without_surrogates
from rerank.formats.tables import FORMULA
from rerank.formats.textfile import Source, error_at, suffix_of

DELIMITER_BY_SUFFIX = {".csv": ",", ".tsv": "\t"}
JSON_LINE = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
PARQUET_ROWS = 16_384


def write_records(path: Source | None, records: Iterable[Record]) -> None:
    """Stream records in the format that the suffix names; JSON Lines otherwise, and to standard output.

    In a table the first record sets the columns. None and NaN become null, or an empty cell.
    """
    suffix = "" if path is None else suffix_of(path)
    if path is not None and suffix in (".xlsx", ".xls", ".ods"):
        raise error_at(
            path, None, "workbooks are not written: end the name with .csv, which spreadsheets open"
        )
    if path is not None and is_parquet(path):
        _write_parquet(path, records)
        return
    delimiter = DELIMITER_BY_SUFFIX.get(suffix)
    with output_stream(path) as write:
        for data in _table(records, delimiter) if delimiter else map(_json_line, records):
            write(data)


def _plain_value(value: Any) -> Any:
    if isinstance(value, str):
        return value if value.isascii() else without_surrogates(value)
    if hasattr(value, "dtype"):  # by way of JSON, so that a float32 keeps its short form
        return orjson.loads(orjson.dumps(value, option=JSON_LINE))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _plain_record(record: Record) -> Record:
    return {key: _plain_value(value) for key, value in record.items()}


def _json_line(record: Record) -> bytes:
    try:
        return orjson.dumps(record, option=JSON_LINE)
    except orjson.JSONEncodeError:  # a lone surrogate, from an undecodable command-line argument
        return orjson.dumps(_plain_record(record), option=JSON_LINE)


def _cell(value: Any) -> Any:
    value = _plain_value(value)
    if isinstance(value, list | tuple | dict):
        return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return "'" + value if isinstance(value, str) and FORMULA.match(value) else value


def _table(records: Iterable[Record], delimiter: str) -> Iterator[bytes]:
    text = io.StringIO()
    writer = None
    for batch in batched(records, 256):
        if writer is None:
            writer = csv.DictWriter(text, list(batch[0]), delimiter=delimiter)
            writer.writerow({key: _cell(key) for key in batch[0]})
        writer.writerows({key: _cell(value) for key, value in record.items()} for record in batch)
        yield text.getvalue().encode()
        text.seek(0)
        text.truncate()


def _write_parquet(path: Source, records: Iterable[Record]) -> None:
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    tables = (
        arrow.Table.from_pylist(list(rows)) for rows in batched(map(_plain_record, records), PARQUET_ROWS)
    )
    with atomic_file(path, "wb") as file:
        first = next(tables, arrow.table({}))
        # A column that starts with nulls only is a score that nothing has had yet.
        schema = arrow.schema(
            field.with_type(arrow.float64()) if field.type == arrow.null() else field
            for field in first.schema
        )
        with parquet.ParquetWriter(file, schema) as writer:
            for table in chain([first], tables):
                writer.write_table(table.select(schema.names).cast(schema))
