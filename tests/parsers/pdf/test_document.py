import pymupdf
import pytest

from statmill.model.errors import Cause, DocumentError
from statmill.model.options import TextOptions
from statmill.parsers.ladder import count_pages, read_pages
from tests.parsers.pdf.documents import PDF, document, table, text, texts

WHOLE = document(table(), table(), table()).tobytes()


def encrypted(**passwords):
    return document(table()).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, **passwords)


@pytest.mark.parametrize(
    ("content", "cause", "problem"),
    [
        (WHOLE[: len(WHOLE) * 2 // 3], Cause.DAMAGED, "is cut off"),
        (b"%PDF-1.7\nnothing\n%%EOF", Cause.DAMAGED, "is damaged"),
        (encrypted(user_pw="x", owner_pw="y"), Cause.PASSWORD, "is password-protected"),
        (None, Cause.VANISHED, "vanished"),
    ],
    ids=["cut off", "no pages", "password", "vanished"],
)
def test_a_bad_file_is_refused_with_its_cause(content, cause, problem, tmp_path, capfd):
    if content:
        (tmp_path / "file").write_bytes(content)
    with pytest.raises(DocumentError, match=problem) as refusal:
        count_pages(tmp_path / "file", PDF, TextOptions())
    assert refusal.value.cause is cause
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "content",
    [
        b"\r\n" * 30 + WHOLE,
        WHOLE + bytes(5000),
        encrypted(owner_pw="y"),
        WHOLE.replace(b"startxref", b"startxxxx"),
    ],
    ids=["bytes before", "bytes after", "only an owner's password", "lost index"],
)
def test_a_file_that_viewers_open_whole_is_read(content, tmp_path):
    (tmp_path / "file").write_bytes(content)
    page = next(read_pages(tmp_path / "file", PDF, None, TextOptions()))
    assert (texts(page)[:4], page.problem) == (["Species", "2019", "2020", "Herring"], "")


def test_a_page_with_a_broken_stream_is_reported_and_the_next_is_read(tmp_path):
    pdf = document(table(), text(20, 50, "Cod"))
    (xref,) = pdf[0].get_contents()
    pdf.update_stream(xref, pdf.xref_stream_raw(xref)[:60] + b"\xff" * 60, compress=False)
    pdf.xref_set_key(xref, "Filter", "/FlateDecode")
    pdf.save(tmp_path / "file")
    first, second = read_pages(tmp_path / "file", PDF, None, TextOptions())
    assert first.problem == "It is damaged, and some or all of its print is lost."
    assert (texts(second), second.problem) == (["Cod"], "")
