"""Writes four editions of an invented publication: python examples/sample.py FOLDER

Each edition shows three quarters. The third revises a figure of the second, and the fourth has
a misprint that its own totals give away.
"""

import sys
from pathlib import Path

import pymupdf

QUARTERS = ["Q3 2023", "Q4 2023", "Q1 2024", "Q2 2024", "Q3 2024", "Q4 2024"]
RELEASE_DATES = ["15 May 2024", "14 August 2024", "13 November 2024", "12 February 2025"]
FLOWS = ["Loaded", "Unloaded", "Total"]
CARGO = {
    "Northport": [
        (4210, 3875),
        (4388, 4012),
        (4105, 3790),
        (4462, 4133),
        (4590, 4271),
        (4733, 4356),
    ],
    "Eastquay": [
        (2764, 3102),
        (2841, 3219),
        (2690, 3044),
        (2915, 3287),
        (2988, 3350),
        (3061, 3478),
    ],
    "Southbay": [
        (1532, 1208),
        (1617, 1274),
        (1489, 1163),
        (1655, 1312),
        (1702, 1359),
        (1786, 1421),
    ],
    "Westhaven": [(918, 1046), (957, 1103), (884, 1019), (993, 1128), (1024, 1175), (1069, 1232)],
    "Midriver": [(473, 529), (502, 561), (451, 508), (526, 584), (548, 603), (577, 645)],
}
FIRST_ESTIMATE = (1, "Northport", "Q2 2024", 4398)
"""The edition, port and quarter of a loaded figure that was later revised, and the figure."""
MISPRINT = (3, "Northport", "Q3 2024", "4,950")
"""The same for one that is printed wrong, while its totals are right."""

LEFT, STUB_WIDTH, COLUMN_WIDTH, ROW_HEIGHT = 50, 80, 46, 17
RIGHT = LEFT + STUB_WIDTH + 9 * COLUMN_WIDTH


def write_editions(folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"harbour-cargo-2024-q{edition + 1}.pdf" for edition in range(4)]
    for edition, path in enumerate(paths):
        with pymupdf.open() as document:
            _print_edition(document.new_page(), edition)
            document.save(path, no_new_id=True)
    return paths


def _rows(edition: int) -> dict[str, list[str]]:
    quarters = QUARTERS[edition : edition + 3]
    figures: dict[str, list[int]] = {port: [] for port in CARGO}
    for port, row in figures.items():
        for quarter in quarters:
            loaded, unloaded = CARGO[port][QUARTERS.index(quarter)]
            if (edition, port, quarter) == FIRST_ESTIMATE[:3]:
                loaded = FIRST_ESTIMATE[3]
            row += [loaded, unloaded, loaded + unloaded]
    figures["Total"] = [sum(column) for column in zip(*figures.values(), strict=True)]
    rows = {label: [f"{figure:,}" for figure in row] for label, row in figures.items()}
    misprinted, port, quarter, text = MISPRINT
    if edition == misprinted:
        rows[port][3 * quarters.index(quarter)] = text
    return rows


def _print_edition(page: pymupdf.Page, edition: int) -> None:
    def write(
        x: float, y: float, text: str, size: float = 9, bold: bool = False, align: float = 0
    ) -> None:
        font = "hebo" if bold else "helv"
        start = x - align * pymupdf.get_text_length(text, font, size)
        page.insert_text((start, y), text, fontname=font, fontsize=size)

    def rule(y: float, x0: float = LEFT, x1: float = RIGHT) -> None:
        page.draw_line((x0, y), (x1, y), width=0.5)

    def edge(column: int) -> float:
        return LEFT + STUB_WIDTH + (column + 1) * COLUMN_WIDTH

    write(LEFT, 70, "Exampleland Harbour Bulletin", 18, bold=True)
    write(LEFT, 90, "An invented publication. Its places and figures are not real.", 10)
    write(LEFT, 106, f"Released {RELEASE_DATES[edition]}", 10)
    write(LEFT, 150, "Table 1. Cargo by port", 11, bold=True)
    write(LEFT, 165, "Thousand tonnes")
    rule(174)
    for group, quarter in enumerate(QUARTERS[edition : edition + 3]):
        write(edge(3 * group + 1) - COLUMN_WIDTH / 2, 187, quarter, bold=True, align=0.5)
        rule(192, edge(3 * group - 1) + 8, edge(3 * group + 2))
    y = 204
    rule(y + 6)
    for label, cells in {"Port": FLOWS * 3, **_rows(edition)}.items():
        write(LEFT, y, label, bold=label == "Total")
        for column, text in enumerate(cells):
            write(edge(column), y, text, 8.5, bold=label == "Total", align=1)
        y += ROW_HEIGHT + (2 if label == "Port" else 0)
    rule(y - ROW_HEIGHT + 6)
    write(LEFT, y + 4, "Source: invented for the Statmill demo.", 8)


if __name__ == "__main__":
    write_editions(Path(sys.argv[1]))
