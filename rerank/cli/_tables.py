"""Rankings in the terminal."""

import re

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from rerank.ranking.results import Hit, Ranking
from rerank.snippets.writer import Snippet

_SHORT_NAMES = {"concreteness": "concr", "readability": "read", "comprehensibility": "compr"}
_KEY = (
    "Signals run from 1 to 5: concreteness, snippet readability, comprehensibility. Move is from BM25's rank."
)
# A document must not be able to steer the terminal with escape codes.
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def show_hits(ranking: Ranking) -> None:
    if not ranking:
        Console(stderr=True).print("No document matches.")
        return
    console = _console()
    numbers = (Column(name, justify="right", no_wrap=True) for name in ("score", *_SHORT_NAMES.values()))
    table = _table(_number("#"), _number("move"), Column("document", ratio=1, overflow="fold"), *numbers)
    for hit in ranking:
        heading = _title(hit) + Text(f"  {_plain(hit.id)}" * bool(hit.document.title), "dim")
        document = heading + "\n" + _marked(hit.snippet, console)
        table.add_row(
            str(hit.rank), _move(hit), document, f"{hit.score:.2f}", *map(_signal, hit.signals.values())
        )
    table.show_lines = True
    console.print(table, Text(_KEY, "dim"))


def show_side_by_side(first: Ranking, second: Ranking) -> None:
    console = _console()
    table = _table(_number("#"), Column("BM25", ratio=1), Column("reranked", ratio=1), _number("move"))
    for pair in zip(first, second, strict=True):
        cells = []
        for hit in pair:
            signals = "  ".join(
                f"{_SHORT_NAMES[name]} {_signal(value)}" for name, value in hit.signals.items()
            )
            cells.append(Text("\n").join([_title(hit), _marked(hit.snippet, console), Text(signals, "dim")]))
        table.add_row(str(pair[0].rank), *cells, _move(pair[1]))
    table.show_lines = True
    console.print(table, Text(_KEY, "dim"))


def _console() -> Console:
    console = Console(highlight=False)
    console.width = min(console.width, 140) if console.is_terminal else 110
    return console


def _table(*columns: Column) -> Table:
    return Table(*columns, box=box.HORIZONTALS, expand=True, pad_edge=False, show_edge=False)


def _number(name: str) -> Column:
    return Column(name, justify="right", no_wrap=True)


def _plain(text: str) -> str:
    return _BLANK.sub(" ", text)


def _title(hit: Hit) -> Text:
    return Text.assemble((_plain(hit.document.title or hit.id)[:200], "bold"))


def _marked(snippet: Snippet, console: Console) -> Text:
    """Query words in colour, or between asterisks where there is none."""
    text, done = Text(), 0
    for start, end in snippet.matches:
        word = snippet.text[start:end]
        text.append(_plain(snippet.text[done:start]))
        text.append(word if console.is_terminal else f"*{word}*", "bold yellow")
        done = end
    return text.append(_plain(snippet.text[done:]))


def _move(hit: Hit) -> Text:
    return Text(f"{hit.move:+d}", "green" if hit.move > 0 else "red") if hit.move else Text("0", "dim")


def _signal(value: float | None) -> str:
    return "-" if value is None else f"{value:.1f}"
