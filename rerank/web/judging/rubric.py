"""The questions that judges answer, read from the rubrics."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_RUBRICS = Path(__file__).parent / "rubrics"

SCALES = {"documents": ("concreteness", "comprehensibility"), "snippets": ("readability",)}
"""What each kind of item is rated for, from 1 to 5. Documents also get a vote on relevance."""


@dataclass(frozen=True)
class Level:
    value: int | str
    meaning: str
    example: str = ""


@dataclass(frozen=True)
class Question:
    name: str
    guidance: list[str]
    levels: list[Level]


@cache
def questions(kind: str) -> list[Question]:
    if kind == "snippets":
        return [_question("readability", _read("snippet"))]
    opening, *sections = _read("passage").split("\n## ")
    named = (section.split("\n", 1) for section in sections)
    return [
        _question("relevance", _read("relevance")),
        *(_question(name.lower(), f"{body}\n{opening}") for name, body in named),
    ]


def _read(name: str) -> str:
    return (_RUBRICS / f"{name}-rubric.md").read_text(encoding="utf-8")


def _question(name: str, markdown: str) -> Question:
    rows = re.findall(r"^\| (\w+) \| (.+) \|$", markdown, re.MULTILINE)
    levels = [Level(int(value) if value.isdigit() else value, *cells.split(" | ")) for value, cells in rows]
    return Question(name, re.findall(r"^\w.+", markdown, re.MULTILINE), levels)
