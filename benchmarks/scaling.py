"""Pages a second with one and with two one-core workers, and what a million pages would take.

Run it as `python -m benchmarks.scaling [PAGES]` on a quiet Linux machine with two cores. It starts
Postgres and SeaweedFS on loopback, and they share those cores with the workers.
"""

import io
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pymupdf
from PIL import Image

from benchmarks.bulletins import write_bulletins
from tests.services import S3, Postgres, query
from tests.workers.fleet import Fleet

SCANNED_PAGES = 48
PAGES_A_DOCUMENT = 4
DIGITAL_PER_SCANNED = 16
MILLION = 1_000_000
SPAN = "SELECT max(end_time) - extract(epoch FROM min(create_timestamp))::float FROM runs"
TABLE_BYTES = "SELECT sum(pg_total_relation_size(relid))::float FROM pg_stat_user_tables"


class Measured(NamedTuple):
    pages: int
    batch_seconds: float
    """From the first batch's submission to the last one's end, with their start-up."""
    release_seconds: float
    store_bytes: int
    database_bytes: float
    events: int

    @property
    def rate(self) -> float:
        return self.pages / self.batch_seconds


def scan(paths: Iterable[Path]) -> None:
    """Replaces each file by tilted pictures of its pages."""
    for path in paths:
        with pymupdf.open(path) as digital, pymupdf.open() as scanned:
            for page in digital:
                clean = page.get_pixmap(dpi=200, colorspace=pymupdf.csGRAY).pil_image()
                picture = io.BytesIO()
                clean.rotate(0.5, Image.Resampling.BICUBIC, fillcolor=255).save(picture, "JPEG")
                scanned.new_page().insert_image(page.rect, stream=picture.getvalue())
            content = scanned.tobytes()
        path.write_bytes(content)


def measure(postgres: Postgres, s3: S3, source: Path, pages: int, workers: int) -> Measured:
    """With no workers, the command reads with two processes of its own."""
    database, bucket = postgres.new_database(), s3.new_bucket()
    environment = s3.environment | {"DATABASE_URL": database, "STORAGE_URL": bucket, "PGTZ": "UTC"}
    with TemporaryDirectory() as folder, Fleet(Path(folder), environment) as fleet:
        for core in sorted(os.sched_getaffinity(0))[:workers]:
            fleet.workers(f"core-{core}", OMP_NUM_THREADS="1")
            # A run's process inherits the core of the worker's first thread.
            os.sched_setaffinity(fleet[f"core-{core}"].pid, {core})
        fleet.start(
            *("run", "run", source, "--archive", Path(folder, "archive"), "--workers", 2),
            STATMILL_QUEUE__LAUNCHER="workers" if workers else "",
            STATMILL_LIMITS__PAGES_PER_RANGE="2" if source.name == "long" else "16",
        )
        fleet.finish("run")
    if query(database, "SELECT FROM stage_log WHERE outcome <> 'done'"):
        sys.exit("Not every page was read.")
    ((batches,),) = query(database, f"{SPAN} WHERE pipeline_name = 'process_documents'")
    ((release,),) = query(database, f"{SPAN} WHERE pipeline_name = 'publish'")
    ((size,),) = query(database, TABLE_BYTES)
    ((events,),) = query(database, "SELECT count(*) FROM event_logs WHERE partition IS NOT NULL")
    return Measured(pages, batches, release, s3.filesystem().du(bucket), size, events)


def project(kind: str, one: Measured) -> None:
    scale = MILLION / one.pages
    print(
        f"| {kind} | {one.batch_seconds * scale / 3600:,.0f} "
        f"| {one.store_bytes * scale / 1e9:,.0f} | {one.events * scale / 1e6:,.1f} |"
    )


def main() -> None:
    pages = int(sys.argv[1]) if sys.argv[1:] else SCANNED_PAGES
    documents = range(pages // PAGES_A_DOCUMENT)
    with TemporaryDirectory() as name, Postgres() as postgres, S3() as s3:
        short, long, digital = (Path(name, each) for each in ("short", "long", "digital"))
        scan(write_bulletins(short, documents, PAGES_A_DOCUMENT))
        scan(write_bulletins(long, range(1), pages))
        for town in range(DIGITAL_PER_SCANNED):
            write_bulletins(digital / f"town-{town}", documents, PAGES_A_DOCUMENT)

        print("| Scans | Read by | Pages a second | Against one worker |\n|---|---|---|---|")
        one = measure(postgres, s3, short, pages, 1)
        for what, source, who, workers in (
            (f"{len(documents)} documents", short, "One worker", 1),
            (f"{len(documents)} documents", short, "Two workers", 2),
            ("One document", long, "Two workers", 2),
            (f"{len(documents)} documents", short, "`run --workers 2`, with no queue", 0),
        ):
            result = one if workers == 1 else measure(postgres, s3, source, pages, workers)
            print(
                f"| {what} | {who} | {result.rate:.3f} | {result.rate / one.rate:.2f} |", flush=True
            )

        text = measure(postgres, s3, digital, pages * DIGITAL_PER_SCANNED, 1)
        print(
            "\n| A million pages | Core hours | Store, GB | Events, millions |\n|---|---|---|---|"
        )
        project("Scanned", one)
        project("Digital", text)
        print(
            f"\nDigital pages: {text.rate:.1f} a second on one worker. The release of {text.pages} "
            f"took {text.release_seconds:.0f} s, and that of {pages} scans "
            f"{one.release_seconds:.0f} s. Postgres held {text.database_bytes / 1e6:.0f} MB."
        )


if __name__ == "__main__":
    main()
