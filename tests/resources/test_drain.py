import multiprocessing
import os
import signal
import time

import pytest

from statmill.resources.pool import Pool


def signal_the_run(task):
    """The first task signals while it works, as often as it is told to."""
    number, times, seconds = task
    time.sleep(0.5)
    for _ in range(times):
        os.kill(multiprocessing.parent_process().pid, number)
        time.sleep(0.1)
    time.sleep(seconds)
    return "finished"


def results_before_the_stop(first, patience):
    results = []
    with Pool(1) as pool, pytest.raises(KeyboardInterrupt), pool.drain.listening(patience):
        results += (result for _, result in pool.map(signal_the_run, [first, *[(0, 0, 0)] * 9]))
    return results


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_the_task_in_hand_is_finished_and_no_other_begins(number):
    before = signal.getsignal(number)
    assert results_before_the_stop((number, 1, 2), patience=600) == ["finished"]
    assert signal.getsignal(number) is before


def test_a_second_signal_stops_at_once():
    assert results_before_the_stop((signal.SIGINT, 2, 600), patience=600) == []


def test_a_task_that_outlasts_the_drain_is_given_up():
    assert results_before_the_stop((signal.SIGTERM, 1, 600), patience=0.2) == []
