"""Azure Document Intelligence as a parser. Its calls go through the current gateway."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from statmill.model.errors import Cause, DocumentError
from statmill.model.options import TextOptions
from statmill.model.page import Page, Route
from statmill.parsers.image import IMAGE_TYPES, ImageParser
from statmill.parsers.pdf import PDF, PdfParser
from statmill.parsers.protocol import PageParser, pages_within
from statmill.providers import Provider, RemoteError, current_gateway

VERSION = "1"
PAGES_PER_REQUEST = 16
"""The most that one failure costs, and that the budget must have room for."""


class AzureParser(PageParser):
    name = "azure"
    version = VERSION

    def __init__(self, provider: str = "") -> None:
        """Without a provider's name, the first of the kind `azure` is used."""
        self.provider = provider

    def supports(self, mime: str) -> bool:
        # Azure reads Office files too, but gives their cells no place.
        return mime == PDF or mime in IMAGE_TYPES

    def models(self, options: TextOptions) -> dict[str, str]:
        return {"azure-document-intelligence": "2024-11-30"}

    def count_pages(self, path: Path, mime: str, options: TextOptions) -> int:
        return (PdfParser() if mime == PDF else ImageParser()).count_pages(path, mime, options)

    def read_pages(
        self, path: Path, mime: str, page_range: range | None, options: TextOptions
    ) -> Iterator[Page]:
        """A page that the service did not read comes with the reason as its problem."""
        provider = self._provider()
        numbers = pages_within(page_range, self.count_pages(path, mime, options))
        for at in range(0, len(numbers), PAGES_PER_REQUEST):
            yield from _read(provider, path, mime, numbers[at : at + PAGES_PER_REQUEST], options)

    def _provider(self) -> Provider:
        gateway = current_gateway()
        names = (name for name, one in gateway.providers.items() if one.kind == "azure")
        try:
            return gateway.provider(self.provider or next(names, "of the kind azure"))
        except RemoteError as error:
            problem = f"was not read: {error.problem}. See [remote] in docs/providers.md."
            raise DocumentError(Cause.MISSING_PROGRAM, problem) from None


def _read(
    provider: Provider, path: Path, mime: str, numbers: Sequence[int], options: TextOptions
) -> Iterator[Page]:
    from statmill.parsers.azure.excerpt import cut_out
    from statmill.parsers.azure.pages import analysis_to_page
    from statmill.providers.azure import analyze

    started = time.perf_counter()
    pdf, blanks = cut_out(path, mime, numbers, options)
    name = provider.options.name
    try:
        answer = analyze(provider, pdf, len(blanks))
    except RemoteError as error:
        read, problem = {}, error.problem
        cost, sent_to = error.cost, error.sent_to
    else:
        found = {page.page_number: page for page in answer.value.pages}
        read = {
            blank.number: analysis_to_page(answer.value, found[place], blank)
            for place, blank in enumerate(blanks, 1)
            if place in found
        }
        cost, sent_to = answer.cost, answer.sent_to
        problem = (
            f"the provider {name} returned {len(read)} of {len(blanks)} pages "
            "(Azure's free tier reads two)"
        )
    seconds = (time.perf_counter() - started) / len(blanks)
    charged = read.keys() or numbers
    for blank in blanks:
        page = read.get(blank.number) or replace(blank, route=Route.NONE, problem=problem)
        share = cost / len(charged) if blank.number in charged else 0.0
        yield replace(page, cost=share, seconds=seconds, sent_to=sent_to)
