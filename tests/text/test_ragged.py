from itertools import groupby

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from rerank.text import ragged

PAIRS = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)))


def columns(pairs):
    return np.array(pairs, np.int64).reshape(-1, 2).T


@given(PAIRS)
def test_ranges_lists_each_number_with_its_range(pairs):
    starts, sizes = columns(pairs)
    expected = [(which, start + step) for which, (start, size) in enumerate(pairs) for step in range(size)]
    assert list(zip(*ragged.ranges(starts, starts + sizes), strict=True)) == expected


@given(PAIRS)
def test_ranks_start_again_at_each_change(pairs):
    expected = [place for _, run in groupby(pairs) for place, _ in enumerate(run)]
    assert ragged.ranks(*columns(pairs)).tolist() == expected


@given(PAIRS)
def test_distinct_pairs_are_the_sorted_set(pairs):
    assert list(zip(*ragged.distinct_pairs(*columns(pairs)), strict=True)) == sorted(set(pairs))
