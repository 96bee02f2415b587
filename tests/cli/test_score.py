import json

import pytest

THINGS = "The brown cow ate wet grass beside the barn. " * 10
IDEAS = "Justice is an idea whose validity is in doubt. " * 10


def scored(cli, *arguments):
    return [json.loads(line) for line in cli("score", *arguments).stdout.splitlines()]


def test_top_paragraphs_scores_what_the_paper_would(cli, tmp_path):
    text = "\n\n".join([THINGS, "A short idea.", THINGS, IDEAS])
    records = [{"id": "1", "title": "On theory", "text": text}, {"id": "2", "text": "A brick."}]
    (tmp_path / "pages.jsonl").write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    cut, short = scored(cli, "documents", "--input", tmp_path / "pages.jsonl", "--top-paragraphs")
    assert (
        [cut]
        == scored(cli, "documents", f"{THINGS}\n\n{THINGS}")
        == scored(cli, "documents", text, "--top-paragraphs")
    )
    assert short["concreteness"] is None


def test_explain_adds_paragraphs_and_words(cli):
    text = "The café has ice cream.\n\nTheory 12."
    explained, empty = scored(cli, "documents", text, "", "--explain")
    paragraphs, words = explained.pop("paragraphs"), explained.pop("words")
    assert [explained] == scored(cli, "documents", text) and empty["words"] == empty["paragraphs"] == []
    assert [each["text"] for each in paragraphs] == text.split("\n\n")
    assert paragraphs[0]["concreteness"] > paragraphs[1]["concreteness"]
    by_text = {each["text"]: each["concreteness"] for each in words}
    assert by_text["ice cream"] > by_text["Theory"] and by_text["12"] is None and "café" in by_text


def test_result_concreteness_is_the_mean_of_the_first_stages_top_ten(cli, tmp_path, sample, sample_index):
    topics, run, corpus = sample / "topics.tsv", tmp_path / "run", sample / "corpus.jsonl"
    cli("search", "--index", sample_index, "--topics", topics, "--depth", 0, "--output", run)
    searched = scored(cli, "queries", "--input", topics, "--index", sample_index)
    assert searched == scored(cli, "queries", "--input", topics, "--run", run, "--collection", corpus)

    documents = {each["id"]: each["concreteness"] for each in scored(cli, "documents", "--input", corpus)}
    lines = [line.split() for line in run.read_text(encoding="utf-8").splitlines()]
    for query in searched:
        head = [documents[line[2]] for line in lines if line[0] == query["id"]][:10]
        assert query["result_concreteness"] == pytest.approx(sum(head) / len(head), abs=1e-3)

    with_run = "score", "queries", "--run", run, "--collection", corpus
    assert "by id" in cli(*with_run, "brick", exit_code=2).stderr
    assert "is the input" in cli(*with_run, "--input", topics, "--output", run, exit_code=1).stderr


def test_a_query_that_finds_nothing_has_no_result_concreteness(cli, sample_index):
    assert scored(cli, "queries", "blorfness", "--index", sample_index)[0]["result_concreteness"] is None


def test_query_scores_never_replace_the_run_or_the_collection(cli, sample, tmp_path):
    run, collection = tmp_path / "run", tmp_path / "corpus.jsonl"
    run.write_text("1 Q0 a 1 1.0 x\n", encoding="utf-8")
    collection.write_text('{"id": "a", "text": "A brick."}\n', encoding="utf-8")
    arguments = (
        "score",
        "queries",
        "--input",
        sample / "topics.tsv",
        "--run",
        run,
        "--collection",
        collection,
    )
    for output in (run, collection):
        before = output.read_bytes()
        assert "is the input" in cli(*arguments, "--output", output, exit_code=1).stderr
        assert output.read_bytes() == before


def test_a_long_job_gives_the_same_bytes_in_processes(cli, sample, monkeypatch):
    monkeypatch.setattr("rerank.text.batches.CHARACTERS", 1000)  # About 50 batches.
    arguments = ("score", "documents", "--input", sample / "corpus.jsonl", "--threads")
    alone = cli(*arguments, 1).stdout
    assert alone.count("\n") == 156 and cli(*arguments, 2).stdout == alone
