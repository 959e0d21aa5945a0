import multiprocessing
import os
import signal
from itertools import count, islice

import pytest

from annotator.workflows.parallel import in_order


def test_one_worker_is_this_process():
    assert list(in_order(lambda _: os.getpid(), "ab", 1, repr)) == [os.getpid()] * 2


def test_results_keep_their_order_and_no_worker_outlives_a_batch_that_is_dropped():
    numbers, others = count(), set(multiprocessing.active_children())
    results = in_order(hex, numbers, 2, repr)
    assert list(islice(results, 200)) == list(map(hex, range(200)))
    results.close()
    assert next(numbers) < 300
    assert set(multiprocessing.active_children()) == others


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_an_item_that_kills_its_worker_costs_no_other():
    items = [signal.SIGINT, signal.SIGKILL, signal.SIGINT, signal.SIGINT]
    assert list(in_order(signal.raise_signal, items, 2, lambda _: "lost")) == [None, "lost", None, None]
