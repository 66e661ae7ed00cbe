import pymupdf
import pytest

from statmill.model.geometry import Box
from statmill.model.page import Page, Word
from statmill.parsers.searchable import write_searchable_pdf
from tests.parsers.pdf.documents import picture


def test_a_scan_becomes_a_pdf_a_whose_words_are_found_where_they_are_printed(tmp_path):
    picture().save(tmp_path / "scan", "PNG")
    words = (
        Word("Herring", Box(40, 70, 73, 80), 10),
        Word("Сельдь", Box(300, 100, 310, 140), 10, angle=90),
    )
    write_searchable_pdf(
        tmp_path / "scan", "image/png", [Page(1, 400, 300, words)], tmp_path / "a.pdf"
    )
    pdf = pymupdf.open(tmp_path / "a.pdf")
    assert "<pdfaid:part>2</pdfaid:part>" in pdf.get_xml_metadata()
    assert len(pdf[0].get_images()) == 1
    assert tuple(pdf[0].search_for("Herring")[0]) == pytest.approx((40, 70, 73, 80), abs=3)
    assert tuple(pdf[0].search_for("Сельдь")[0]) == pytest.approx((300, 100, 310, 140), abs=3)
