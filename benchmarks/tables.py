"""Accuracy, CPU time and memory of `statmill parse` beside each installed peer.

CORPUS is a folder of PDFs with the ICDAR 2013 Table Competition's `-str.xml` truth beside each.
The measure is the competition's: every cell that holds text is related to the next one to its
right and the next one below, and precision and recall of those relations are averaged over the
documents. Numeric recall is the share of all the truth's numbers that are found as a cell.
"""

import argparse
import csv
import re
import sys
from collections import Counter, defaultdict
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from statistics import fmean, harmonic_mean
from tempfile import TemporaryDirectory
from typing import NamedTuple
from xml.etree import ElementTree

import pymupdf
from measuring import STATMILL, measure
from table_peers import PEERS

NUMBER = re.compile(r"[(+−–$€£.,-]*\d[\d.,]*(?<=\d)[%)]*")


class Cell(NamedTuple):
    text: str
    """Without white space."""
    rows: range
    cols: range


Tables = list[list[Cell]]


class Accuracy(NamedTuple):
    precision: float
    recall: float
    numbers_found: int
    numbers: int


def read_truth(path: Path) -> Tables:
    def span(cell: ElementTree.Element, region: ElementTree.Element, axis: str) -> range:
        offset = int(region.get(f"{axis}-increment", "0"))
        first = int(cell.attrib[f"start-{axis}"])
        last = max(first, int(cell.get(f"end-{axis}", first)))
        return range(offset + first, offset + last + 1)

    return [
        [
            Cell(text, span(cell, region, "row"), span(cell, region, "col"))
            for region in table.findall("region")
            for cell in region.findall("cell")
            if (text := "".join(cell.findtext("content", "").split()))
        ]
        for table in ElementTree.parse(path).findall("table")
    ]


def read_found(path: Path) -> dict[str, Tables]:
    found: dict[str, dict[tuple[str, str], list[Cell]]] = defaultdict(lambda: defaultdict(list))
    with path.open(encoding="utf-8", newline="") as stream:
        for record in csv.DictReader(stream):
            rows, cols = (
                range(int(record[axis]), int(record[axis]) + int(record[f"{axis}_span"]))
                for axis in ("row", "col")
            )
            if text := "".join(record["text"].split()):
                table = found[record["file"]][record["page"], record["table"]]
                table.append(Cell(text, rows, cols))
    return {name: list(tables.values()) for name, tables in found.items()}


def neighbours(tables: Tables) -> Counter[tuple[str, str, str]]:
    related: Counter[tuple[str, str, str]] = Counter()
    for cells in tables:
        for way, along in (("rows", "cols"), ("cols", "rows")):
            ordered = sorted(cells, key=lambda cell: getattr(cell, along).start)
            lines = {line for cell in cells for line in getattr(cell, way)}
            pairs = {
                pair
                for line in lines
                for pair in pairwise(cell for cell in ordered if line in getattr(cell, way))
            }
            related.update((way, first.text, second.text) for first, second in pairs)
    return related


def compare(truth: Tables, found: Tables) -> Accuracy:
    wanted, got = neighbours(truth), neighbours(found)
    shared = (wanted & got).total()
    printed, read = (
        Counter(cell.text for cells in tables for cell in cells if NUMBER.fullmatch(cell.text))
        for tables in (truth, found)
    )
    return Accuracy(
        shared / max(1, got.total()),
        shared / max(1, wanted.total()),
        (printed & read).total(),
        printed.total(),
    )


def score(pdfs: list[Path], cells: Path) -> tuple[float, float]:
    """F1 and numeric recall. Where a document has two accepted truths, the nearer one counts."""
    found = read_found(cells)
    scores = [
        max(
            (compare(read_truth(truth), found.get(pdf.name, [])) for truth in truths_of(pdf)),
            key=lambda accuracy: harmonic_mean(accuracy[:2]),
        )
        for pdf in pdfs
    ]
    precision, recall, numbers_found, numbers = map(fmean, zip(*scores, strict=True))
    return harmonic_mean([precision, recall]), numbers_found / numbers


def truths_of(pdf: Path) -> list[Path]:
    names = {pdf.stem, re.sub("a$", "b", pdf.stem)}
    return [path for name in names if (path := pdf.with_name(f"{name}-str.xml")).is_file()]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("corpus", type=Path)
    corpus = arguments.parse_args().corpus
    pdfs = [pdf for pdf in sorted(corpus.rglob("*.pdf")) if truths_of(pdf)]
    if not pdfs:
        sys.exit(f"{corpus} has no PDF with a -str.xml file beside it.")
    pages = sum(len(pymupdf.open(pdf)) for pdf in pdfs)
    print(f"{len(pdfs)} documents, {pages} pages")
    print(f"{'':16}{'F1':>7}{'numbers':>9}{'CPU s/page':>12}{'peak MB':>9}")
    with TemporaryDirectory() as folder:
        out = Path(folder, "cells.csv")
        runner = Path(__file__).with_name("table_peers.py")
        commands: dict[str, list[str | Path]] = {
            "statmill": [STATMILL, "parse", "--workers", "1", "--cells", out],
            **{name: [sys.executable, runner, name, out] for name in PEERS},
        }
        for name, command in commands.items():
            if name in PEERS and not find_spec(PEERS[name][1]):
                print(f"{name:16}not installed")
                continue
            cost = measure([*command, *pdfs])
            f1, numbers = score(pdfs, out)
            seconds = cost.cpu_seconds / pages
            print(f"{name:16}{f1:7.3f}{numbers:9.3f}{seconds:12.4f}{cost.peak_mb:9.0f}", flush=True)


if __name__ == "__main__":
    main()
