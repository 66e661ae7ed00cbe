"""Putting off SIGTERM and Ctrl-C until the work in hand is done."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

NOTICE = (
    b"\nStopping once the pages in hand are read. The next run goes on from there.\n"
    b"Press Ctrl-C again to stop at once.\n"
)


class Drain:
    def __init__(self) -> None:
        self._deadline: float | None = None

    @property
    def is_asked(self) -> bool:
        return self._deadline is not None

    @property
    def is_over(self) -> bool:
        return self._deadline is not None and time.monotonic() >= self._deadline

    @contextmanager
    def listening(self, seconds: float) -> Iterator[None]:
        """A signal ends the block by KeyboardInterrupt: the first at its end, a second at once."""

        def ask(*_: object) -> None:
            if self.is_asked:
                raise KeyboardInterrupt
            self._deadline = time.monotonic() + seconds
            with suppress(OSError):
                os.write(2, NOTICE)

        # Only the main thread receives signals.
        is_main = threading.current_thread() is threading.main_thread()
        signals = (signal.SIGINT, signal.SIGTERM) if is_main else ()
        before = {number: signal.signal(number, ask) for number in signals}
        try:
            yield
            if self.is_asked:
                raise KeyboardInterrupt
        finally:
            self._deadline = None
            for number, handler in before.items():
                signal.signal(number, handler)
