"""Write a peer's tables in the form of `statmill parse --cells`: table_peers.py PEER OUT PDF..."""

import csv
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

Cell = tuple[int, int, int, int, str]
"""Row, column, their spans, and text."""
Found = Iterator[tuple[int, list[Cell]]]
"""Each table with its page."""


def pymupdf_refine(path: Path) -> Found:
    import pymupdf

    pymupdf.TOOLS.mupdf_display_errors(False)
    with pymupdf.open(path) as document:
        for page in document:
            for table in page.find_tables(union=True, refine=True):
                cells = _flow(table.placements) if table.placements else _grid(table.extract())
                yield page.number + 1, cells


def pdfplumber_lines(path: Path) -> Found:
    import pdfplumber

    with pdfplumber.open(path) as document:
        for page in document.pages:
            yield from ((page.page_number, _grid(rows)) for rows in page.extract_tables())
            page.close()


def camelot_stream(path: Path) -> Found:
    import camelot

    for table in camelot.read_pdf(str(path), pages="all", flavor="stream", suppress_stdout=True):
        yield int(table.page), _grid(table.data)


PEERS = {
    "pymupdf-refine": (pymupdf_refine, "pymupdf.layout"),
    "pdfplumber": (pdfplumber_lines, "pdfplumber"),
    "camelot-stream": (camelot_stream, "camelot"),
}
"""Each with the module that it needs."""


def _grid(rows: Sequence[Sequence[str | None]]) -> list[Cell]:
    return [
        (row, col, 1, 1, text)
        for row, texts in enumerate(rows)
        for col, text in enumerate(texts)
        if text
    ]


def _flow(rows: Sequence[Sequence[Any]]) -> list[Cell]:
    """Cells that are listed as in HTML, where one that spans rows is named only in the first."""
    free_from: dict[int, int] = {}
    cells = []
    for row, entries in enumerate(rows):
        col = 0
        for entry in entries:
            while free_from.get(col, 0) > row:
                col += 1
            cells.append((row, col, entry.rowspan, entry.colspan, entry.text))
            free_from |= dict.fromkeys(range(col, col + entry.colspan), row + entry.rowspan)
    return cells


def main(peer: str, out: str, *files: str) -> None:
    find, _ = PEERS[peer]
    with Path(out).open("w", encoding="utf-8", errors="replace", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["file", "page", "table", "row", "col", "row_span", "col_span", "text"])
        for path in map(Path, files):
            for number, (page, cells) in enumerate(find(path)):
                writer.writerows((path.name, page, number, *cell) for cell in cells)


if __name__ == "__main__":
    main(*sys.argv[1:])
