"""Numbers that the processes of a machine keep together: what was spent, and what failed."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

LOCK_SECONDS = 60


@dataclass(frozen=True)
class Tally:
    """Named numbers that start at 0. They are working state, and may be deleted between runs."""

    folder: Path

    def get(self, name: str) -> float:
        with self._turn() as database:
            return _read(database, name)

    def set(self, name: str, value: float) -> None:
        with self._turn() as database:
            _write(database, name, value)

    def add(self, name: str, amount: float, ceiling: float | None = None) -> bool:
        """Adds nothing, and returns False, where the sum would pass the ceiling."""
        with self._turn() as database:
            total = round(_read(database, name) + amount, 9)
            fits = ceiling is None or total <= ceiling
            if fits:
                _write(database, name, total)
            return fits

    @contextmanager
    def _turn(self) -> Iterator[sqlite3.Connection]:
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / "tally.sqlite"
        with closing(sqlite3.connect(path, LOCK_SECONDS, isolation_level=None)) as database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("BEGIN IMMEDIATE")
            database.execute("CREATE TABLE IF NOT EXISTS tally (name TEXT PRIMARY KEY, value REAL)")
            yield database
            database.execute("COMMIT")


def _read(database: sqlite3.Connection, name: str) -> float:
    row = database.execute("SELECT value FROM tally WHERE name = ?", (name,)).fetchone()
    return float(row[0]) if row else 0.0


def _write(database: sqlite3.Connection, name: str, value: float) -> None:
    database.execute("REPLACE INTO tally VALUES (?, ?)", (name, value))
