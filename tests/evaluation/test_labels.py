import math

import pytest
from scipy.stats import kendalltau

from rerank.errors import RerankError
from rerank.evaluation import Scale, read_labels


@pytest.fixture
def file(tmp_path):
    def write(text, name="labels.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_judges_merge_by_median_with_their_agreement(file):
    judges = {"x": (1, 2, 3, 5), "y": (1, 3, 2, 5), "z": (4, 2, 3, 5)}
    rows = [f"q,d{i},{judge},{label}\n" for judge, labels in judges.items() for i, label in enumerate(labels)]
    labels = read_labels(file("query,doc,judge,label\n" + "".join(rows) + "q,lone,x,2.5\n", "labels.csv"))
    assert labels.of("q") == {"d0": 1, "d1": 2, "d2": 3, "d3": 5, "lone": 2.5}
    taus = [kendalltau(judges[a], judges[b]).statistic for a, b in ("xy", "xz", "yz")]
    assert (labels.agreement.judges, labels.agreement.items) == (3, 4)
    assert labels.agreement.tau == pytest.approx(sum(taus) / 3)
    assert labels.agreement.exact == pytest.approx(6 / 12)
    assert labels.agreement.within_one == pytest.approx(10 / 12)


def test_each_file_is_a_judge(file):
    labels = read_labels([file("a 2\nb 2\n", "one.txt"), file("a 3\nb 5\n", "two.txt")])
    assert labels.of("any query") == {"a": 2.5, "b": 3.5}
    assert math.isnan(labels.agreement.tau)
    assert "tau undefined" in str(labels.agreement)


def test_one_judge_has_no_agreement(file):
    assert read_labels(file("q 0 a 2\nq 0 a 2\n")).agreement is None


@pytest.mark.parametrize(
    ("text", "message"),
    [("q 0 a 2\nq 0 a 3\n", "line 2"), ("q 0 a 2\nq 0 b 0\n", "line 2: the label 0 .*--label-scale")],
)
def test_a_bad_label_names_its_line(file, text, message):
    with pytest.raises(RerankError, match=message):
        read_labels(file(text))


def test_labels_with_and_without_queries_do_not_mix(file):
    with pytest.raises(RerankError, match="only some labels name a query"):
        read_labels([file("a 2\n", "one.txt"), file("q 0 a 3\n", "two.txt")])


@pytest.mark.parametrize("ends", [(3, 3), (0, math.inf), (math.nan, 1)])
def test_a_scale_needs_two_ends(ends):
    with pytest.raises(RerankError, match="two different ends"):
        Scale(*ends)
