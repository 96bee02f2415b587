"""CSV and TSV as programs and spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile
from typing import NamedTuple

from rerank.formats.fields import COLUMN_NAMES, NUMBER, Record, SemicolonRecord, plain
from rerank.formats.limits import MAX_LINE
from rerank.formats.textfile import TextFile, log, shown

type Rows = Iterator[tuple[int, list[str]]]

DELIMITERS = "\t;,|"
LINES_SEARCHED = 12  # for a header below a title and notes
# A leading apostrophe keeps such a cell from being run as a formula. Ones already there count too,
# so that taking one away always gives the text back.
FORMULA = re.compile(r"'*[-=+@\t\r]")
QUOTED = re.compile(r'"(?:[^"]|"")*+"')

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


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
    lines = [line for line in file.head.split("\n", LINES_SEARCHED)[:LINES_SEARCHED] if line.strip()]
    candidates: list[Header] = []
    widest = dict.fromkeys(DELIMITERS + " ", 1)
    for line in lines:
        for delimiter in sorted(widest, key=lambda delimiter: -line.count(delimiter)):
            cells = _split(line, delimiter)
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
    return Header(lines[0].strip(), ",", _split(lines[0], ","))


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return line.split()
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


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
    for number, line in lines:
        if line.strip() == header.line:
            break
        if line.strip(DELIMITERS + " "):
            log.warning("%s, line %d: skipped %s above the header", file.path, number, shown(line))
    else:
        raise file.error(1, "cannot tell the header: put short column names on the first line")
    # `head` has lost any leading tab, as above a data frame's index.
    names = _split(line, header.delimiter)
    named = [name.lower() for name in names if name]
    if len(set(named)) < len(named):
        twice = next(name for name in named if named.count(name) > 1)
        raise file.error(number, f"two columns are named {shown(twice)}: rename one")
    width = max((place for place, name in enumerate(names, 1) if name), default=0)
    make = SemicolonRecord if header.delimiter == ";" else dict
    for number, cells in _rows(file, lines, header.delimiter, len(names), quoted=header.line[0] == '"'):
        if len(cells) > width and any(cell.strip() for cell in cells[width:]):
            cure = f"put a cell that holds {header.delimiter!r} in double quotes, or name every column"
            raise file.error(number, f"{len(cells)} cells under a header of {width}: {cure}")
        if cells != names:  # files joined with `cat` repeat their header
            record = make(zip(names, cells, strict=False))
            record.pop("", None)
            yield number, record


def bare_rows(file: TextFile, delimiter: str) -> Rows:
    """The rows of a table with no header."""
    width = len(_split(file.head.partition("\n")[0], delimiter))
    return _rows(file, file.lines(), delimiter, width, quoted=file.head.startswith('"'))


def bare_records(file: TextFile, names: Sequence[str]) -> Iterator[tuple[int, Record]]:
    """An id and a text on each row, with no header. Tabs after the first belong to the text."""
    first = file.head.partition("\n")[0]
    mark = re.search("[;,]", first)
    delimiter = mark[0] if mark and "\t" not in first and file.suffix != ".tsv" else "\t"
    for number, (key, *rest) in bare_rows(file, delimiter):
        if not rest:
            between = "a tab" if delimiter == "\t" else repr(delimiter)
            raise file.error(number, f"expected an id, {between} and a text on one line, found {shown(key)}")
        rest = list(dropwhile(lambda cell: not cell, reversed(rest)))[::-1]
        if len(rest) > 1 and delimiter != "\t":
            cure = f"add a header that names the {names[0]!r} and {names[1]!r} columns, and quote texts"
            raise file.error(number, f"{len(rest) + 1} cells where two were expected: {cure}")
        yield number, {names[0]: key, names[1]: "\t".join(rest)}


def _rows(
    file: TextFile, lines: Iterator[tuple[int, str]], delimiter: str, width: int, *, quoted: bool
) -> Rows:
    if delimiter == " ":
        rows = ((number, line.split()) for number, line in lines)
    elif delimiter == "\t" and not quoted:
        rows = _tsv_rows(file, lines, width)  # type: ignore[assignment]
    else:
        rows = _csv_rows(file, lines, delimiter)  # type: ignore[assignment]
    for number, cells in rows:
        if any(map(str.strip, cells)):
            yield number, [cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in cells]


def _csv_rows(file: TextFile, lines: Iterator[tuple[int, str]], delimiter: str) -> Rows:
    start = 0

    def feed() -> Iterator[str]:
        nonlocal start
        for number, line in lines:
            start = start or number
            yield line + "\n"

    try:
        for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True):
            yield start, cells
            start = 0
    except csv.Error as error:
        cure = 'close each quoted cell, and write "" for a quote inside one'
        raise file.error(start, f"broken quoting ({error}): {cure}".replace("\t", "\\t")) from None


def _tsv_rows(file: TextFile, lines: Iterator[tuple[int, str]], width: int) -> Rows:
    """In TSV a quote is text, unless only a spreadsheet's quoting explains it.

    So an open quote takes in the next line only if that line could not be a row of its own.
    """
    held: list[str] = []
    start = tabs = quotes = size = 0
    for number, line in lines:
        if held and tabs + line.count("\t") >= width:
            yield start, _tsv_cells(file, start, held, width)
            held = []
        if not held:
            if '"' not in line:
                yield number, line.split("\t")
                continue
            start, tabs, quotes, size = number, 0, 0, 0
        held.append(line)
        tabs, quotes, size = tabs + line.count("\t"), quotes + line.count('"'), size + len(line) + 1
        if quotes % 2 == 0 or size > MAX_LINE or (len(held) == 1 and '\t"' not in line):
            yield start, _tsv_cells(file, start, held, width)
            held = []
    if held:
        yield start, _tsv_cells(file, start, held, width)


def _tsv_cells(file: TextFile, number: int, lines: list[str], width: int) -> list[str]:
    row = "\n".join(lines).rstrip("\n")
    cells = row.split("\t")
    if len(cells) > width:
        try:
            return next(csv.reader([row], delimiter="\t", strict=True))
        except csv.Error:
            pass
    for place, cell in enumerate(cells):
        if QUOTED.fullmatch(cell) and ('"' in cell[1:-1] or "\n" in cell or cell == '""'):
            cells[place] = cell[1:-1].replace('""', '"')
        elif "\n" in cell:
            raise file.error(number + 1, "the line has too few tabs: put each record on one line")
    return cells
