"""Agreement with trec_eval's expected output and CLEF eHealth's official scores."""

from pathlib import Path

import pytest

from rerank.evaluation import Labels, Scale, evaluate
from rerank.formats import read_judgments, read_run

JUDGMENTS = Path(__file__).parents[2] / "eval" / "judgments"
# What trec_eval prints and ir_measures does not offer.
NOT_OFFERED = (
    *("runid", "relstring", "gm_", "Rprec_mult", "utility", "11pt_avg", "binG", "G"),
    *("ndcg_rel", "Rndcg", "relative_P", "num_nonrel_judged_ret"),
)


def offered(text):
    return {line for line in text.splitlines() if not line.startswith(NOT_OFFERED)}


@pytest.mark.parametrize(
    ("expected", "qrels", "run", "options"),
    [
        ("out.test", "qrels.test", "results.test", ["-m", "official"]),
        ("out.test.a", "qrels.test", "results.test", ["-m", "all_trec"]),
        ("out.test.aq", "qrels.test", "results.test", ["-m", "all_trec", "-q"]),
        ("out.test.aql", "qrels.rel_level", "results.test", ["-m", "all_trec", "-q", "--rel-threshold", 2]),
        ("out.test.aqc", "qrels.test", "results.trunc", ["-m", "all_trec", "-q"]),
    ],
)
def test_lines_equal_trec_evals(cli, data, expected, qrels, run, options):
    folder = data / "formats" / "trec_eval-9.0.8"
    ours = offered(cli("eval", folder / run, "--qrels", folder / qrels, "--format", "trec", *options).stdout)
    if run == "results.trunc":  # this version counts a query with no hits in the means, and does not list it
        ours = {line for line in ours if "\t302\t" not in line}
    assert len(ours) >= 28
    assert ours == offered((folder / expected).read_text(encoding="utf-8"))


def test_rank_biased_measures_equal_clef_ehealth_2015(data):
    folder = data / "formats" / "clef-ehealth-2015"
    # The organisers' tool takes a document's first label under any topic, and the run in file order.
    labels = {}
    for judgment in read_judgments(folder / "qread.eng.clef2015.qtest.graded.txt"):
        labels.setdefault(judgment.doc, judgment.value)
    run = {}
    lines = (folder / "runs" / "ECNU_EN_Run.3.dat").read_text(encoding="utf-8").splitlines()
    for place, line in enumerate(lines):
        run.setdefault(line.split()[0], {}).setdefault(line.split()[2], -place)
    keys = {"RBP(0.8)": "RBP(p=0.8)", "uRBP(0.8)": "easy:uRBP", "uRBPgr(0.8)": "easy:uRBPgr"}
    evaluation = evaluate(
        {"ECNU": run},
        folder / "qrels.eng.clef2015.qtest.bin.txt",
        {"easy": Labels(by_document=labels, scale=Scale(0, 3))},
        measures=keys.values(),
        label_threshold=2,
    )
    official = (folder / "evals" / "ECNU_EN_Run.3.dat.urbp").read_text(encoding="utf-8").splitlines()
    assert len(official) == 198 + 3
    for name, query, *_, value in map(str.split, official):
        ours = evaluation.per_query["ECNU"][keys[name]].get(query, evaluation.means["ECNU"][keys[name]])
        assert ours == pytest.approx(float(value), abs=5.1e-5), (name, query)


def test_backward_labels_of_clef_ehealth_2016(data):
    folder = data / "formats" / "clef-ehealth-2016"
    labels = folder / "task2.qunder"
    easiest_first = {}
    for query, doc, value, *_ in read_judgments(labels):
        easiest_first.setdefault(query, {})[doc] = -value
    means = evaluate(
        {"run": easiest_first},
        folder / "task2.qrels",
        {"easy": labels},
        measures=["easy-order:nDCG@10", "easy-order:AP", "easy:MM"],
        label_scale=Scale(100, 0),
        label_threshold=40,
    ).means["run"]
    assert means["easy-order:nDCG@10"] == means["easy-order:AP"] == pytest.approx(1)
    assert 0 < means["easy:MM"] < 1


def test_bm25_on_trec_dl_2019(data):
    folder = data / "collections" / "trec-dl-2019"
    means = evaluate(
        {"bm25": read_run(folder / "run.bm25-full-msmarco.top100.txt")},
        folder / "qrels.txt",
        JUDGMENTS / "trec-dl-2019.concreteness.qrels",
        rel_threshold=2,
    ).means["bm25"]
    assert [round(means[key], 4) for key in ("nDCG@10", "AP", "concreteness:nDCG@10")] == [
        0.5058,
        0.2476,
        0.2831,
    ]
