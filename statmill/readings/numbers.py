"""What one cell's text says, before its table's conventions are known."""

import re
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from statmill.lexicon import Lexicon, fold
from statmill.readings.marks import SIGNS, plain_mark
from statmill.readings.units import NO_UNIT, Unit, affix_to_unit

_DIGITS = r"(?:\d+(?:(?:[.,·']| ?,|, ?(?=\d{3}\b)| (?=\d{3}(?!\d))|(?<=\b\d) (?=\d\d \d{3}))\d+)*|[.,]\d+)"
_NUMBER = re.compile(
    rf"(?P<before>\D{{0,16}}?)(?P<digits>{_DIGITS})(?P<power>e[+-]?\d\d?\b)?(?P<after>.*)"
)
_RANGE = re.compile(rf"\D{{0,2}}{_DIGITS} ?%? ?(?:-|to) ?\D{{0,2}}{_DIGITS} ?%?")
_MARKS_BEFORE = re.compile(
    rf"(?:{SIGNS}|[a-z]/|[a-z](?= )|[pre](?=$)|\([a-z*]\)|[▲▼△▽↑↓►◄=~≈±])\s*"
)
_MARKS_AFTER = re.compile(
    rf"\s*(?:{SIGNS}|[#!▲▼↑↓]|\(\w\w?\)|\(\*+\)|\[\w\w?\]|(?<= )\d\d?[/)]|[a-z][/)]?,?|(?<= )[a-z]{{2}})$"
)
_ASIDE = re.compile(r"\s*(?:[(\[][^()\[\]]*[)\]]|(?:±|\+/-).*)\s*\**$")
_BOUND = re.compile(r"[<>≤≥⩽⩾]")
_SIGN = re.compile(r"[\W_]{1,12}|[(\[]?[^\W\d]{1,2}[.)\]/]?")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))

_GROUPED = r"(?:\d*|[1-9]\d{{0,2}}(?:[{0}]\d{{3}})+|[1-9]\d?(?:[{0}]\d\d)+[{0}]\d{{3}})"
_FORMS = {
    ".": re.compile(_GROUPED.format(", '") + r"(?:[.·](?P<decimals>\d+(?: \d+)*))?"),
    # Austria parts millions with a comma, and thousands with a point: 6,860.110.
    ",": re.compile(
        rf"\d{{1,3}},\d{{3}}\.\d{{3}}|{_GROUPED.format('. ' + chr(39))}(?:,(?P<decimals>\d+(?: \d+)*))?"
    ),
}


class Kind(Enum):
    NUMBER = auto()
    BOUND = auto()
    """Such as `<5` or `4.20-4.80`."""
    SIGN = auto()
    TEXT = auto()


class Printed(NamedTuple):
    kind: Kind
    by_point: Decimal | None = None
    """Its value if the decimal mark is a point; None if it cannot be."""
    by_comma: Decimal | None = None
    digits: str = ""
    bracketed: bool = False
    unit: Unit = NO_UNIT
    marks: tuple[str, ...] = ()
    aside: str = ""
    """What follows it in brackets, such as a share or a margin of error."""


@lru_cache(maxsize=200_000)
def text_to_printed(text: str, lexicon: Lexicon) -> Printed:
    if text.isascii() and text.isdigit() and len(text) < 30:
        return Printed(Kind.NUMBER, Decimal(text), Decimal(text), text)
    text = " ".join(
        text.replace("\u00ad", "-", text.startswith("\u00ad")).translate(_INVISIBLE).split()
    )
    folded = fold(text)
    match = _NUMBER.fullmatch(folded)
    if not match:
        is_sign = _SIGN.fullmatch(folded) or any(
            lexicon[kind].is_all_of(text) for kind in ("missing_sign", "status", "zero")
        )
        return Printed(Kind.SIGN if is_sign else Kind.TEXT)
    before = match["before"]
    if (
        _BOUND.search(before)
        or _RANGE.fullmatch(folded)
        or (before and lexicon["bound"].is_all_of(before))
    ):
        return Printed(Kind.BOUND)
    return _match_to_number(match, text, lexicon) or Printed(Kind.TEXT)


def _match_to_number(match: re.Match[str], text: str, lexicon: Lexicon) -> Printed | None:
    before, after, marks = text[: match.end("before")], text[match.start("after") :], []
    if mark := _MARKS_BEFORE.match(fold(before)):
        marks.append(before[: mark.end()])
        before = before[mark.end() :]
    bracketed = "(" in before and ")" in after
    if bracketed:
        before, after = before.replace("(", "", 1), after.replace(")", "", 1)
    unit, after, later_marks, aside = _read_tail(fold(before).strip("+- "), after, lexicon)
    if unit is None:
        return None
    is_negative = "-" in fold(before) or fold(after).endswith("-")
    digits = re.sub(" ?, ?", ",", match["digits"])
    by_point, by_comma = (
        _digits_to_decimal(digits, mark, is_negative, match["power"] or "") for mark in ".,"
    )
    if by_point is None and by_comma is None:
        return None
    plain = tuple(plain_mark(mark) for mark in (*marks, *later_marks))
    return Printed(Kind.NUMBER, by_point, by_comma, digits, bracketed, unit, plain, aside)


def _read_tail(prefix: str, tail: str, lexicon: Lexicon) -> tuple[Unit | None, str, list[str], str]:
    """Takes marks and an aside off the end until what is left around the digits is a unit."""
    marks: list[str] = []
    aside = ""
    while (
        unit := affix_to_unit(
            f"{prefix.replace('-', '')} {fold(tail).removesuffix('-').removeprefix('.')}", lexicon
        )
    ) is None:
        if mark := _MARKS_AFTER.search(fold(tail)):
            if len(marks) == 2 or (
                mark.start() and tail[mark.start() - 1].isalpha() and tail[mark.start()].isalpha()
            ):
                break
            marks.insert(0, tail[mark.start() :])
            tail = tail[: mark.start()]
        elif not aside and (found := _ASIDE.search(tail)):
            aside, tail = found[0].strip(), tail[: found.start()]
        else:
            break
    return unit, tail, marks, aside


def _digits_to_decimal(digits: str, mark: str, is_negative: bool, power: str) -> Decimal | None:
    form = _FORMS[mark].fullmatch(digits)
    if not form:
        return None
    whole = digits[: form.start("decimals")] if form["decimals"] else digits
    plain = f"{whole}|{form['decimals'] or ''}"
    value = Decimal(re.sub(r"[^\d|]", "", plain).replace("|", ".") + power)
    return value.copy_negate() if is_negative and value else value
