"""Lines to cells: the quoting of CSV, and of TSV."""

import csv
import re
from collections.abc import Iterator

from rerank.formats.limits import MAX_LINE
from rerank.formats.textfile import TextFile

type Lines = Iterator[tuple[int, str]]
type Rows = Iterator[tuple[int, list[str]]]

QUOTED = re.compile(r'"(?:[^"]++|"")*+"')

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


def split_line(line: str, delimiter: str) -> list[str]:
    """The stripped cells of one line. A space stands for any white space."""
    if delimiter == " ":
        return line.split()
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]


def read_rows(file: TextFile, lines: Lines, delimiter: str, width: int, sample: str) -> Rows:
    """The rows that are not blank. `sample` is the first line, which shows how the rest are written."""
    rows: Rows
    if delimiter == " ":
        rows = ((number, line.split()) for number, line in lines)
    elif delimiter == "\t" and not sample.startswith('"'):
        rows = _tsv_rows(file, lines, width)
    else:
        rows = _csv_rows(file, lines, delimiter, padded=delimiter + " " in sample)
    return (row for row in rows if any(map(str.strip, row[1])))


def _csv_rows(file: TextFile, lines: Lines, delimiter: str, *, padded: bool) -> Rows:
    start = 0

    def feed() -> Iterator[str]:
        nonlocal start
        for number, line in lines:
            start = start or number
            yield line + "\n"

    try:
        for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=padded, strict=True):
            yield start, cells
            start = 0
    except csv.Error:
        cure = 'close it where the cell ends, and write "" for a quote inside it'
        raise file.error(start, f"a quoted cell is broken: {cure}") from None


def _tsv_rows(file: TextFile, lines: Lines, width: int) -> Rows:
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
            if '\t"' not in line and not line.startswith('"'):
                yield number, line.split("\t")
                continue
            start, tabs, quotes, size = number, 0, 0, 0
        held.append(line)
        tabs, quotes, size = tabs + line.count("\t"), quotes + line.count('"'), size + len(line) + 1
        if quotes % 2 == 0 or size > MAX_LINE:
            yield start, _tsv_cells(file, start, held, width)
            held = []
    if held:
        yield start, _tsv_cells(file, start, held, width)


def _tsv_cells(file: TextFile, number: int, lines: list[str], width: int) -> list[str]:
    while len(lines) > 1 and not lines[-1].strip():
        lines.pop()
    row = "\n".join(lines)
    cells = row.split("\t")
    if len(cells) > width:  # perhaps a tab inside quotes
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
