import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

FORMAT_1 = Path(__file__).parents[2] / "stored/format-1/judgments.db"


@pytest.fixture
def copy(tmp_path):
    return Path(shutil.copy(FORMAT_1, tmp_path / "a study?.db"))


def test_format_1_is_read(cli, copy):
    kept, dropped = map(json.loads, cli("judge", "export", copy).stdout.splitlines())
    assert kept == {
        "id": "1",
        "qid": "007",
        "docid": "d1",
        "group": "007",
        "relevance": 1,
        "concreteness": 4.5,
        "comprehensibility": 5,
        "judges": 2,
        "query": "otters",
        "text": "Dens\nOtters dig dens in the bank.",
    }
    assert (dropped["relevance"], dropped["concreteness"]) == (0, None)
    status = cli("judge", "status", copy).stdout
    assert "3 documents: 2 done, 0 waiting for another judge, 1 not rated yet" in status
    assert "concreteness at first look" in status
    assert "within one 0.0%" in status


def test_a_newer_format_is_refused(cli, copy):
    with closing(sqlite3.connect(copy)) as connection:
        connection.execute("PRAGMA user_version = 2")
    assert "has format 2, and this version reads 1" in cli("judge", "export", copy, exit_code=1).stderr


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: b"1 Q0 d1 1 1.0 run\n" * 50,
        lambda data: data[: len(data) // 2],
        lambda data: data[:-4096] + bytes(4096),
        lambda data: data[:68] + bytes(4) + data[72:],
    ],
    ids=["empty", "a run", "cut short", "a page lost", "another program's"],
)
def test_a_damaged_or_foreign_file_is_refused_and_left_alone(cli, copy, sample, spoil):
    copy.write_bytes(spoilt := spoil(copy.read_bytes()))
    (run := copy.with_name("run")).write_text("1 Q0 d001 1 1.0 run\n")
    pool = ["pool", copy, run, "--topics", sample / "topics.tsv", "--collection", sample / "corpus.jsonl"]
    for command in (["status", copy], pool):
        [line] = cli("judge", *command, exit_code=1).stderr.splitlines()
        assert copy.name in line
        assert "damaged" in line or "not a judging database" in line
    assert copy.read_bytes() == spoilt


def test_a_missing_database_is_not_created(cli, tmp_path):
    assert "rerank judge pool" in cli("judge", "status", tmp_path / "typo.db", exit_code=1).stderr
    assert not list(tmp_path.iterdir())


def test_an_export_cannot_replace_the_database(cli, copy):
    cli("judge", "export", copy, "--output", copy, exit_code=1)
    assert copy.read_bytes() == FORMAT_1.read_bytes()
