import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from rerank.cli.eval import FORMATS
from rerank.evaluation import results
from rerank.formats import write_run

FILES = {
    "qrels": "q1 0 a 2\nq1 0 b 1\nq2 0 c 2\nq2 0 d 2\n",
    "labels": "q1 0 a 5\nq1 0 b 5\nq2 0 c 3\nq2 0 d 4\n",
    "old/run": "q1 Q0 b 1 2 x\nq1 Q0 a 2 1 x\nq2 Q0 c 1 2 x\nq2 Q0 d 2 1 x\n",
    "new/run": "q2 Q0 d 1 2 x\nq2 Q0 c 2 1 x\nq1 Q0 a 1 2 x\nq1 Q0 b 2 1 x\n",
}


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        write(name, text)


@pytest.fixture
def means(cli):
    return lambda *arguments: json.loads(cli("eval", *arguments, "--format", "json").stdout)


def test_json_has_the_four_views_under_the_same_keys_at_any_threshold(means):
    found = means("old/run", "new/run", "--qrels", "qrels", "--labels", "labels", "--rel-threshold", 2)
    assert list(found) == ["old/run", "new/run"]
    assert list(found["old/run"]) == [
        *("AP", "nDCG@10", "Judged@10", "concreteness:nDCG@10", "concreteness:AP", "concreteness:uRBP"),
        *("concreteness-order:nDCG@3", "concreteness-order:AP"),
        *("concreteness:Labelled@10", "concreteness:Mean@10"),
    ]
    assert [(run["AP"], run["concreteness:AP"]) for run in found.values()] == [(0.75, 0.5), (1, 1)]


def test_named_labels_take_their_own_settings(means):
    write("a=b.csv", "doc,concreteness,difficulty\na,5,0\nb,5,90\nc,3,80\nd,4,10\n")
    found = means(
        *("old/run", "--qrels", "qrels", "--labels", "a=b.csv", "--labels", "difficulty=a=b.csv"),
        *("--label-scale", "difficulty=100:0", "--label-threshold", "difficulty=40", "--label-threshold", 3),
        *("-m", "concreteness:AP", "-m", "difficulty:AP"),
    )
    assert found == {"run": {"concreteness:AP": 1, "difficulty:AP": 0.5}}


def test_files_of_one_name_are_judges(cli):
    write("second", "q1 0 a 4\nq2 0 c 1\nq2 0 d 4\n")
    text = cli("eval", "old/run", "--labels", "ease=labels", "--labels", "ease=second").stdout
    assert "2 judges; on 3 shared items, mean pairwise tau 0.816, exact agreement 33.3%" in " ".join(
        text.split()
    )


def test_mismatches_go_to_standard_error(means):
    write("part", "q1 Q0 a 1 2 x\nq1 Q0 b 2 1 x\nq3 Q0 a 1 1 x\n")
    command = [sys.executable, "-m", "rerank", "eval", "part", "--qrels", "qrels", "--format", "json"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert json.loads(result.stdout)["part"]["AP"] == 0.5
    assert "(q2)" in result.stderr
    assert "(q3)" in result.stderr
    assert (
        means("part", "--qrels", "qrels", "--topics", write("topics.tsv", "q1\tbrick\n"))["part"]["AP"] == 1
    )


def test_a_written_run_keeps_an_order_that_float32_would_lose(means):
    write_run("close", [("q1", ["a", "b"], [20.0000002, 20.0000001])])
    assert means("close", "--qrels", write("a", "q1 0 a 1\n"))["close"]["AP"] == 1


@pytest.mark.parametrize("runs", [["new/run"], ["new/run", "old/run"], ["./old/run", "new/run"]])
def test_the_baseline_is_one_of_the_runs_or_one_more(cli, runs):
    options = ["--qrels", "qrels", "--rel-threshold", 2, "-m", "AP", "--comparison", "tests.jsonl"]
    assert "new/run against old/run" in cli("eval", *runs, "--baseline", "old/run", *options).stdout
    record = json.loads(Path("tests.jsonl").read_bytes())
    assert (record["difference"], record["wins"], record["ties"], record["p_t"]) == (
        0.25,
        1,
        1,
        pytest.approx(0.5),
    )


def test_a_baseline_that_is_a_file_is_not_taken_for_a_runs_name(cli):
    write("run", FILES["old/run"])
    assert "new/run against run" in cli("eval", "new/run", "--baseline", "run", "--qrels", "qrels").stdout


def test_the_outputs_suffix_chooses_the_format(cli):
    assert not cli("eval", "old/run", "--qrels", "qrels", "-m", "AP", "-q", "--output", "out.csv").stdout
    rows = list(csv.reader(Path("out.csv").read_text(encoding="utf-8").splitlines()))
    assert rows == [
        ["run", "measure", "query", "value"],
        ["run", "AP", "q1", "1.0"],
        ["run", "AP", "q2", "1.0"],
    ]
    assert FORMATS.keys() == results.FORMATS.keys()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("old/run", "give --qrels"),
        ("absent --qrels qrels", "absent"),
        ("twice --qrels qrels", "twice, line 2"),
        ("old/run --qrels conflict", "conflict, line 2"),
        ("old/run --labels conflict", "conflict, line 2"),
        ("elsewhere --qrels qrels", "no query in common"),
        ("old/run --labels labels --labels qrels", "need names"),
        ("old/run --labels labels --label-scale 1-5", "like 0:3"),
        ("old/run --labels labels --label-threshold high", "like 3"),
        ("old/run --qrels qrels --labels labels -m concreteness:MM", "only relevant documents"),
        ("old/run --qrels qrels --baseline old/run", "another run"),
        ("old/run --qrels qrels --comparison out.csv", "--baseline"),
        ("old/run --qrels qrels --output qrels", "is the input"),
        ("old/run --labels x=labels --output labels", "is the input"),
        ("old/run --qrels qrels --baseline new/run --output out.csv --comparison ./out.csv", "same file"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(cli, arguments, message):
    write("twice", "q1 Q0 a 1 2 x\nq1 Q0 a 2 1 x\n")
    write("conflict", "q1 0 a 1\nq1 0 a 2\n")
    write("elsewhere", "q9 Q0 a 1 2 x\n")
    result = cli("eval", *arguments.split(), exit_code=1)
    assert message in result.stderr
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)
    assert {name: Path(name).read_text(encoding="utf-8") for name in FILES} == FILES
