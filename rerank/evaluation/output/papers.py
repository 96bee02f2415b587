"""Tables to paste into a paper or a README: one for each view, with a row for each run."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rerank.evaluation.measures import Measure
from rerank.evaluation.output import cells
from rerank.evaluation.results import Evaluation

type Table = list[list[str]]  # the header first

LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: "{" + character + "}" for character in "[]*"}  # after \\, these would be its options
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
    }
)


@dataclass(frozen=True)
class Markup:
    escape: Callable[[str], str]
    bold: str
    better: str
    worse: str

    def text(self, text: str) -> str:
        return self.escape(" ".join(text.split()))


MARKDOWN = Markup(lambda text: re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text), "**%s**", " ▲", " ▼")
LATEX = Markup(
    lambda text: re.sub("-(?=-)", "-{}", text.translate(LATEX_ESCAPES)),
    r"\textbf{%s}",
    r"\rlap{$^\uparrow$}",
    r"\rlap{$^\downarrow$}",
)


def markdown(evaluation: Evaluation, per_query: bool) -> str:
    blocks = []
    for title, (header, *rows) in _tables(evaluation, MARKDOWN, per_query):
        rule = [":--", *["--:"] * (len(header) - 1)]
        blocks += [f"**{title}**", "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))]
    notes = _notes(evaluation, MARKDOWN, "▲ or ▼")
    return "\n\n".join([*blocks, "\n".join(f"- {note}" for note in notes)]) + "\n"


def latex(evaluation: Evaluation, per_query: bool) -> str:
    """Floats for the booktabs package. The first caption holds the notes."""
    blocks = ["% Needs \\usepackage{booktabs}"]
    notes = _notes(evaluation, LATEX, r"$\uparrow$ or $\downarrow$")
    for number, (title, (header, *rows)) in enumerate(_tables(evaluation, LATEX, per_query)):
        lines = [
            r"\begin{table}",
            r"\centering" + (r"\footnotesize\setlength{\tabcolsep}{2pt}" if len(header) > 6 else r"\small"),
            r"\caption{" + " ".join([f"{title}.", *(notes if number == 0 else [])]) + "}",
            r"\begin{tabular}{l" + "r" * (len(header) - 1) + "}",
            r"\toprule",
            " & ".join(header) + r" \\",
            r"\midrule",
            *(" & ".join(row) + r" \\" for row in rows),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
        ]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks) + "\n"


def _tables(evaluation: Evaluation, markup: Markup, per_query: bool) -> Iterator[tuple[str, Table]]:
    def plain(title: str, *rows: Sequence[str]) -> tuple[str, Table]:
        return markup.text(title), [[markup.text(cell) for cell in row] for row in rows]

    for heading, measures in cells.sections(evaluation).items():
        title, (header, *footer) = plain(heading, *_frame(evaluation, measures))
        rows = [
            [markup.text(run), *(_mean(evaluation, run, measure, markup) for measure in measures)]
            for run in evaluation.runs
        ]
        yield title, [header, *rows, *footer]
    for run, compared in evaluation.comparisons.items():
        rows = [[key, *cells.comparison_cells(comparison)] for key, comparison in compared.items()]
        yield plain(f"{run} against {evaluation.baseline}", ["measure", *cells.COMPARISON_HEADER], *rows)
    for measure in evaluation.measures if per_query else ():
        yield plain(
            f"{measure.key} by query", ["query", *evaluation.runs], *cells.query_rows(evaluation, measure)
        )


def _frame(evaluation: Evaluation, measures: Sequence[Measure]) -> Iterator[list[str]]:
    """A view's header, and the rows that go below its runs."""
    yield ["run", *(measure.short_key for measure in measures)]
    if measures[0].key in evaluation.random:
        yield [
            "random order",
            *(cells.number(measure, evaluation.random[measure.key]) for measure in measures),
        ]
    yield ["queries", *(cells.query_count(evaluation, measure) for measure in measures)]


def _mean(evaluation: Evaluation, run: str, measure: Measure, markup: Markup) -> str:
    text = cells.number(measure, evaluation.means[run][measure.key])
    mark = {1: markup.better, -1: markup.worse, 0: ""}[evaluation.verdict(run, measure)]
    return (markup.bold % text if cells.is_best(evaluation, run, measure) else text) + mark


def _notes(evaluation: Evaluation, markup: Markup, marks: str) -> list[str]:
    notes = [markup.text(note) for note in evaluation.notes]
    if evaluation.comparisons:
        notes += [f"{marks}: {markup.text(cells.marks_note(evaluation))}", markup.text(cells.COMPARISON_KEY)]
    return notes
