import os
import signal
import sys
import time

import pytest

from statmill.model.errors import Cause, Outage
from statmill.resources.pool import Pool


def misbehave(how):
    if how == "hang":
        time.sleep(600)
    if how == "die":
        os._exit(11)
    if how == "grow":
        return len(bytearray(4 << 30))
    return 1 / how


def test_each_task_fails_alone_and_results_keep_their_order():
    with Pool(1) as pool:
        outcomes = pool.map(
            misbehave, [1, "hang", "die", 0, 4], lambda how: 0.5 if how == "hang" else None
        )
        results = [getattr(result, "cause", result) for _, result in outcomes]
    assert results == [1, Cause.TIMEOUT, Cause.CRASHED, Cause.CRASHED, 0.25]


def own_id(_):
    return os.getpid()


def test_a_process_that_dies_while_it_is_idle_costs_no_task():
    with Pool(1) as pool:
        for pause in (0, 0.5):
            os.kill(pool.call(own_id, None), signal.SIGKILL)
            time.sleep(pause)
            assert list(pool.map(misbehave, [1, 2, 4])) == [(1, 1), (2, 0.5), (4, 0.25)]


def test_processes_that_cannot_start_are_an_outage_and_no_fault_of_a_document(monkeypatch):
    monkeypatch.setattr("statmill.resources.pool.prepare_worker", die)
    with Pool(1) as pool, pytest.raises(Outage, match="end as soon as they start"):
        pool.call(misbehave, 1)


def die(*_):
    os._exit(11)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_a_task_cannot_pass_the_memory_limit():
    with Pool(1, memory_mb=2048) as pool:
        ((_, result),) = pool.map(misbehave, ["grow"])
    assert result.cause is Cause.OUT_OF_MEMORY
