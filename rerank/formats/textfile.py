"""Bytes to numbered lines. Every reader gets gzip, encodings, line ends and the line limit from here."""

import gzip
import io
import logging
import re
import reprlib
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from rerank.errors import RerankError
from rerank.formats.limits import MAX_LINE

type Source = str | Path

log = logging.getLogger("rerank")

BLOCK = 1 << 18
BOM = "\ufeff"
FILLED_LINE = re.compile(r"^[^\S\n]*+\S.*", re.MULTILINE)
NOT_TEXT = {
    b"PK\x03\x04": "is a zip archive or an Office file: unpack it, or save it as CSV or plain text",
    b"\xd0\xcf\x11\xe0": "is an Office file: save it as CSV or plain text",
    b"%PDF-": "is a PDF: extract its text first",
    b"PAR1\x15": "is Parquet: end its name with .parquet",
    b"\x1f\x9d": "is packed with compress: unpack it, or use gzip",
    b"\xfd7zXZ": "is packed with xz: unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "is packed with zstd: unpack it, or use gzip",
    b"BZh91AY": "is packed with bzip2: unpack it, or use gzip",
}


class NotTextError(RerankError):
    """The file is of a known binary kind."""


def error_at(source: Source, line: int | None, message: str) -> RerankError:
    """An error that names the file and, where it has lines, the line."""
    return RerankError(f"{source}, line {line}: {message}" if line else f"{source}: {message}")


def shown(value: object) -> str:
    """A user's value, cut to fit a one-line message."""
    text = repr(value[:80]) if isinstance(value, str) else reprlib.repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def suffix_of(source: Source) -> str:
    """The suffix that tells the format: `.csv` for `Labels.CSV.gz`."""
    return Path(Path(source).name.lower().removesuffix(".gz")).suffix


class TextFile:
    """A text file that is read once, so pipes work. `head` is its start, for telling its format."""

    def __init__(self, path: Source, encoding: str = "utf-8") -> None:
        self.path = path
        self.encoding = encoding
        self.suffix = suffix_of(path)
        blocks = self._decode()
        self.first_line = 1
        while (first := next(blocks, "")).isspace():
            self.first_line += first.count("\n")
        self.head = first.lstrip()[:BLOCK]
        self._blocks = chain([first], blocks)

    def first_lines(self) -> list[str]:
        """Enough lines to find a header below a title and notes. Blank ones are left out."""
        return [match[0] for match in islice(FILLED_LINE.finditer(self.head), 20)]

    def first_row(self) -> str:
        """The first line that is not a comment, which in TREC's runs and qrels starts with #."""
        lines = (match[0].strip() for match in FILLED_LINE.finditer(self.head))
        return next((line for line in lines if not line.startswith("#")), "")

    def blocks(self) -> Iterator[tuple[int, str]]:
        """Runs of whole lines, each with the number of its first line."""
        line = self.first_line
        if "\0" in self.head[:8]:
            raise self._undecodable(1, "utf-16")
        for block in self._blocks:
            if len(block) - block.rfind("\n", 0, -1) > MAX_LINE + 2:
                message = f"the line is longer than {MAX_LINE:,} characters: put one record on each line"
                raise self.error(line + block.count("\n", 0, -1), message)
            if not block.isascii():
                try:
                    block.encode()
                except UnicodeEncodeError as error:  # a byte that surrogateescape let through
                    raise self._undecodable(line + block.count("\n", 0, error.start)) from None
            yield line, block
            line += block.count("\n")

    def lines(self) -> Iterator[tuple[int, str]]:
        """Every line with its number, without its line end."""
        return chain.from_iterable(
            enumerate(block.removesuffix("\n").split("\n"), line) for line, block in self.blocks()
        )

    def read(self, limit: int, cure: str) -> str:
        """The whole text, refused as soon as it passes `limit` characters."""
        parts, size = [], 0
        for _, block in self.blocks():
            parts.append(block)
            size += len(block)
            if size > limit:
                raise self.error(None, f"is longer than {limit:,} characters: {cure}")
        return "".join(parts)

    def error(self, line: int | None, message: str) -> RerankError:
        return error_at(self.path, line, message)

    def _undecodable(self, line: int | None, likely: str = "cp1252, latin-1 or utf-16") -> RerankError:
        return self.error(line, f"not {self.encoding} text: name its encoding with --encoding ({likely}?)")

    def _decode(self) -> Iterator[str]:
        try:
            with Path(self.path).open("rb") as raw:
                binary = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
                start = binary.peek(262)
                for magic, problem in NOT_TEXT.items():
                    if start.startswith(magic):
                        raise NotTextError(f"{self.path}: {problem}")
                if start[257:262] == b"ustar" and b"\0" in start:
                    raise NotTextError(f"{self.path}: is a tar archive: unpack it and name the folder")
                with io.TextIOWrapper(binary, self.encoding, errors="surrogateescape") as text:
                    while block := text.read(BLOCK) + text.readline(MAX_LINE + 2):
                        # Files joined with `cat` have a byte order mark at each seam.
                        yield block.removeprefix(BOM).replace("\n" + BOM, "\n")
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise self.error(None, "the gzip data is damaged or cut short: fetch the file again") from None
        except FileNotFoundError:
            raise self.error(None, "no such file: check the path") from None
        except IsADirectoryError:
            raise self.error(None, "is a folder: name a file in it") from None
        except OSError as error:
            raise self.error(None, f"cannot be read: {error.strerror}") from None
        except LookupError:
            raise RerankError(f"unknown encoding {self.encoding!r}: try cp1252, latin-1 or utf-16") from None
        except UnicodeError:
            raise self._undecodable(None, "utf-8") from None


def read_lines(source: Source, *, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a list, such as one of words: stripped, and without the blank ones."""
    return (entry for _, line in TextFile(source, encoding).lines() if (entry := line.strip()))
