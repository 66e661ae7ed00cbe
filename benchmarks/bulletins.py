"""Any number of one-page editions of an invented monthly publication.

Each shows six months for twelve districts and their total, and revises the month before its last.
"""

import calendar
import random
from functools import cache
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


@cache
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

    released = f"{calendar.month_name[(last + 1) % 12 + 1]} {(last + 1) // 12}"
    texts = [
        (50, 60, 14, "Exampleland Building Bulletin, an invented publication"),
        (50, 80, 10, f"Released 15 {released}"),
        (50, 120, 11, f"Table {table}. Permits of class {table} by district"),
    ]
    for index, (label, cells) in enumerate(rows.items()):
        y = 146 + 18 * index
        texts.append((50, y, 10, label))
        texts += [
            (140 + 65 * column - sum(map(_width, cell)), y, 10, cell)
            for column, cell in enumerate(cells, 1)
        ]
    # Drawing each word through the library would take longer than Statmill takes to read them.
    top = page.rect.height
    drawing = [f"BT /helv {size} Tf {x:.2f} {top - y} Td ({t}) Tj ET" for x, y, size, t in texts]
    rules = (132, 151, 134 + 18 * len(rows))
    drawing += [f"0.5 w 50 {top - y} m 530 {top - y} l S" for y in rules]
    page.insert_text((0, 0), " ", fontname="helv")
    page.parent.update_stream(page.get_contents()[0], "\n".join(drawing).encode())


@cache
def _width(character: str) -> float:
    return pymupdf.get_text_length(character, "helv", 10)
