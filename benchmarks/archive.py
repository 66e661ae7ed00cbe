"""A whole `statmill run` on a folder of PDFs, beside a peer that only parses them.

It also times the same run again, which has nothing to do, and one correction.
"""

import argparse
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from measuring import STATMILL, measure
from table_peers import PEERS

A_VALUE = "SELECT value_id, value + 1 FROM readings WHERE value > 0 ORDER BY value_id LIMIT 1"


def report(name: str, *command: str | Path) -> None:
    started = time.perf_counter()
    cost = measure(command)
    wall = time.perf_counter() - started
    print(f"{name:20}{cost.cpu_seconds:8.1f}{wall:8.1f}{cost.peak_mb:9.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--peer", choices=[*PEERS, "none"], default="camelot-stream")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="make the archive here")
    arguments = parser.parse_args()
    print(f"{'':20}{'CPU s':>8}{'wall s':>8}{'peak MB':>9}")
    with TemporaryDirectory() as folder:
        archive = arguments.keep or Path(folder, "archive")
        for name in ("statmill run", "the same again"):
            report(name, STATMILL, "run", arguments.documents, "--archive", archive)
        with duckdb.connect(
            archive / "published" / "statistics.duckdb", read_only=True
        ) as database:
            ((value_id, number),) = database.sql(A_VALUE).fetchall()
            readings = len(database.table("readings"))
        correction = [value_id, str(number), "--reason", "Benchmark", "--archive", archive]
        report("statmill correct", STATMILL, "correct", *correction)
        if arguments.peer in PEERS:
            runner = Path(__file__).with_name("table_peers.py")
            pdfs = sorted(arguments.documents.rglob("*.pdf"))
            report(
                arguments.peer, sys.executable, runner, arguments.peer, Path(folder, "out"), *pdfs
            )
    print(f"{readings:,} readings")


if __name__ == "__main__":
    main()
