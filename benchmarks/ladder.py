"""Which pages of some documents ask for a rung above OCR, and what the first two rungs cost.

python benchmarks/ladder.py SOURCE...
"""

import os
import sys
from collections import Counter
from pathlib import Path

from statmill.model.options import TextOptions
from statmill.model.page import Page, Route
from statmill.parsers.ladder import read_pages
from statmill.parsers.rungs.shortfall import find_shortfalls
from statmill.parsers.rungs.view import View
from statmill.parsers.sniff import sniff

OPTIONS = TextOptions()
PAGED = (".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff")


def cpu_seconds() -> float:
    """With those of Tesseract, which is a program of its own."""
    return sum(os.times()[:4])


def rung_of(path: Path, mime: str, page: Page) -> str:
    if page.route is not Route.OCR:
        return page.route
    view = View(path, mime, page)
    climbs = find_shortfalls(view.upright(page), OPTIONS.ladder.max_unconfirmed, view.em)
    return "above ocr" if climbs else page.route


def main(sources: list[Path]) -> None:
    pages: Counter[str] = Counter()
    seconds: dict[str, float] = {}
    files = (file for source in sources for file in (source, *sorted(source.rglob("*"))))
    for path in (file for file in files if file.suffix.lower() in PAGED):
        mime, own, started = sniff(path, path.name), Counter[str](), cpu_seconds()
        for page in read_pages(path, mime, None, OPTIONS):
            spent, rung = cpu_seconds() - started, rung_of(path, mime, page)
            own[rung] += 1
            seconds[rung] = seconds.get(rung, 0) + spent
            started = cpu_seconds()
        pages += own
        print(f"{path.name:50}", ", ".join(f"{rung} {n}" for rung, n in own.items()), flush=True)
    for rung, count in pages.items():
        print(f"{rung:12}{count:6,} pages{seconds[rung] / count:8.2f} CPU s a page")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
