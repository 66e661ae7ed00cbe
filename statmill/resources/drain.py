"""Putting off SIGTERM and Ctrl-C until the work in hand is done."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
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

    def end(self) -> None:
        """Whoever waits for a result, in any thread, waits no more."""
        self._deadline = time.monotonic()

    @contextmanager
    def listening(self, seconds: float) -> Iterator[None]:
        """A signal ends the block by KeyboardInterrupt: the first at its end, a second at once."""

        def ask(*_: object) -> None:
            if self.is_asked:
                raise KeyboardInterrupt
            self._deadline = time.monotonic() + seconds
            with suppress(OSError):
                os.write(2, NOTICE)

        try:
            with handling([signal.SIGINT, signal.SIGTERM], ask):
                yield
            if self.is_asked:
                raise KeyboardInterrupt
        finally:
            self._deadline = None


@contextmanager
def handling(numbers: Sequence[int], handler: Callable[..., object]) -> Iterator[None]:
    """Only the main thread receives signals, so in another it changes nothing."""
    is_main = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, handler) for number in numbers if is_main}
    try:
        yield
    finally:
        for number, former in before.items():
            signal.signal(number, former)
