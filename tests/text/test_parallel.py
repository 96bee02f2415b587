import os
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from itertools import count, islice
from operator import call

import pytest

from rerank import RerankError
from rerank.text.batches import checked_texts
from rerank.text.parallel import SHORT_JOB, in_processes, keeping

in_two = partial(in_processes, processes=2)


@pytest.mark.parametrize(("size", "processes"), [(SHORT_JOB, 1), (60, 2)])
def test_only_a_long_job_is_shared(size, processes):
    workers = set(in_two(call, [os.getpid] * size))
    assert os.getpid() in workers and len(workers) == processes


def test_reads_only_a_little_ahead():
    source = count()
    results = in_two(abs, source)
    assert list(islice(results, 100)) == list(range(100))
    results.close()
    assert next(source) < 120


@pytest.mark.parametrize(
    ("failure", "error"),
    [(partial(checked_texts, [1]), RerankError), (partial(os._exit, 9), BrokenProcessPool)],
)
def test_a_helpers_failure_stops_the_job(failure, error):
    with pytest.raises(error):
        list(in_two(call, [failure, *[os.getpid] * 30]))  # The first item goes to a helper.


def test_what_is_kept_comes_back_beside_its_own_result():
    pairs = [(lambda: "cannot be pickled", -number) for number in range(30)]
    assert list(keeping(in_two, abs, pairs)) == [(kept, -item) for kept, item in pairs]
