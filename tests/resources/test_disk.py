import errno

from statmill.resources.disk import as_outage


def test_a_full_disk_is_found_behind_the_error_that_it_caused():
    error = RuntimeError("step failed")
    error.__cause__ = OSError(errno.ENOSPC, "No space left on device")
    assert "A disk cannot be used: No space left on device." in str(as_outage(error))


def test_errors_that_lead_back_to_each_other_are_no_outage():
    error, wrapper = ValueError("a fault in the code"), RuntimeError("step failed")
    error.__context__, wrapper.__cause__ = wrapper, error
    assert as_outage(error) is None
