from contextlib import closing
from threading import Thread

import pytest

from statmill.model.errors import Outage
from statmill.resources.ledger import Ledger
from statmill.resources.ledger.rows import Dismissal
from statmill.resources.queue import RUN_TASK, JobQueue


@pytest.fixture
def machines(postgres, tmp_path):
    """One ledger, as two machines with folders of their own open it."""
    url = postgres.new_database()
    with (
        closing(Ledger(url, tmp_path / "first")) as first,
        closing(Ledger(url.replace("postgresql:", "postgres:"), tmp_path / "second", 0)) as second,
    ):
        yield first, second


def test_a_lock_holds_between_machines(machines):
    first, second = machines
    with first.locks.hold("release"):
        assert [second.locks.is_held(name) for name in ("release", "run")] == [True, False]
    assert not second.locks.is_held("release")


def test_a_restart_is_waited_for_and_fences_off_whoever_lost_a_lock(machines, postgres):
    patient, impatient = machines
    with impatient.locks.hold("release"), patient.locks.hold("run"):
        postgres.stop()
        restart = Thread(target=postgres.start)
        try:
            with pytest.raises(Outage, match="The ledger cannot be used"):
                impatient.rows(Dismissal)
        finally:
            restart.start()
        patient.save(Dismissal(subject="kept", author="me"))
        restart.join()
        with pytest.raises(Outage):
            impatient.save(Dismissal(subject="too late", author="me"))
    assert [row.subject for row in impatient.rows(Dismissal)] == ["kept"]


def test_text_with_a_nul_is_stored(machines):
    machines[0].save(Dismissal(subject="a", author="me", reason="1\0002"))
    assert machines[1].last(Dismissal).reason == "1\ufffd2"


def test_the_queue_tells_its_depth_and_gives_back_a_job_that_nobody_began(machines):
    queue = JobQueue(machines[0].engine)
    assert queue.depths() == []
    queue.install()
    queue.install()
    queue.put("cpu", RUN_TASK, {"a": {}, "b": {}})
    queue.put("gpu", RUN_TASK, {"c": {}})
    assert queue.take_back("a")
    assert [(d.queue, d.waiting, d.running) for d in queue.depths()] == [
        ("cpu", 1, 0),
        ("gpu", 1, 0),
    ]
    assert all(depth.oldest_seconds > 0 for depth in queue.depths())
