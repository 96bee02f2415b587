"""CSV and TSV as programs and spreadsheets save them: find the header, and name the cells."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from rerank.formats.fields import COLUMN_NAMES, NO_VALUE, NUMBER, Record, SemicolonRecord, plain
from rerank.formats.rows import read_rows, split_line
from rerank.formats.textfile import TextFile, log, shown

DELIMITERS = "\t;,|"
# A leading apostrophe keeps such a cell from being run as a formula. Ones already there count too,
# so that taking one away always gives the text back.
FORMULA = re.compile(r"'*[-=+@\t\r]")
SHORT_NAME = re.compile(r"[^\W\d]{2,}(?:[ .-][^\W\d]+)?")


class Header(NamedTuple):
    line: str
    delimiter: str
    names: list[str]


def find_header(
    file: TextFile, extra_names: Iterable[str | None] = (), *, required: bool = False
) -> Header | None:
    """The first row that names known columns and is wider than the title rows above it.

    If there is none and a header is `required`, it is the first of the widest rows.
    """
    known = COLUMN_NAMES | {plain(name) for name in extra_names if name}
    lines = file.first_lines()
    candidates: list[Header] = []
    widest = dict.fromkeys(DELIMITERS + " ", 1)
    for line in lines:
        for delimiter in sorted(widest, key=lambda delimiter: -line.count(delimiter)):
            cells = split_line(line, delimiter)
            names = [plain(cell) for cell in cells if cell]
            if len(names) <= widest[delimiter]:
                continue
            widest[delimiter] = len(names)
            header = Header(line.strip(), delimiter, cells)
            if delimiter == " ":
                if known.issuperset(names) and not any(other in line for other in DELIMITERS):
                    return header
            elif "\t" not in line or delimiter == "\t":
                if _names_columns(names, known):
                    return header
                candidates.append(header)
    if not required or not lines:
        return None
    if candidates and not (len(lines[0].split()) == 1 and plain(lines[0]) in known):
        tabbed = [header for header in candidates if header.delimiter == "\t"]
        return max(tabbed or candidates, key=lambda header: sum(map(bool, header.names)))
    return Header(lines[0].strip(), ",", split_line(lines[0], ","))


def _names_columns(names: list[str], known: frozenset[str]) -> bool:
    matches = sum(name in known for name in names)
    if matches >= 2 and names[0] in known:
        return True
    # `q1<TAB>title` is a query for the word "title".
    is_data = any(map(str.isdigit, names[0].removeprefix("unnamed0"))) or any(map(NUMBER.fullmatch, names))
    return matches > 0 and not is_data and max(map(len, names)) <= 64


def headed_records(file: TextFile, header: Header) -> Iterator[tuple[int, Record]]:
    """The rows below the header, keyed by its names. A short row lacks the last keys."""
    lines = file.lines()
    for number, line in islice((entry for entry in lines if entry[1].strip()), len(file.first_lines())):
        if line.strip() == header.line:
            break
        if line.strip(DELIMITERS + " "):
            log.warning("%s, line %d: skipped %s above the header", file.path, number, shown(line))
    else:
        raise file.error(None, "cannot tell the header: put short column names on the first line")
    # Split again, since `header.line` has lost any leading tab, as above a data frame's index.
    names = [_unguarded(name) for name in split_line(line, header.delimiter)]
    for name, count in Counter(name.lower() for name in names if name).items():
        if count > 1:
            raise file.error(number, f"two columns are named {shown(name)}: rename one")
    width = max((place for place, name in enumerate(names, 1) if name), default=0)
    make = SemicolonRecord if header.delimiter == ";" else dict
    for number, cells in read_rows(file, lines, header.delimiter, len(names), header.line):
        if len(cells) > width and any(cell.strip() for cell in cells[width:]):
            cure = f"put a cell that holds {header.delimiter!r} in double quotes, or name every column"
            raise file.error(number, f"{len(cells)} cells under a header of {width}: {cure}")
        if cells != names:  # files joined with `cat` repeat their header
            record = make(zip(names, map(_unguarded, cells), strict=False))
            record.pop("", None)
            yield number, record


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def bare_records(file: TextFile, name: str, *, join: bool = False) -> Iterator[tuple[int, Record]]:
    """An id and a text called `name` on each row, with no header. `join` takes further columns as text."""
    sample = file.first_lines() or [""]
    mark = re.search("[;,]", sample[0])
    delimiter = mark[0] if mark and "\t" not in sample[0] and file.suffix != ".tsv" else "\t"
    cure = f"start the file with a header that names its `id` and `{name}` columns"
    rows = [split_line(line, delimiter) for line in sample]
    if _has_unknown_header(rows):
        raise file.error(None, f"the first line, {shown(sample[0])}, may be a header or data: {cure}")
    if delimiter == "\t" and len(rows) > 1 and all(any(cells[2:]) for cells in rows):
        if not join:
            raise file.error(None, f"has more than two columns: {cure}")
        log.warning("%s: has no header, so every column after the id is read as text", file.path)
    for number, (key, *rest) in read_rows(file, file.lines(), delimiter, 2, sample[0]):
        if not rest:
            between = "a tab" if delimiter == "\t" else repr(delimiter)
            raise file.error(number, f"expected an id, {between} and a text on one line, found {shown(key)}")
        if delimiter != "\t" and any(rest[1:]):
            raise file.error(number, f"more than two cells: quote a text that holds {delimiter!r}, or {cure}")
        yield number, {"id": key, name: "\t".join(rest).rstrip("\t")}


def _has_unknown_header(rows: list[list[str]]) -> bool:
    """Names of a word or two without digits, above three or more ids that all have digits."""
    first, *rest = rows
    numbered = [any(map(str.isdigit, cells[0])) for cells in rest if len(cells) > 1]
    if len(first) < 2 or first[0].lower() in NO_VALUE or len(numbered) < 3:
        return False
    return all(numbered) and all(SHORT_NAME.fullmatch(cell) for cell in first[:2])
