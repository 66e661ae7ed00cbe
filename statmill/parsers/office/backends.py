"""The parsers for Word documents and for workbooks. Each reader is imported when it is needed."""

import time
from collections.abc import Iterator
from pathlib import Path

from statmill.model.options import TextOptions
from statmill.model.page import Page, Route
from statmill.parsers.office.mime import SHEET_TYPES, WORD_TYPES
from statmill.parsers.protocol import PageParser, pages_within

VERSION = "1"


class WordParser(PageParser):
    """Word documents and web pages. Their files keep no pages, so all of one is page 1."""

    name = "word"
    version = VERSION

    def supports(self, mime: str) -> bool:
        return mime in WORD_TYPES

    def read_pages(
        self, path: Path, mime: str, page_range: range | None, options: TextOptions
    ) -> Iterator[Page]:
        from statmill.parsers.office.documents import read_flow_blocks

        started = time.perf_counter()
        for number in pages_within(page_range, 1):
            blocks = read_flow_blocks(path, mime, options)
            seconds = time.perf_counter() - started
            yield Page(number, 0, 0, route=Route.NATIVE, seconds=seconds, blocks=blocks)


class SheetParser(PageParser):
    """Workbooks and CSV, with a page for each sheet."""

    name = "sheet"
    version = VERSION

    def supports(self, mime: str) -> bool:
        return mime in SHEET_TYPES

    def read_pages(
        self, path: Path, mime: str, page_range: range | None, options: TextOptions
    ) -> Iterator[Page]:
        from statmill.parsers.office.documents import read_sheet_blocks

        started = time.perf_counter()
        sheets = read_sheet_blocks(path, mime, options)
        seconds = (time.perf_counter() - started) / max(len(sheets), 1)
        for number in pages_within(page_range, len(sheets)):
            blocks = sheets[number - 1]
            yield Page(
                number,
                0,
                0,
                route=Route.NATIVE if blocks else Route.NONE,
                reason="" if blocks else "the sheet is empty or hidden",
                seconds=seconds,
                blocks=blocks,
            )
