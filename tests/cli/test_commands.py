import csv
import json
import subprocess
import sys

import pytest

from rerank import evaluate, read_run


def test_demo(cli):
    output = cli("demo").stdout
    assert all(
        part in output
        for part in ("model-written, model-labelled", "BM25", "reranked", "concreteness:nDCG@10")
    )


def test_index_a_folder_and_search_it(cli, tmp_path):
    (tmp_path / "texts").mkdir()
    for name, text in {"cat": "The \x1b[2J[bold]cats sat.", "dog": "A dog.", "blank": ""}.items():
        (tmp_path / "texts" / f"{name}.txt").write_text(text, encoding="utf-8")
    assert (
        "2 indexed, 1 empty"
        in cli("index", "--input", tmp_path / "texts", "--index", tmp_path / "index").stderr
    )
    shown = cli("search", "--index", tmp_path / "index", "cat").stdout
    assert "[bold]*cats* sat." in shown and "\x1b" not in shown


def test_search_equals_rescoring_its_first_stage_at_any_thread_count(
    cli, tmp_path, sample, sample_index, monkeypatch
):
    monkeypatch.setattr(
        "rerank.text.batches.CHARACTERS", 1000
    )  # A batch for each query, so that helpers start.
    topics = ("--topics", sample / "topics.tsv")
    cli("search", "--index", sample_index, *topics, "--depth", 0, "--output", tmp_path / "bm25")
    runs = {
        cli(*command, *topics, "--threads", threads).stdout
        for threads in (1, 2)
        for command in [
            ("search", "--index", sample_index),
            ("rescore", "--run", tmp_path / "bm25", "--index", sample_index),
            ("rescore", "--run", tmp_path / "bm25", "--collection", sample / "corpus.jsonl"),
        ]
    }
    assert len(runs) == 1 and runs.pop().count("\n") == sum(map(len, read_run(tmp_path / "bm25").values()))
    record = json.loads((tmp_path / "bm25.meta.json").read_bytes())
    assert record["settings"]["depth"] == 0 and record["index"] and record["models"]["lexicon"]


def test_rescoring_a_collection_starts_no_java(tmp_path, sample):
    (tmp_path / "run").write_text("1 Q0 d001 1 2 x\n1 Q0 d002 2 1 x\n", encoding="utf-8")
    program = "import sys; from rerank.cli import main; main(standalone_mode=False); assert 'jnius' not in sys.modules"
    arguments = [
        "rescore",
        "--run",
        tmp_path / "run",
        "--topics",
        sample / "topics.tsv",
        "--collection",
        sample / "corpus.jsonl",
    ]
    done = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, check=True)
    assert done.stdout.count(b"\n") == 2


@pytest.mark.parametrize(
    ("line", "message"), [("1 Q0 nope 1 2 x", "collection lacks"), ("99 Q0 d001 1 2 x", "topics lack")]
)
def test_a_run_that_does_not_fit_is_refused(cli, tmp_path, sample, sample_index, line, message):
    (tmp_path / "run").write_text(line, encoding="utf-8")
    arguments = (
        "rescore",
        "--run",
        tmp_path / "run",
        "--topics",
        sample / "topics.tsv",
        "--index",
        sample_index,
    )
    assert message in cli(*arguments, "--output", tmp_path / "new", exit_code=1).stderr
    assert not (tmp_path / "new").exists()
    assert "is the input" in cli(*arguments, "--output", tmp_path / "run", exit_code=1).stderr


def test_default_rescoring_of_dl_2019_gains_concreteness_and_keeps_relevance(cli, tmp_path, data):
    folder = data / "collections/trec-dl-2019"
    runs = {"bm25": folder / "run.bm25-full-msmarco.top100.txt", "ours": tmp_path / "run"}
    cli(
        "rescore",
        "--run",
        runs["bm25"],
        "--topics",
        folder / "topics.tsv",
        "--collection",
        folder / "corpus.jsonl.gz",
        "--output",
        runs["ours"],
    )
    means = evaluate(
        runs, folder / "qrels.txt", data / "labels/trec-dl-2019.concreteness.qrels", rel_threshold=2
    ).means
    assert means["ours"]["concreteness:nDCG@10"] >= 1.05 * means["bm25"]["concreteness:nDCG@10"]
    assert means["ours"]["nDCG@10"] >= means["bm25"]["nDCG@10"]


@pytest.mark.parametrize(
    ("kind", "content", "fields"),
    [
        ("words", "brick\n123\n", {"word", "concreteness", "perceivability", "imageability"}),
        (
            "documents",
            "a\tA red brick.\nb\t\n",
            {"id", "concreteness", "concreteness_avg", "concreteness_max", "comprehensibility"},
        ),
        ("queries", "a\tred brick\nb\t123\n", {"id", "concreteness"}),
        (
            "snippets",
            '{"id": "a", "query": "q", "text": "A brick."}\n{"id": 7, "query": "q", "text": ""}',
            {"id", "readability"},
        ),
    ],
)
def test_score_gives_a_record_for_each_input(cli, tmp_path, kind, content, fields):
    (tmp_path / "input").write_text(content, encoding="utf-8")
    scored, empty = map(json.loads, cli("score", kind, "--input", tmp_path / "input").stdout.splitlines())
    for field in fields - {"id", "word"}:
        assert 1 <= scored[field] <= 5 and empty[field] is None
    assert fields <= json.loads(cli("score", kind, "brick").stdout).keys()


def test_a_formula_stays_text_in_csv(cli, tmp_path):
    cli("score", "words", "=1+1", "--output", tmp_path / "words.csv")
    assert (
        list(csv.reader((tmp_path / "words.csv").read_text(encoding="utf-8").splitlines()))[1][0] == "'=1+1"
    )
