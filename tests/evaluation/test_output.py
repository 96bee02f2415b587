import csv
import io
import json
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from rerank.evaluation import Labels, evaluate
from rerank.evaluation.results import FORMATS

MARKUP = r"[a] <script>alert(1)</script> | *b* $x_1$ 5% & \c{#}~^"
FORMULA = "=1+1"
QUERIES = [FORMULA, "<i>$\\q$", *(f"q{number}" for number in range(6))]


def evaluation_of(names, baseline=None):
    """The first run has the relevant, concrete document last; the others have it first."""
    runs = {
        name: {query: {"a": 3 if place else 0, "b": 2, "c": 1} for query in QUERIES}
        for place, name in enumerate(names)
    }
    qrels = dict.fromkeys(QUERIES, {"a": 1, "b": 0, "c": 1})  # noqa: RUF024
    return evaluate(runs, qrels, Labels(by_document={"a": 5, "c": 2}), baseline=baseline)


@pytest.fixture(scope="module")
def awkward():
    return evaluation_of([FORMULA, MARKUP], baseline=FORMULA)


def test_the_table_states_means_thresholds_counts_and_marks():
    text = str(evaluation_of(["bm25", "new"], baseline="bm25"))
    rows = [line.split() for line in text.splitlines()]
    assert ["AP", "0.5833", "0.8333", "+", "8"] in rows
    assert ["concreteness-order:AP", "0.5000", "1.0000", "+", "0.7500", "8"] in rows
    assert ["AP", "+0.2500", "±0.0000", "8/0/0", "<.001", "<.001", "0.008", "0.008"] in rows
    assert "8 queries. Relevant: grade 1 or more." in text
    assert "true at 4 or more" in text


@pytest.mark.parametrize("count", [1, 2, 12])
def test_the_table_fits_80_columns_and_loses_no_run(monkeypatch, count):
    monkeypatch.setenv("COLUMNS", "80")
    names = [f"run.msmarco-passage.bm25-default.{number}.txt" for number in range(count)]
    text = str(evaluation_of(names, baseline=names[0]))
    assert max(map(len, text.splitlines())) <= 80
    assert all(name in text for name in names)
    assert text.count("0.8333") == count - 1


def test_json_is_the_means_and_a_mean_of_nothing_is_null(awkward):
    assert json.loads(awkward.render("json")) == awkward.means
    assert json.loads(awkward.render("json", per_query=True)) == awkward.per_query
    nothing_true = evaluate({"run": {"q": {"a": 1}}}, {"q": {"a": 1}}, Labels({"q": {"a": 1}}))
    assert json.loads(nothing_true.render("json"))["run"]["concreteness-order:AP"] is None


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_copes_with_one_query_and_nothing_to_find(format):
    runs = {"x": {"q": {"a": 1}}, "y": {"q": {"b": 1}}}
    evaluation = evaluate(runs, {"q": {"a": 1, "b": 0}}, Labels({"q": {"a": 1}}), baseline="x")
    for per_query in (False, True) if format != "html" else (True,):
        text = evaluation.render(format, per_query=per_query)
        assert "nDCG@10" in text
        assert not {"nan", "+nan", "NaN"} & set(
            text.replace(",", " ").replace(">", " ").replace("<", " ").split()
        )


def test_csv_holds_the_comparison_and_no_formulas(awkward):
    rows = {(row["run"], row["measure"]): row for row in csv.DictReader(io.StringIO(awkward.render("csv")))}
    assert float(rows["'=1+1", "AP"]["mean"]) == awkward.means[FORMULA]["AP"]
    assert [rows[MARKUP, "AP"][column] for column in ("baseline", "wins")] == ["'=1+1", "8"]
    assert rows[MARKUP, "concreteness-order:AP"]["random_order"] == "0.75"
    by_query = list(csv.DictReader(io.StringIO(awkward.render("csv", per_query=True))))
    assert {row["query"] for row in by_query} == {"'=1+1", *QUERIES[1:]}


def test_names_stay_text_in_markdown(awkward):
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(awkward.render("markdown", per_query=True))
    cells = [[child.content for child in token.children] for token in tokens if token.type == "inline"]
    assert [MARKUP] in cells
    assert [QUERIES[1]] in cells
    assert "**0.8333** ▲" in awkward.render("markdown")


def test_names_stay_text_in_latex(awkward):
    row = (
        r"{[}a{]} \textless{}script\textgreater{}alert(1)\textless{}/script\textgreater{} \textbar{} {*}b{*} "
        r"\$x\_1\$ 5\% \& \textbackslash{}c\{\#\}\textasciitilde{}\textasciicircum{} & "
        r"\textbf{0.8333}\rlap{$^\uparrow$}"
    )
    assert row in awkward.render("latex")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(awkward, tmp_path):
    tables = awkward.render("latex", per_query=True)
    document = (
        r"\documentclass{article}\usepackage{booktabs}\begin{document}" + f"\n{tables}\\end{{document}}"
    )
    (tmp_path / "paper.tex").write_text(document, encoding="utf-8")
    result = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, capture_output=True)
    assert result.returncode == 0, result.stdout


@pytest.fixture(scope="module")
def report(awkward):
    return awkward.render("html")


def test_the_report_escapes_names_and_has_the_same_bytes_each_time(awkward, report):
    assert "<script" not in report
    assert "&lt;script&gt;" in report
    assert report == awkward.render("html")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_report_in_a_browser(report, tmp_path):
    api = pytest.importorskip("playwright.sync_api")
    path = tmp_path / "report.html"
    path.write_text(report, encoding="utf-8")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 800})
        requests, messages = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: messages.append(message.text))
        page.goto(path.as_uri())
        drawn = page.evaluate(
            "[...document.images].filter(i => i.naturalWidth).map(i => i.alt.split(':')[0])"
        )
        assert set(drawn) == {"Trade-off against relevance", "11-point curve", "Change by query"}
        assert MARKUP in page.inner_text("body")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert (requests, messages) == ([path.as_uri()], [])
