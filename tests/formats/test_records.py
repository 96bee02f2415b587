import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rerank.errors import RerankError
from rerank.formats import export, read_records, record_id, record_number, record_text, write_records

FORMS = {
    "r.jsonl": '{"ID": "007", "Text": "a, b", "Stars": 3.125}\n',
    "r.csv": 'ID, Text, Stars\n007, "a, b", 3.125\n',
    "r.tsv": "ID\tText\tStars\n007\ta, b\t3.125\n",
    "excel.csv": "Ratings;;\nID;Text;Stars\n007;a, b;3,125\n",
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_however_saved(saved, name):
    path = saved(name, FORMS[name])
    [(line, record)] = read_records(path)
    assert list(record) == ["id", "text", "stars"]
    assert record_id(record, "id", path, line) == "007"
    assert record_text(record, ["snippet", "text"], path, line) == "a, b"
    assert record_number(record, "stars", path, line) == 3.125


def test_line_numbers_count_title_rows_and_long_cells(file, caplog):
    path = file("r.csv", 'Made in March\nfoo,bar\n1,"two\nlines"\n\n2,x\nfoo,bar\n3,y\n')
    assert [(line, record["foo"]) for line, record in read_records(path)] == [(3, "1"), (6, "2"), (8, "3")]
    assert "line 1: skipped 'Made in March'" in caplog.text


@pytest.mark.parametrize(
    ("cell", "number"), [("3,5", 3.5), (" −2 ", -2), ("1e2", 100), ("", None), ("NA", None)]
)
def test_numbers(cell, number):
    assert record_number({"n": cell}, "n", "f", 3) == number


@pytest.mark.parametrize("cell", ["1,234", "1_0", "inf", "1e999", "#DIV/0!", "3 stars", [1]])
def test_what_is_not_plainly_a_number_is_refused(cell):
    with pytest.raises(RerankError, match=r"^f, line 3: "):
        record_number({"n": cell}, "n", "f", 3)


ROWS = [
    {"id": "a", "score": float("nan")},
    {"id": "b\udcff", "score": None},
    {"id": "c", "score": np.float32(3.1)},
]


def test_json_lines_on_standard_output(capsys):
    write_records(None, iter(ROWS))
    assert (
        capsys.readouterr().out
        == '{"id":"a","score":null}\n{"id":"b\ufffd","score":null}\n{"id":"c","score":3.1}\n'
    )


@pytest.mark.parametrize("name", ["r.jsonl.gz", "r.csv", "r.CSV.gz", "r.tsv", "r.parquet"])
def test_nulls_and_numbers_read_back(tmp_path, monkeypatch, name):
    if name.endswith("parquet"):
        pytest.importorskip("pyarrow")
        monkeypatch.setattr(export, "PARQUET_ROWS", 2)  # so the first group has only nulls
    write_records(tmp_path / name, iter(ROWS))
    assert [record_number(r, "score", name, line) for line, r in read_records(tmp_path / name)] == [
        None,
        None,
        3.1,
    ]
    write_records(tmp_path / name, [])
    assert list(read_records(tmp_path / name)) == []


def test_formulas_stay_text_in_a_spreadsheet(tmp_path):
    words = ["=1+1", "+1", "-ish", "@x", "'=1", "'tis"]
    write_records(tmp_path / "r.csv", [{"word": word, "move": -1} for word in words])
    rows = list(csv.reader((tmp_path / "r.csv").read_text(encoding="utf-8").splitlines()))[1:]
    assert rows == [[word, "-1"] for word in ["'=1+1", "'+1", "'-ish", "'@x", "''=1", "'tis"]]
    assert [record["word"] for _, record in read_records(tmp_path / "r.csv")] == words


@given(
    st.lists(st.text("a'\"=-,; \t\né|", max_size=6), min_size=1, max_size=5),
    st.sampled_from(["r.csv", "r.jsonl"]),
)
def test_written_texts_read_back_the_same(tmp_path_factory, texts, name):
    path = tmp_path_factory.getbasetemp() / name
    records = [{"id": str(place), "text": text} for place, text in enumerate(texts)]
    write_records(path, records)
    assert [record for _, record in read_records(path)] == records


def test_a_workbook_name_is_refused(tmp_path):
    with pytest.raises(RerankError, match=r"end the name with \.csv"):
        write_records(tmp_path / "r.xlsx", ROWS)
