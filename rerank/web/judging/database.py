"""The judging database: one SQLite file that holds the items and every rating of them."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from rerank.errors import RerankError
from rerank.formats import atomic_file
from rerank.web.judging.verdicts import Rating

FORMAT = 1
_APPLICATION = int.from_bytes(b"rrjd")
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE study (kind TEXT NOT NULL CHECK (kind IN ('documents', 'snippets')));
CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    judges INTEGER NOT NULL,
    qid TEXT NOT NULL,
    docid TEXT NOT NULL,
    query TEXT NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (qid, docid)
);
CREATE TABLE ratings (
    item INTEGER NOT NULL REFERENCES items,
    judge TEXT NOT NULL,
    look INTEGER NOT NULL CHECK (look IN (1, 2)),
    relevance TEXT CHECK (relevance IN ('spam', 'neutral', 'relevant')),
    concreteness INTEGER CHECK (concreteness BETWEEN 1 AND 5),
    comprehensibility INTEGER CHECK (comprehensibility BETWEEN 1 AND 5),
    readability INTEGER CHECK (readability BETWEEN 1 AND 5),
    saved TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (item, judge, look)
) WITHOUT ROWID;
"""
_RATING = ", ".join(Rating._fields)
_JUDGES_SO_FAR = "(SELECT count(*) FROM ratings WHERE item = id AND look = 1)"
_OPEN = f"judges > {_JUDGES_SO_FAR} AND NOT EXISTS (SELECT 1 FROM ratings WHERE item = id AND judge = ?)"


class DatabaseFailure(RerankError):
    """The file, not the request, is at fault."""


class Item(NamedTuple):
    """A document or snippet under one query, and how many judges should rate it."""

    judges: int
    qid: str
    docid: str
    query: str
    title: str
    text: str


class Database:
    """For one thread at a time. Other processes may use the file meanwhile."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        if not self.path.is_file():
            raise RerankError(f"there is no judging database at {path}: make one with `rerank judge pool`")
        self._connection = sqlite3.connect(self.path.resolve(), timeout=10, check_same_thread=False)
        try:
            self.kind = self._checked_kind()
        except RerankError:
            self.close()
            raise

    @classmethod
    def create(cls, path: str | Path, kind: str) -> Self:
        with closing(sqlite3.connect(":memory:", autocommit=True)) as new, atomic_file(path, "wb") as file:
            new.executescript(_SCHEMA).execute("INSERT INTO study VALUES (?)", [kind])
            file.write(new.serialize())
        return cls(path)

    def close(self) -> None:
        self._connection.close()

    def add(self, items: Iterable[Item]) -> None:
        with self._transaction() as connection:
            connection.executemany("INSERT OR IGNORE INTO items VALUES (NULL, ?, ?, ?, ?, ?, ?)", items)

    def save(self, rating: Rating) -> None:
        """On disk when this returns. It replaces the judge's answers at the same look."""
        self._rows(f"REPLACE INTO ratings ({_RATING}) VALUES (?, ?, ?, ?, ?, ?, ?)", *rating)

    def item(self, id: int) -> Item | None:
        return next((Item(*row[1:]) for row in self._rows("SELECT * FROM items WHERE id = ?", id)), None)

    def items(self) -> dict[int, Item]:
        return {id: Item(*fields) for id, *fields in self._rows("SELECT * FROM items ORDER BY id")}

    def open_items(self, judge: str) -> dict[int, int]:
        """The items that `judge` has not rated, with how many more judges each needs, if it needs any."""
        return dict(
            self._rows(f"SELECT id, judges - {_JUDGES_SO_FAR} FROM items WHERE {_OPEN} ORDER BY id", judge)
        )

    def count_rated(self, judge: str) -> int:
        return self._rows("SELECT count(*) FROM ratings WHERE judge = ? AND look = 1", judge)[0][0]

    def shared_items(self) -> list[int]:
        return [
            row[0]
            for row in self._rows("SELECT item FROM ratings WHERE look = 1 GROUP BY 1 HAVING count(*) > 1")
        ]

    def ratings(
        self, items: Collection[int] | None = None, *, up_to_look: int = 2
    ) -> dict[int, list[Rating]]:
        """Each judge's latest rating, by item."""
        among = "" if items is None else f"AND item IN ({', '.join(str(int(id)) for id in items)})"
        # SQLite takes the other columns from the row that has the maximum.
        latest = _RATING.replace("look", "max(look)")
        by_item = defaultdict(list)
        for row in self._rows(
            f"SELECT {latest} FROM ratings WHERE look <= ? {among} GROUP BY 1, 2", up_to_look
        ):
            by_item[row[0]].append(Rating(*row))
        return dict(by_item)

    def _checked_kind(self) -> str:
        self._rows("PRAGMA synchronous = EXTRA")
        [(application, version)] = self._rows("SELECT * FROM pragma_application_id, pragma_user_version")
        if application != _APPLICATION:
            raise RerankError(f"{self.path} is not a judging database: name one from `rerank judge pool`")
        if version > FORMAT:
            raise RerankError(
                f"{self.path} has format {version}, and this version reads {FORMAT}: upgrade concrete-rerank"
            )
        if self._rows("PRAGMA integrity_check(1)") != [("ok",)] or not (
            study := self._rows("SELECT * FROM study")
        ):
            raise RerankError(f"{self.path} is damaged: restore it from a copy")
        return study[0][0]

    def _rows(self, statement: str, *values: object) -> list[tuple]:
        with self._transaction() as connection:
            return connection.execute(statement, values).fetchall()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._connection:
                yield self._connection
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR"):
                problem = (
                    f"is damaged, or is not a judging database ({error}): check the path, or restore a copy"
                )
            else:
                problem = (
                    f"cannot be used ({error}): check its permissions, the disk, and who else has it open"
                )
            raise DatabaseFailure(f"{self.path} {problem}") from error
