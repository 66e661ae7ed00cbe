"""A pool of killable processes, so that one bad document cannot take a run with it."""

import gc
import multiprocessing
import os
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Self, TypeVar

from pebble import ProcessExpired, ProcessPool

from statmill.model.errors import Cause, DocumentError, Outage
from statmill.resources.disk import as_outage
from statmill.resources.drain import Drain

Task = TypeVar("Task")
Result = TypeVar("Result")

START_METHOD = "spawn"
"""A worker then has the parsers that are installed now, and none of the run's threads."""
DEFAULT_MEMORY_MB = 4096
TASKS_AHEAD = 4
"""Per worker: enough to keep it busy, few enough that finished results do not pile up."""
LOOK_UP_SECONDS = 0.2
"""How often a wait for a result looks whether a drain has begun."""


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, 4)


class Pool:
    """Runs module-level functions in other processes, which start at the first task."""

    def __init__(self, workers: int | None = None, memory_mb: int = DEFAULT_MEMORY_MB) -> None:
        self.workers = workers or default_workers()
        self.drain = Drain()
        self._processes = ProcessPool(
            self.workers,
            initializer=_prepare_worker,
            initargs=(memory_mb, dict(os.environ)),
            context=multiprocessing.get_context(START_METHOD),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.drain.end()
        self._processes.stop()
        self._processes.join()

    def map(
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        seconds: Callable[[Task], float | None] = lambda _: None,
        meanwhile: Callable[[], object] = lambda: None,
        ahead: int = TASKS_AHEAD,
    ) -> Iterator[tuple[Task, Result | DocumentError]]:
        """Each task, in order, with its result or with the reason why it has none.

        `meanwhile` is called once the last task is under way. During a drain no task starts, and
        the results of those under way are followed by KeyboardInterrupt.
        """
        running: deque[tuple[Task, Future[Result]]] = deque()
        for task in tasks:
            if self.drain.is_asked:
                break
            future = self._processes.schedule(_guarded, (function, task), timeout=seconds(task))
            running.append((task, future))
            if len(running) >= self.workers * ahead:
                yield self._oldest(running)
        meanwhile()
        while running:
            yield self._oldest(running)
        if self.drain.is_asked:
            raise KeyboardInterrupt

    def call(
        self, function: Callable[[Task], Result], task: Task, seconds: float | None = None
    ) -> Result:
        ((_, result),) = self.map(function, [task], lambda _: seconds)
        if isinstance(result, DocumentError):
            raise result
        return result

    def _oldest(
        self, running: deque[tuple[Task, Future[Result]]]
    ) -> tuple[Task, Result | DocumentError]:
        while True:
            while self.drain.is_asked and running and _has_not_begun(running[-1][1]):
                running.pop()[1].cancel()
            if not running or self.drain.is_over:
                raise KeyboardInterrupt
            if wait([running[0][1]], LOOK_UP_SECONDS).done:
                break
        task, result = _outcome(*running.popleft())
        if self.drain.is_asked and isinstance(result, DocumentError):
            # The signal may have reached the worker too, which is no fault of the document.
            raise KeyboardInterrupt
        return task, result


def _has_not_begun(future: Future[Result]) -> bool:
    return not (future.running() or future.done())


def _outcome(task: Task, future: Future[Result]) -> tuple[Task, Result | DocumentError]:
    try:
        return task, future.result()
    except DocumentError as error:
        return task, error
    except TimeoutError:
        problem = "took too long to read. Raise limits.seconds_per_page and run again."
        return task, DocumentError(Cause.TIMEOUT, problem)
    except ProcessExpired as error:
        problem = f"ended the process that was reading it (exit status {error.exitcode})."
        return task, DocumentError(Cause.CRASHED, problem)


def _guarded(function: Callable[[Task], Result], task: Task) -> Result:
    try:
        return function(task)
    except (DocumentError, Outage):
        raise
    except MemoryError:
        problem = "needs more memory than a worker may use. Raise limits.memory_mb and run again."
        raise DocumentError(Cause.OUT_OF_MEMORY, problem) from None
    except Exception as error:
        if outage := as_outage(error):
            raise outage from None
        frame = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(frame.filename).name}:{frame.lineno}"
        problem = f"could not be processed: {type(error).__name__}: {error} ({place})."
        raise DocumentError(Cause.CRASHED, problem) from None


def _prepare_worker(memory_mb: int, environment: dict[str, str]) -> None:
    # A worker that is forked from a server would have the server's.
    os.environ.clear()
    os.environ.update(environment)
    # Libraries print parts of the document when it is odd, and those may be restricted.
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)
    parent = multiprocessing.parent_process()
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    # The pool is the parallelism; a thread for each core in each worker only costs memory.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # Stages make millions of small objects and next to no cycles.
    gc.set_threshold(100_000)
    if sys.platform == "linux":
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if ceiling == resource.RLIM_INFINITY or memory_mb << 20 < ceiling:
            resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20, ceiling))


def _end_with(parent: BaseProcess) -> None:
    """A run that is killed outright cannot stop its workers."""
    parent.join()
    os._exit(1)
