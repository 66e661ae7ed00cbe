"""Any number of one-page editions of an invented monthly publication.

Each shows six months for twelve districts and their total, and revises the month before its last.
"""

import calendar
import random
from pathlib import Path

import pymupdf

DISTRICTS = [
    f"{side} {place}"
    for place in ("Coast", "Hills", "Plain")
    for side in ("North", "East", "South", "West")
]
MONTHS_SHOWN = 6
LAST_MONTH = 2025 * 12
"""Of edition 0, in months since the year 0. Higher numbers are older editions."""


def write_bulletins(folder: Path, numbers: range, pages: int = 1) -> list[Path]:
    """The folder's name seeds the figures, so two folders are two publications."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for number in numbers:
        last = LAST_MONTH - number
        paths.append(folder / f"permits-{last // 12}-{last % 12 + 1:02}.pdf")
        with pymupdf.open() as document:
            for page in range(1, pages + 1):
                _print_page(document.new_page(), folder.name, last, page)
            document.save(paths[-1], no_new_id=True)
    return paths


def _figure(seed: str, month: int, is_first_estimate: bool) -> int:
    level = random.Random(seed).randrange(1500, 8000)
    return level + random.Random(f"{seed} {month} {is_first_estimate}").randrange(level // 10)


def _print_page(page: pymupdf.Page, publication: str, last: int, table: int) -> None:
    months = range(last - MONTHS_SHOWN + 1, last + 1)
    figures = {
        district: [_figure(f"{publication} {table} {district}", m, m == last) for m in months]
        for district in DISTRICTS
    }
    figures["Total"] = [sum(column) for column in zip(*figures.values(), strict=True)]
    rows = {"District": [f"{calendar.month_abbr[m % 12 + 1]} {m // 12}" for m in months]}
    rows |= {label: [f"{figure:,}" for figure in row] for label, row in figures.items()}

    font, text = pymupdf.Font("helv"), pymupdf.TextWriter(page.rect)
    released = f"{calendar.month_name[(last + 1) % 12 + 1]} {(last + 1) // 12}"
    text.append((50, 60), "Exampleland Building Bulletin, an invented publication", font, 14)
    text.append((50, 80), f"Released 15 {released}", font, 10)
    text.append((50, 120), f"Table {table}. Permits of class {table} by district", font, 11)
    for index, (label, cells) in enumerate(rows.items()):
        y = 146 + 18 * index
        text.append((50, y), label, font, 10)
        for column, cell in enumerate(cells, 1):
            text.append((140 + 65 * column - font.text_length(cell, 10), y), cell, font, 10)
    text.write_text(page)
    for y in (132, 151, 134 + 18 * len(rows)):
        page.draw_line((50, y), (530, y), width=0.5)
