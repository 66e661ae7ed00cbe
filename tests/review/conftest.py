import pytest

from statmill.review.queue import Queue
from tests.review.doubts import copy_doubts


@pytest.fixture
def doubts(tmp_path_factory, archive):
    return copy_doubts(tmp_path_factory, archive)


@pytest.fixture
def queue(doubts):
    with doubts.site() as site:
        yield Queue(site)
