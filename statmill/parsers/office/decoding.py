"""The text of a file that does not say how it is encoded."""

import codecs
import unicodedata
from contextlib import suppress

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_CODE_PAGES = (
    *(f"cp{number}" for number in range(1250, 1259)),
    *("cp850", "cp852", "cp866", "cp874", "mac-roman", "koi8-r", "iso8859-2"),
    *("cp932", "euc-jp", "gb18030", "big5", "cp949"),
)
"""What spreadsheet programs write. Rarer encodings would only win by chance on a short file."""
_WESTERN = "cp1252"
_WESTERN_LEAD = 0.012
"""In chardet's confidence. A word or two fit several code pages, and this is the commonest."""
_WESTERN_LETTERS = frozenset([*range(0xC0, 0x100), *"ºªœ".encode(_WESTERN)])
_WESTERN_SIGNS = frozenset("€£¥§©®°±µ·×²³¹¼½¾‰†‡•…–—‘’“”«»\xa0".encode(_WESTERN))
_SAMPLE_BYTES = 20_000


def unicode_encoding(content: bytes) -> str | None:
    """The encoding that a byte-order mark, or UTF-16's zero bytes, give away."""
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    head = content[:_SAMPLE_BYTES]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if abs(even - odd) > len(head) / 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def bytes_to_text(content: bytes, declared: str = "") -> str:
    """The text, with its accents composed. Valid UTF-8 outranks a `declared` encoding."""
    encoding = unicode_encoding(content)
    try:
        text = content.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        text = content.decode(encoding or _code_page(content, declared), "replace")
    return unicodedata.normalize("NFC", text)


def _code_page(content: bytes, declared: str) -> str:
    with suppress(LookupError):
        if (name := codecs.lookup(declared).name) in _CODE_PAGES:
            return name
    # A table is mostly digits, which say nothing, so only the lines with letters are weighed.
    lines = dict.fromkeys(line for line in content.splitlines() if not line.isascii())
    sample = b"\n".join(lines)[:_SAMPLE_BYTES]
    used = {byte for byte in sample if byte > 127}
    if used <= _WESTERN_SIGNS:
        return _WESTERN
    import chardet

    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_CODE_PAGES)
    scores = {codecs.lookup(g["encoding"] or _WESTERN).name: g["confidence"] for g in guesses}
    if used <= _WESTERN_SIGNS | _WESTERN_LETTERS:
        scores[_WESTERN] = scores.get(_WESTERN, 0) + _WESTERN_LEAD
    return max(scores, key=scores.__getitem__)
