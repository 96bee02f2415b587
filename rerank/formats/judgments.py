"""Judgments of relevance, or of a label such as concreteness."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rerank.formats.datasets import dataset_records, is_dataset
from rerank.formats.fields import (
    ASPECTS,
    DOC_IDS,
    DOC_TEXTS,
    JUDGES,
    LABELS,
    QUERY_IDS,
    as_id,
    as_number,
    as_text,
    find_field,
    listed,
    need_field,
    plain,
)
from rerank.formats.records import Records, is_json, is_parquet, json_records, parquet_records
from rerank.formats.rows import read_rows
from rerank.formats.tables import find_header, headed_records
from rerank.formats.textfile import Source, TextFile, error_at, shown

QUERIES = (*QUERY_IDS, "topic", "query")
DOCS = (*DOC_IDS, "doc", "document", "passage", "id")
NOT_VALUES = {*QUERIES, *DOCS, *JUDGES, *DOC_TEXTS, "title", "rank", "iteration", "iter", "q0"}
LAYOUTS = {4: "query 0 doc label", 3: "query doc label", 2: "doc label"}


class Judgment(NamedTuple):
    query: str | None  # None when the label belongs to the document alone
    doc: str
    value: float
    judge: str | None
    line: int


def read_judgments(source: Source, *, encoding: str = "utf-8", column: str | None = None) -> list[Judgment]:
    """Judgments in file order, each once. `column` picks the value column where there are several."""
    found: dict[tuple[str | None, str, str | None], Judgment] = {}
    for judgment in _judgments(source, encoding, column):
        first = found.setdefault((judgment.query, judgment.doc, judgment.judge), judgment)
        if first.value != judgment.value:
            raise error_at(
                source, judgment.line, f"{_conflict(first, judgment)}: keep one, or add a judge column"
            )
    if not found:
        raise error_at(source, None, "holds no judgments: write `query 0 doc label` on each line")
    return list(found.values())


def read_qrels(source: Source, *, encoding: str = "utf-8") -> dict[str, dict[str, int]]:
    """Relevance grades by query and document."""
    qrels: dict[str, dict[str, int]] = {}
    judgments = read_judgments(source, encoding=encoding, column="relevance")
    for judgment in judgments:
        query, doc, value, _, line = judgment
        if query is None:
            raise error_at(source, line, "relevance needs a query: write `query 0 doc grade` on each line")
        if not value.is_integer() or abs(value) >= 2**31:
            raise error_at(
                source, line, f"the grade {value:g} is not a small whole number: round or rescale it"
            )
        if qrels.setdefault(query, {}).setdefault(doc, int(value)) != value:
            first = next(other for other in judgments if other[:2] == judgment[:2])
            raise error_at(source, line, f"{_conflict(first, judgment)}: settle on one grade")
    return qrels


def _conflict(first: Judgment, second: Judgment) -> str:
    under = f" under query {shown(second.query)}" if second.query else ""
    return f"{shown(second.doc)}{under} has {second.value:g} here and {first.value:g} on line {first.line}"


def _judgments(source: Source, encoding: str, column: str | None) -> Iterator[Judgment]:
    if is_dataset(source):
        return _from_records(source, dataset_records(source, "qrels"), column)
    if is_parquet(source):
        return _from_records(source, parquet_records(source), column)
    file = TextFile(source, encoding)
    if is_json(file):
        return _from_records(source, json_records(file), column)
    header = find_header(file, [column])
    if header and not header.line.startswith("#"):
        return _from_records(source, headed_records(file, header), column)
    return _from_columns(file)


def _from_columns(file: TextFile) -> Iterator[Judgment]:
    first = file.first_row()
    mark = re.match(r"[^\s;,]+([;,])", first)
    delimiter = mark[1] if mark and (file.suffix == ".csv" or len(first.split()) == 1) else " "
    width = 0
    for line, cells in read_rows(file, file.lines(), delimiter, 0, first):
        if cells[0].startswith("#"):
            continue
        width = width or len(cells)
        if len(cells) != width or width not in LAYOUTS:
            layout = LAYOUTS.get(width, LAYOUTS[4])
            problem = f"expected `{layout}`, found {len(cells)} columns: mend the line, or add a header"
            raise file.error(line, problem)
        query = as_id(cells[0], file.path, line) if width > 2 else None
        # No label is in the thousands, so a comma in one is a decimal mark.
        value = as_number(cells[-1], file.path, line, decimal_comma=True)
        if value is not None:
            yield Judgment(query, as_id(cells[-2], file.path, line), value, None, line)


def _from_records(source: Source, records: Records, column: str | None) -> Iterator[Judgment]:
    @lru_cache(maxsize=64)
    def layout(keys: tuple[str, ...]) -> tuple[str | None, str, str | None]:
        doc_key = need_field(dict.fromkeys(keys), DOCS, source, line, "name the documents' column `doc`")
        return find_field(keys, QUERIES), doc_key, find_field(keys, JUDGES)

    value_key = query_name = None
    waiting: tuple[tuple[str, ...], int] | None = None
    for line, record in records:
        keys = tuple(record)
        query_key, doc_key, judge_key = layout(keys)
        value_key = value_key or _value_column(keys, column, source, line)
        if value_key is None:  # a row that is not judged yet may lack the field
            waiting = waiting or (keys, line)
            continue
        key = value_key if value_key in record else find_field(keys, value_key)
        value = as_number(record[key], source, line, decimal_comma=True) if key else None
        if value is not None:
            query_name = query_key or query_name  # once a file has queries, every row needs one
            query = as_id(record.get(query_name), source, line) if query_name else None
            judge = as_text(record[judge_key], source, line).strip() if judge_key else ""
            yield Judgment(query, as_id(record[doc_key], source, line), value, judge or None, line)
    if value_key is None and waiting:
        raise error_at(
            source, waiting[1], f"no {column or 'label'!r} field (it has {listed(waiting[0])}): add it"
        )


def _value_column(keys: tuple[str, ...], column: str | None, source: Source, line: int) -> str | None:
    """The column asked for; else the only one that can hold the values."""
    if column and (key := find_field(keys, column)):
        return key
    candidates = [key for key in keys if plain(key) in (LABELS if column else LABELS + ASPECTS)]
    if not candidates and not column:
        candidates = [key for key in keys if plain(key) not in NOT_VALUES]
    if len(candidates) > 1:
        problem = (
            f"any of {listed(candidates)} could hold the values: choose one by name, or remove the others"
        )
        raise error_at(source, line, problem)
    return candidates[0] if candidates else None
