import json
from datetime import date

import numpy as np
import pytest
from scipy import stats

from rerank.evaluation.monitor import monitor
from rerank.evaluation.monitor_logs import Logged, day_of
from rerank.evaluation.monitor_statistics import Totals, drop_between
from rerank.formats import read_collection, write_records

MENU = "Home | Recipes | Log In | Cart"


@pytest.fixture(scope="module")
def log(sample):
    """Two engines over four days. With `broken`, half of the second's last day is menus."""
    texts = [each.text.split(". ")[0] + "." for each in read_collection(sample / "corpus.jsonl")][:60]

    def records(broken=False):
        return [
            {
                "date": f"2026-03-0{day}",
                "engine": engine,
                "query": f"topic {number // 2}",
                "text": MENU if broken and (engine, day, number % 2) == ("new", 4, 0) else text,
            }
            for day in range(1, 5)
            for engine in ("old", "new")
            for number, text in enumerate(texts)
        ]

    return records


@pytest.fixture
def run(cli, tmp_path):
    def monitored(records, *options, exit_code=0, name="log.jsonl"):
        write_records(tmp_path / name, records)
        return cli("monitor", tmp_path / name, *options, exit_code=exit_code)

    return monitored


def test_a_steady_log_passes(run, log):
    assert run(log()).stdout.count("no drop") == 2


def test_a_drop_is_reported_with_its_cause(run, log, tmp_path):
    result = run(log(True), "--format", "json", "--window", 2, "--plot", tmp_path / "plot.png", exit_code=3)
    report = json.loads(result.stdout)
    assert {each["engine"]: each["dropped"] for each in report["checks"]} == {"new": True, "old": False}
    assert "new: DROP" in result.stderr and "2026-03-02 to 2026-03-03 (2 days)" in result.stderr
    assert len(report["days"]) == 8 and all(
        each["low"] < each["mean"] < each["high"] for each in report["days"]
    )
    commonest = report["faults"][0]
    assert (
        commonest["fault"] == "menu or list"
        and commonest["reference_share"] < 0.1 < 0.5 <= commonest["share"]
    )
    assert report["worst"][0]["text"] == MENU
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_an_earlier_day_or_a_tolerance_passes(run, log):
    assert "Check of 2026-03-03" in run(log(True), "--day", "2026-03-03").stdout
    assert "DROP" not in run(log(True), "--tolerance", 3).stdout


def test_format_and_order_do_not_matter(run, log):
    assert (
        run(log()[::-1], name="log.csv").stdout.split("Commonest")[0]
        == run(log()).stdout.split("Commonest")[0]
    )


def test_p_is_corrected_for_the_number_of_engines(log):
    rows = [Logged(each["text"], each["query"], each["engine"], day_of(each["date"])) for each in log(True)]
    alone = monitor(row for row in rows if row.engine == "new").checks[0].p
    assert monitor(rows).checks[0].p / alone == pytest.approx(2)


def test_logs_that_cannot_be_checked_say_so(run, log, tmp_path):
    bare = run([{"snippet": MENU}, {"snippet": ""}], "--plot", tmp_path / "plot.svg").stdout
    assert "no dates" in bare and "2 snippets have no query" in bare and "menu or list" in bare
    stopped = [each for each in log() if (each["engine"], each["date"]) != ("old", "2026-03-04")]
    assert "old was not checked" in run(stopped).stdout


def test_a_logs_text_stays_text(run, tmp_path):
    record = {"engine": "$\\bad{$\x1b[2J", "date": "2026-03-01", "text": "Cats\nnap.\x1b[2J"}
    assert "\x1b" not in run([record], "--plot", tmp_path / "plot.pdf").stdout


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        ([{"text": MENU, "date": "03/01/2026"}], [], "write it like 2026-03-31"),
        ([{"text": MENU, "date": "2026-03-01"}, {"text": MENU}], [], "some do not"),
        ([{"title": MENU}], [], "no 'snippet' field"),
        ([{"text": "12"}], [], "no snippet with English words"),
        ([{"text": MENU}], ["--day", "2026-03-01"], "no snippets of 2026-03-01"),
        ([{"text": MENU}], ["--plot", "plot.doc"], "must end in"),
    ],
)
def test_bad_input(run, records, options, message):
    assert message in run(records, *options, exit_code=1).stderr


def test_never_writes_over_the_log(run, tmp_path):
    assert "is the input" in run([{"text": MENU}], "--output", tmp_path / "log.jsonl", exit_code=1).stderr


def test_ways_to_write_a_day():
    ways = ["2026-03-01", "2026/3/1", "20260301", "2026-03-01 23:59:00", "2026-03-02T01:00+02:00"]
    assert {day_of(each) for each in [*ways, "1772366400", "1772366400000", "1772366400.5"]} == {
        date(2026, 3, 1)
    }


def test_with_even_clusters_the_statistics_are_students_on_query_means():
    random = np.random.default_rng(0)
    before, after = 3 + random.normal(0, 0.4, (30, 1)) + random.normal(0, 0.3, (2, 30, 5))
    old, new = (Totals.of(np.arange(30).repeat(5), each.ravel()) for each in (before, after))
    assert new.interval() == pytest.approx(stats.ttest_1samp(after.mean(axis=1), 0).confidence_interval())
    paired = stats.ttest_rel(after.mean(axis=1), before.mean(axis=1), alternative="less")
    assert drop_between(old, new).p == pytest.approx(paired.pvalue)


def test_false_alarms_hold_with_uneven_and_correlated_queries():
    random = np.random.default_rng(0)

    def totals(queries):
        sizes = random.integers(1, 30, queries)
        scores = random.normal(3, 0.6, queries).repeat(sizes) + random.normal(0, 0.3, sizes.sum())
        return Totals.of(random.integers(512, size=queries).repeat(sizes), scores)

    assert 0.03 < np.mean([drop_between(totals(200), totals(30)).p < 0.05 for _ in range(1500)]) < 0.065
