import csv
import json

import pytest


@pytest.fixture
def searching(sample, sample_index):
    return "predict-queries", "--topics", sample / "topics.tsv", "--index", sample_index


def test_topics_alone_give_a_table_that_cannot_steer_the_terminal(cli, tmp_path):
    (tmp_path / "topics.tsv").write_text("a\tred {0} \x1b[2Jbrick\nb\t123\n", encoding="utf-8")
    header, first, second = cli("predict-queries", "--topics", tmp_path / "topics.tsv").stdout.splitlines()
    assert (
        header.split() == ["id", "query", "concreteness"] and "\x1b" not in first and second.endswith("n/a")
    )


def test_the_report_the_rows_and_the_plot(cli, tmp_path, sample, searching):
    judged = "--labels", sample / "concreteness.qrels", "--qrels", sample / "qrels.txt", "-m", "P@5"
    report = json.loads(cli(*searching, *judged, "--query-threshold", 2, "--format", "json").stdout)
    assert list(report["correlations"]) == ["judged_concreteness", "P@5"]
    assert list(report["correlations"]["P@5"]) == ["concreteness", "idf", "result_concreteness", "nqc"]
    counts = report["conditional"]["concreteness"]
    concrete = sum(query["concreteness"] >= 2 for query in report["queries"])
    assert counts["concrete_concrete"] + counts["concrete_abstract"] == concrete

    shown = cli(
        *searching, *judged, "--output", tmp_path / "rows.csv", "--plot", tmp_path / "plot.png"
    ).stdout
    pearson = report["correlations"]["judged_concreteness"]["result_concreteness"]["pearson"]["value"]
    assert f"{pearson:+.3f} [" in shown and "P(AbstD|AbstQ) = " in shown
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text(encoding="utf-8").splitlines()))
    assert [float(row["nqc"]) for row in rows] == [query["nqc"] for query in report["queries"]]
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "exit_code", "message"),
    [
        (["--run", "run"], 2, "needs its documents"),
        (["--collection", "corpus"], 2, "needs --run"),
        (["--index", "index", "--collection", "corpus"], 2, "either"),
        (["--plot", "plot.png"], 2, "something to plot against"),
        (["--plot", "plot.doc"], 1, ".png, .svg or .pdf"),
        (["--label-scale", "five"], 2, "like 0:3"),
        (["--output", "topics.tsv"], 1, "is the input"),
    ],
)
def test_options_that_do_not_fit_are_refused(cli, tmp_path, monkeypatch, arguments, exit_code, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "topics.tsv").write_text("a\tbrick\n", encoding="utf-8")
    assert message in cli("predict-queries", "--topics", "topics.tsv", *arguments, exit_code=exit_code).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["topics.tsv"]
