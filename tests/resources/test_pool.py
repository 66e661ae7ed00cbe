import os
import sys
import time

import pytest

from statmill.model.errors import Cause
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


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_a_task_cannot_pass_the_memory_limit():
    with Pool(1, memory_mb=2048) as pool:
        ((_, result),) = pool.map(misbehave, ["grow"])
    assert result.cause is Cause.OUT_OF_MEMORY
