import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from rerank.evaluation.comparison import compare, holm, randomisation_test, t_test

GAPS = st.lists(st.integers(-10, 10), min_size=2, max_size=10).map(lambda gaps: np.array(gaps) / 8)


@given(GAPS)
def test_the_t_test_and_interval_equal_scipys(gaps):
    assume(np.ptp(gaps))
    mean, margin, p = t_test(gaps)
    theirs = stats.ttest_1samp(gaps, 0)
    assert p == pytest.approx(theirs.pvalue)
    assert (mean - margin, mean + margin) == pytest.approx(tuple(theirs.confidence_interval()))


@given(GAPS)
def test_the_randomisation_test_is_exact_on_few_queries(gaps):
    theirs = stats.permutation_test((gaps,), np.sum, permutation_type="samples", n_resamples=np.inf)
    assert randomisation_test(gaps) == pytest.approx(theirs.pvalue)


def test_the_sampled_randomisation_test_is_close_and_repeatable():
    gaps = np.array([0.1] * 32 + [-0.1] * 19)  # equal sizes make it the sign test
    assert randomisation_test(gaps) == pytest.approx(stats.binomtest(32, 51).pvalue, abs=0.008)
    assert randomisation_test(gaps) == randomisation_test(gaps)
    assert 0 < randomisation_test(np.ones(100)) < 1e-4


def test_holm():
    corrected = holm([0.04, 0.01, math.nan, 0.03, 0.6])
    assert corrected == pytest.approx([0.09, 0.04, math.nan, 0.09, 0.6], nan_ok=True)
    assert holm([0.7, 0.8]) == [1, 1]


def test_runs_are_compared_on_shared_queries_and_corrected_together():
    values = {
        "base": {"a": 0.1, "b": 0.2, "c": 0.3, "d": 0.9},
        "up": {"c": 0.5, "b": 0.5, "a": 0.3, "e": 0},
        "same": {"a": 0.1, "b": 0.2, "c": 0.1 + 0.2, "d": 0.9},
    }
    up, same = compare("AP", values, "base")
    assert (up.queries, up.wins, up.ties, up.losses) == (3, 3, 0, 0)
    assert up.low < up.difference == pytest.approx(0.7 / 3)
    assert (up.p_t_holm, up.p_randomisation_holm) == (2 * up.p_t, 0.5)
    assert (same.ties, same.p_t, same.p_randomisation) == (4, 1, 1)
    assert compare("residual", values, "base", direction=-1)[0].losses == 3


@pytest.mark.parametrize("other", [{}, {"a": 1}])
def test_fewer_than_two_queries_give_no_test(other):
    [comparison] = compare("AP", {"base": {"a": 0}, "other": other}, "base")
    assert all(map(math.isnan, (comparison.low, comparison.p_t_holm, comparison.p_randomisation_holm)))
