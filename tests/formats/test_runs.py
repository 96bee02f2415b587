import gzip

import ir_measures
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rerank.errors import RerankError
from rerank.formats import read_run, write_run


def ordered(run):
    return [(query, list(hits.items())) for query, hits in run.items()]


def test_order_is_by_score_then_by_file(saved):
    text = "# made with k1 0.9 only\nq2 Q0 b 1 1 t\nq1 Q0 007 1 2,5 t\n"
    text += "q2\tQ0\tc\t2\t3e0\tt\nq2 Q0 a 3 1 t more words\n"
    assert ordered(read_run(saved("run", text))) == [
        ("q2", [("c", 3), ("b", 1), ("a", 1)]),
        ("q1", [("007", 2.5)]),
    ]


def test_ms_marco(saved):
    assert ordered(read_run(saved("run.tsv", "1\t20\t2\n1\t10\t1\n"))) == [("1", [("10", -1), ("20", -2)])]


@pytest.mark.parametrize(
    "line",
    [
        "q Q0 a 2 1 t",
        "q Q0 b 2 nan t",
        "q Q0 b 2 1.",
        "q Q0 my doc 2 1 t",
        "q Q0 doc 7 2 1 t",
        "q 0 b 1",
        "q b 2",
    ],
)
def test_a_bad_line_is_named(file, line):
    with pytest.raises(RerankError, match="run, line 2: "):
        read_run(file("run", f"q Q0 a 1 2 t\n{line}\n"))


def test_scores_in_three_columns_are_not_taken_for_ranks(file):
    with pytest.raises(RerankError, match="whole rank"):
        read_run(file("run", "q\td\t0.93\n"))


@pytest.mark.parametrize("name", ["clef-ehealth-2015/runs/KISTI_EN_RUN.1.dat", "trec_eval-10/results.test"])
def test_real_runs_agree_with_ir_measures(data, name):
    path = data / "formats" / name
    hits = {(query, *hit) for query, hits in read_run(path).items() for hit in hits.items()}
    assert hits == set(map(tuple, ir_measures.read_trec_run(str(path))))


def test_anserinis_run_is_written_back_byte_for_byte(data, tmp_path):
    original = data / "collections/cacm/run.anserini-bm25.txt"
    rankings = ((query, list(hits), list(hits.values())) for query, hits in read_run(original).items())
    write_run(tmp_path / "run", rankings, tag="Anserini")
    assert (tmp_path / "run").read_bytes() == original.read_bytes()


def test_lines_on_standard_output(capsys):
    write_run(
        None, [("q1", ["a", "b"], [12.033, 0]), ("none", [], []), ("q2", ["c"], np.array([1 / 3]))], tag="t"
    )
    assert capsys.readouterr().out == "q1 Q0 a 1 12.033000 t\nq1 Q0 b 2 0.000000 t\nq2 Q0 c 1 0.33333334 t\n"


@pytest.mark.parametrize("score", [0.3127, 2.5111, 5.1234, 12.033, 40.7])
def test_anserinis_tie_steps_are_printed_as_pyserini_prints_them(capsys, score):
    scores = np.float32(score) - np.float32(1e-6) * np.arange(9, dtype=np.float32)
    write_run(None, [("q", list("abcdefghi"), scores)])
    assert [line.split()[4] for line in capsys.readouterr().out.splitlines()] == [f"{s:.6f}" for s in scores]


@given(st.floats(0.125, 64, width=32), st.sampled_from([1e-9, 1e-6, 9.9e-5]))
def test_close_scores_fall_strictly_as_written(tmp_path_factory, top, step):
    path = tmp_path_factory.getbasetemp() / "close"
    write_run(path, [("q", list(map(str, range(30))), round(top, 4) - step * np.arange(30))])
    hits = read_run(path)["q"]
    assert list(hits) == list(map(str, range(30)))
    assert (np.diff(np.float32(list(hits.values()))) < 0).all()


def test_scores_that_differ_only_past_float32_keep_their_order(tmp_path):
    write_run(tmp_path / "run", [("q", ["a", "b", "c"], [20 + 2e-9, 20 + 1e-9, 20])])
    run = ir_measures.read_trec_run(str(tmp_path / "run"))
    assert ir_measures.AP.calc_aggregate({"q": {"a": 1}}, run) == 1


words = st.text(st.characters(exclude_categories="CZ", exclude_characters="#"), min_size=1, max_size=5)
hit_lists = st.dictionaries(words, st.floats(-(2.0**100), 2.0**100, width=32), min_size=1, max_size=8)


@given(st.dictionaries(words, hit_lists, max_size=4), st.sampled_from(["run", "run.gz"]))
def test_a_written_run_reads_back_the_same(tmp_path_factory, run, name):
    path = tmp_path_factory.getbasetemp() / name
    rankings = [(query, list(hits), sorted(hits.values(), reverse=True)) for query, hits in run.items()]
    write_run(path, rankings)
    again = [(q, list(hits), np.float32(list(hits.values())).tolist()) for q, hits in read_run(path).items()]
    assert [ranking[:2] for ranking in again] == [ranking[:2] for ranking in rankings]
    for (*_, scores), (*_, read) in zip(rankings, again, strict=True):
        # Only what could be one of Anserini's tie steps may move, and by its last bits.
        is_step = np.append(False, np.diff(scores) > -2.1e-4)
        assert (abs(np.subtract(read, scores)) <= 2 * np.spacing(np.abs(scores, dtype="f")) * is_step).all()


def test_gz_names_are_gzipped(tmp_path):
    write_run(tmp_path / "run.gz", [("q", ["a"], [1])])
    assert gzip.decompress((tmp_path / "run.gz").read_bytes()) == b"q Q0 a 1 1.000000 rerank\n"


@pytest.mark.parametrize(
    ("ranking", "tag"),
    [
        (("q 2", ["a"], [1]), "t"),
        (("#2", ["a"], [1]), "t"),
        (("q2", ["a", "b\xa0c"], [2, 1]), "t"),
        (("q2", ["a", ""], [2, 1]), "t"),
        (("q2", ["a"], [float("nan")]), "t"),
        (("q2", ["a"], [1]), "my run"),
    ],
)
def test_a_refused_run_leaves_the_earlier_one(file, ranking, tag):
    path = file("run", "earlier")
    with pytest.raises(RerankError):
        write_run(path, [("q1", ["a"], [1]), ranking], tag=tag)
    assert [entry.read_bytes() for entry in path.parent.iterdir()] == [b"earlier"]
