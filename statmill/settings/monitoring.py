"""Metrics, logs and error tracking."""

import socket
from typing import Annotated

from pydantic import Field, SecretStr

from statmill.settings.sections import Section


class Monitoring(Section):
    worker: str = ""
    """The name under which this machine's work is counted."""
    log_to_stderr: bool = False
    """For containers, whose folder nobody reads."""
    sentry_dsn: SecretStr = SecretStr("")
    drain_seconds: Annotated[float, Field(ge=0)] = 25
    """How long the pages in hand may take after a signal. Kubernetes allows 30 by default."""

    @property
    def worker_name(self) -> str:
        return self.worker or socket.gethostname()
