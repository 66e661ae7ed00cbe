"""One site of an archive, with everything that a stage may touch."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Self

import structlog
from filelock import FileLock, Timeout

from statmill.archive import Archive
from statmill.lexicon import load_lexicon
from statmill.model.options import LinkOptions, ReadingOptions
from statmill.resources.ledger import Ledger
from statmill.resources.pool import Pool
from statmill.resources.store import Store
from statmill.settings import Settings, load_settings, read_text

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

LOG_PROCESSORS: list[structlog.typing.Processor] = [
    structlog.processors.TimeStamper("iso"),
    structlog.processors.format_exc_info,
    structlog.processors.JSONRenderer(ensure_ascii=False),
]


def _silent(task: str, done: int, total: int) -> None:
    """Nobody watches a run that a sensor started."""


@dataclass
class Site:
    archive: Archive
    workers: int | None = None
    on_progress: Callable[[str, int, int], None] = _silent
    settings: Settings = field(init=False)
    ledger: Ledger = field(init=False)
    store: Store = field(init=False)
    last_error: Exception | None = None
    """What ended a run in this process, for the command that started it to explain."""

    def __post_init__(self) -> None:
        self.settings = load_settings(self.archive.settings_file, self.archive.restricted)
        self.ledger = Ledger(self.settings.database_url, self.archive.folder)
        url = self.settings.storage_url or "store"
        self.store = Store(url if "://" in url else str(self.archive.folder / url))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "pool" in vars(self):
            self.pool.close()
        self.ledger.close()

    @cached_property
    def pool(self) -> Pool:
        return Pool(self.workers or self.settings.workers, self.settings.limits.memory_mb)

    @cached_property
    def lexicon(self) -> str:
        """The archive's additions. A fault in them is one of settings, not of each document."""
        if text := read_text(self.archive.lexicon_file):
            load_lexicon(text)
        return text

    def warehouse(self) -> AbstractContextManager["DuckDBPyConnection"]:
        """The current release, to read."""
        from statmill.resources.warehouse import read_warehouse

        return read_warehouse(self.archive.warehouse)

    def log(self, event: str, **details: object) -> None:
        """Adds a line of JSON to the site's own log, which never leaves its folder."""
        with self.archive.log_file.open("a", encoding="utf-8") as stream:
            logger = structlog.wrap_logger(structlog.WriteLogger(stream), LOG_PROCESSORS)
            logger.msg(event, **details)

    def reading_options(self, collection: str) -> ReadingOptions:
        chosen = self.settings.collection(collection)
        return ReadingOptions(
            locale=chosen.locale,
            legend=chosen.legend,
            fiscal_year_start=chosen.fiscal_year_start,
            ignore_tables=chosen.ignore_tables,
            lexicon=self.lexicon,
        )

    def link_options(self, collection: str) -> LinkOptions:
        chosen = self.settings.collection(collection)
        return LinkOptions(
            aliases=chosen.aliases, supersedes=chosen.supersedes, lexicon=self.lexicon
        )

    def is_locked(self, name: str) -> bool:
        try:
            with self._lock(name).acquire(blocking=False):
                return False
        except Timeout:
            return True

    @contextmanager
    def lock(self, name: str, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Waits for its turn. The system frees the lock of a process that dies."""
        lock = self._lock(name)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _lock(self, name: str) -> FileLock:
        return FileLock(self.archive.folder / f".{name}.lock")
