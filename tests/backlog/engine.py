"""An engine that doubts a set share of the numbers, and documents with a thousand of them.

It fails while a file named `down` lies beside its version file.
"""

import os
from pathlib import Path

from msgspec.structs import replace

from tests.archives import bulletin
from tests.plug_in import VERSION_FILE, TrialParser

LOWEST = 5000
DOUBTED = {"1": 31, "2": 78}
"""By version, of each thousand."""
PORTS = [f"Port {first}{second}" for first in "BDFG" for second in ("ay", "ell", "ow", "um", "ix")]


class DoubtingParser(TrialParser):
    def read_pages(self, path, mime, page_range, options):
        if Path(os.environ[VERSION_FILE]).with_name("down").exists():
            raise ConnectionError("its licence server is down")
        doubted = {str(LOWEST + n) for n in range(DOUBTED[self.version])}
        for page in super().read_pages(path, mime, page_range, options):
            words = (
                replace(w, doubt="it is smudged") if w.text in doubted else w for w in page.words
            )
            yield replace(page, words=tuple(words))


def install(version_file):
    """In place of the parser of the `parser_version` fixture."""
    (entry_points,) = version_file.parent.glob("*/entry_points.txt")
    text = entry_points.read_text().replace(
        "tests.plug_in:TrialParser", f"{__name__}:DoubtingParser"
    )
    entry_points.write_text(text)


def write_batch(folder):
    """Ten bulletins that hold each of a thousand numbers once, evenly spread."""
    for edition in range(10):
        numbers = iter(range(LOWEST + edition, LOWEST + 1000, 10))
        rows = [("Port", *range(2015, 2020))]
        rows += [(port, *(next(numbers) for _ in range(5))) for port in PORTS]
        title = f"Table 1. Landings in the {folder.name} district {'ABCDEFGHIJ'[edition]}"
        bulletin(folder / f"{folder.name}-{edition}.pdf", "3 March 2020", rows, title)
    return folder
