import pytest

from tests.stand_ins import BedrockServer, OpenAiServer


@pytest.fixture(params=[OpenAiServer, BedrockServer])
def server(request):
    """Each vendor's API in turn."""
    with request.param({"count": 3}) as running:
        yield running


@pytest.fixture
def one_server():
    """For what does not depend on the vendor."""
    with OpenAiServer({"count": 3}) as running:
        yield running
