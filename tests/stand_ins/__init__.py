"""Servers on loopback that stand in for paid services, built from the vendors' specifications.

The real SDKs talk to them. Each is a context manager:

    with OpenAiServer(answer="A chart of the catch by year.") as server:
        server.fail(THROTTLE, CUT_OFF)          # the next two requests
        server.fail(OUTAGE, always=True)        # every one, until server.fail()
        archive.configure(server.toml("local", input_price=1))
        provider = server.gateway(tmp_path).provider("model")

`answer` may be a function of the `Asked`. `server.asked` lists the questions that came, and
`server.requests` counts all requests, failed ones too.
"""

from tests.stand_ins.azure import AzureServer
from tests.stand_ins.bedrock import BedrockServer
from tests.stand_ins.openai import OpenAiServer
from tests.stand_ins.server import (
    CUT_OFF,
    DENY,
    EMPTY,
    GARBAGE,
    HANG_UP,
    MALFORMED,
    OUTAGE,
    REDIRECT,
    REFUSE,
    THROTTLE,
    Asked,
)

__all__ = [
    "CUT_OFF",
    "DENY",
    "EMPTY",
    "GARBAGE",
    "HANG_UP",
    "MALFORMED",
    "OUTAGE",
    "REDIRECT",
    "REFUSE",
    "THROTTLE",
    "Asked",
    "AzureServer",
    "BedrockServer",
    "OpenAiServer",
]
