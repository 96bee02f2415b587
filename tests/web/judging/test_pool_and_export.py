import json
from contextlib import closing

import pytest

from rerank import Models, write_snippets
from rerank.formats import read_qrels, read_records
from rerank.web.judging.database import Database
from rerank.web.judging.verdicts import Rating

TEXTS = {f"d{n}": f'Otter {n} digs a den, "deep".\nIt eats crabs.' for n in range(20)} | {"empty": ""}


@pytest.fixture
def pool(cli, tmp_path, monkeypatch):
    """Pool runs written as {query: "doc doc ..."}, and return the database's items."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs.jsonl").write_text(
        "\n".join(json.dumps({"id": i, "text": t}) for i, t in TEXTS.items())
    )
    (tmp_path / "topics.tsv").write_text("007\totter dens\n8\tcrabs\n")

    def run(*runs, options=(), exit_code=0):
        for number, ranked in enumerate(runs):
            lines = (f"{q} Q0 {d} {r} {-r} x\n" for q in ranked for r, d in enumerate(ranked[q].split(), 1))
            (tmp_path / f"{number}.run").write_text("".join(lines))
        names = [f"{number}.run" for number in range(len(runs))]
        sources = ["--topics", "topics.tsv", "--collection", "docs.jsonl"]
        result = cli("judge", "pool", "study.db", *names, *sources, *options, exit_code=exit_code)
        if exit_code:
            return result.stderr
        with closing(Database("study.db")) as database:
            return database.items()

    return run


def pairs(items):
    return sorted((item.qid, item.docid) for item in items.values())


def save(items, **ratings):
    """Each judge's answers by document, under every query."""
    with closing(Database("study.db")) as database:
        for judge, answers in ratings.items():
            for id, item in items.items():
                database.save(Rating(id, judge, 1, *answers[item.docid]))


def test_the_top_of_each_run_is_pooled_once(pool):
    items = pool({"007": "d1 d2 d3", "8": "empty d1"}, {"007": "d2 d4 d5", "9": "d1"}, options=["--depth", 2])
    assert pairs(items) == [("007", "d1"), ("007", "d2"), ("007", "d4"), ("8", "d1")]
    more = pool({"007": "d1 d6"})
    assert more == items | {5: more[5]}
    assert more[5].text == TEXTS["d6"]


def test_what_is_labelled_or_not_relevant_is_left_out(pool, tmp_path):
    (tmp_path / "pairs").write_text("007 0 d1 4\n")
    (tmp_path / "docs.csv").write_text("doc,concreteness,comprehensibility\nd2,3,3\n")
    (tmp_path / "qrels").write_text("007 0 d3 0\n007 0 d4 1\n")
    options = ["--labels", "pairs", "--labels", "docs.csv", "--qrels", "qrels"]
    assert pairs(pool({"007": "d1 d2 d3 d4", "8": "d1 d2"}, options=options)) == [("007", "d4"), ("8", "d1")]


def test_the_overlap_is_as_set_and_the_order_hides_the_ranks(pool):
    ranked = sorted(TEXTS.keys() - {"empty"})
    items = pool({"8": " ".join(ranked)}, options=["--depth", 20, "--judges", 3, "--overlap", 0.25]).values()
    assert sorted(item.judges for item in items) == [1] * 15 + [3] * 5
    assert [item.docid for item in items] != ranked


def test_documents_come_from_an_index_too(cli, sample, sample_index, tmp_path):
    (tmp_path / "run").write_text("2 Q0 d002 1 1.0 x\n")
    cli(
        "judge",
        "pool",
        tmp_path / "db",
        tmp_path / "run",
        "--topics",
        sample / "topics.tsv",
        "--index",
        sample_index,
    )
    with closing(Database(tmp_path / "db")) as database:
        assert database.item(1).title == "Small changes add up"


def test_inputs_that_do_not_belong_together_change_nothing(pool, tmp_path):
    assert "collection lacks" in pool({"8": "d1 absent"}, exit_code=1)
    assert "no query in common" in pool({"9": "d1"}, exit_code=1)
    assert not (tmp_path / "study.db").exists()
    pool({"8": "d1"})
    assert "holds documents" in pool({"8": "d2"}, options=["--snippets"], exit_code=1)
    (tmp_path / "topics.tsv").write_text("8\tlobsters\n")
    assert "query 8 is 'crabs'" in pool({"8": "d2"}, exit_code=1)


@pytest.mark.parametrize("name", ["labels.jsonl", "labels.csv", "labels.tsv", "labels.parquet"])
@pytest.mark.parametrize("options", [[], ["--by-judge"]])
def test_eval_reads_the_export_as_qrels_and_as_labels(cli, pool, name, options):
    if name.endswith("parquet"):
        pytest.importorskip("pyarrow")
    save(
        pool({"007": "d1 d2 d3"}),
        ana={"d1": ("spam",), "d2": ("relevant", 4, 1), "d3": ("neutral", 2, 2)},
        ben={"d1": ("relevant", 5, 5), "d2": ("relevant", 5, 1), "d3": ("relevant", 2, 2)},
    )
    cli("judge", "export", "study.db", "--output", name, *options)
    wanted = {
        "AP": (1 / 2 + 2 / 3) / 2,
        "Judged@3": 1,
        "concreteness:Mean@3": 3.25,
        "comprehensibility:Mean@3": 1.5,
    }
    labels = ["--qrels", name, "--labels", name, "--labels", f"comprehensibility={name}"]
    result = cli(
        "eval", "0.run", *labels, *(f"--measure={measure}" for measure in wanted), "--format", "json"
    )
    assert json.loads(result.stdout)["0.run"] == pytest.approx(wanted, abs=1e-4)
    assert {record["text"] for _, record in read_records(name)} == {TEXTS[id] for id in ("d1", "d2", "d3")}


def test_a_document_under_two_queries_stays_in_one_group(cli, pool):
    save(pool({"007": "d1", "8": "d1 d2"}), ana={"d1": ("relevant", 4, 4), "d2": ("neutral", 1, 1)})
    cli("judge", "export", "study.db", "--output", "labels.jsonl")
    groups = {(record["docid"], record["group"]) for _, record in read_records("labels.jsonl")}
    assert groups == {("d1", "007"), ("d2", "8")}
    cli("judge", "export", "study.db", "--trec", "relevance", "--output", "qrels")
    assert read_qrels("qrels") == {"007": {"d1": 1}, "8": {"d1": 1, "d2": 0}}
    assert cli("judge", "export", "study.db", "--trec", "concreteness").stdout == "007 0 d1 4\n8 0 d1 4\n"


def test_snippets_are_pooled_as_they_are_shown(cli, pool):
    items = pool({"8": "d1"}, options=["--snippets"])
    assert "no ratings yet" in cli("judge", "export", "study.db", exit_code=1).stderr
    save(items, ana={"d1": (None, None, None, 4)})
    record = json.loads(cli("judge", "export", "study.db").stdout)
    [snippet] = write_snippets("crabs", [TEXTS["d1"]], Models())
    assert (record["query"], record["text"], record["readability"]) == ("crabs", snippet.text, 4)
    assert "not rated for" in cli("judge", "export", "study.db", "--trec", "relevance", exit_code=1).stderr
