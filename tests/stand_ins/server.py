"""What the stand-ins share: the socket, the script of failures, and their settings."""

import json
import os
import re
import threading
import tomllib
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from unittest import mock

from statmill.settings.providers import Remote

THROTTLE, OUTAGE, DENY, REFUSE, REDIRECT = 429, 503, 403, 400, 307
HANG_UP = "the connection closes in the middle of the body"
GARBAGE = "a web page comes in place of the API's reply"
CUT_OFF = "the model runs out of tokens"
MALFORMED = "the model writes prose"
EMPTY = "the model writes nothing"

KEY = "dummy"
ENVIRONMENT = {
    "STAND_IN_KEY": KEY,
    "AWS_ACCESS_KEY_ID": KEY,
    "AWS_SECRET_ACCESS_KEY": KEY,
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "NO_PROXY": "127.0.0.1",
    "no_proxy": "127.0.0.1",
}
DIMENSIONS = 64


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes


@dataclass
class Response:
    status: int
    body: object = b""
    headers: dict = field(default_factory=dict)


@dataclass
class Asked:
    model: str
    system: str
    user: str
    pictures: list
    body: dict

    @property
    def document(self):
        return json.loads(self.user)["document"]


class StandIn:
    settings = ()

    def __init__(self):
        self.requests = 0
        self.most_at_once = 0
        self.retry_after = "0"
        self._at_once = 0
        self._lock = threading.Lock()
        self.fail()

    def fail(self, *failures, always=False):
        """None lets a request through."""
        self._failures, self._always = list(failures), always

    def __enter__(self):
        self._environment = mock.patch.dict(os.environ, ENVIRONMENT)
        self._environment.start()
        os.environ.pop("AWS_PROFILE", None)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._environment.stop()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def section(self, name="model", **settings):
        """The provider's own part of `statmill.toml`."""
        return _section(f"remote.providers.{name}", dict(self.settings) | settings)

    def toml(self, name="model", remote=(), **settings):
        """Its section, under a `[remote]` that is switched on and hardly waits."""
        remote = {"enabled": True, "backoff_seconds": 0.001} | dict(remote)
        return _section("remote", remote) + self.section(name, **settings)

    def gateway(self, folder, cache=None, name="model", remote=(), **settings):
        remote = tomllib.loads(self.toml(name, remote, **settings))["remote"]
        return Remote(**remote).gateway(folder, cache)

    def handle(self, request):
        with self._lock:
            self.requests += 1
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            failure = self._failures[0] if self._failures else None
            self._failures = self._failures if self._always else self._failures[1:]
        try:
            return failure, self._respond(request, failure)
        finally:
            with self._lock:
                self._at_once -= 1

    def _respond(self, request, failure):
        if failure == REDIRECT:
            return Response(REDIRECT, b"", {"Location": f"{self.url}/elsewhere"})
        if isinstance(failure, int):
            response = self.error(failure)
            response.headers["Retry-After"] = self.retry_after
            return response
        if failure == GARBAGE:
            return Response(200, b"<html>Sign in</html>", {"Content-Type": "text/html"})
        return self.respond(request, failure)


class ModelServer(StandIn):
    """It counts 1,000 tokens for each question, and 100 for each answer."""

    input_tokens, output_tokens = 1000, 100

    def __init__(self, answer=None):
        super().__init__()
        self.answer = answer
        self.asked = []
        self.embedded = []

    def write(self, asked, failure):
        self.asked.append(asked)
        if failure in (EMPTY, MALFORMED):
            return "" if failure == EMPTY else "Certainly! Here is what I see."
        answer = self.answer(asked) if callable(self.answer) else self.answer
        text = answer if isinstance(answer, str) else json.dumps(answer)
        return text[: len(text) // 2] if failure == CUT_OFF else text

    def vector(self, text):
        """Counts of its words, not normalized. Texts that share words lie close together."""
        self.embedded.append(text)
        vector = [0.0] * DIMENSIONS
        for word in re.findall(r"\w+", text.lower()) or [text]:
            vector[zlib.crc32(word.encode()) % DIMENSIONS] += 1
        return vector


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, body)
        failure, response = self.server.stand_in.handle(request)
        content = response.body
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(response.status)
        headers = {"Content-Type": "application/json", "Content-Length": len(content)}
        for name, value in (headers | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if failure == HANG_UP else content)

    do_GET = do_POST = do_DELETE = answer

    def log_message(self, *_):
        pass


def _section(name, values):
    return f"[{name}]\n" + "".join(f"{key} = {json.dumps(v)}\n" for key, v in values.items())
