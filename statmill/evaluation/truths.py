"""A user's ground truth: a CSV of values as the documents print them."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from statmill.corrections.typed import MISSING
from statmill.lexicon import load_lexicon
from statmill.model.errors import UsageError
from statmill.parsers.office.delimited import read_records
from statmill.readings.numbers import Kind, text_to_printed
from statmill.readings.periods import period_from_text

REQUIRED_COLUMNS = ("file", "row_label", "column_label", "value")

_PAGE = re.compile(r"[1-9][0-9]{0,8}(?=([.,]0+)?$)")
_SPACED_PERIOD = re.compile(r"(\d{4})[ /.]?(?=[SQW]\d)")


class Truth(NamedTuple):
    row_number: int
    file: str
    page: int | None
    """None for anywhere in the file."""
    row_label: str
    column_label: str
    period: str
    value: Decimal | None
    """None where the document prints a sign in place of a number."""
    series: str
    """Any text that the values of one series share. It may be empty, and so may `period`."""


def read_truths(path: Path) -> list[Truth]:
    """Raises UsageError, which names the file, the row and the cause."""
    records = read_records(path, REQUIRED_COLUMNS)
    if not records:
        raise UsageError(f"{path.name} has no rows below its header.")
    decimal_comma = _has_decimal_comma([fields["value"] for _, fields in records])
    truths = []
    for number, fields in records:
        try:
            truths.append(_fields_to_truth(number, fields, decimal_comma))
        except ValueError as error:
            raise UsageError(f"{path.name}, row {number}: {error}") from None
    return truths


def _fields_to_truth(number: int, fields: Mapping[str, str], decimal_comma: bool | None) -> Truth:
    if not fields["file"]:
        raise ValueError("the file is not named.")
    page = _PAGE.match(fields.get("page", ""))
    if fields.get("page") and not page:
        raise ValueError(f"“{fields['page']}” is no page. Pages count from 1.")
    period = _SPACED_PERIOD.sub(r"\1-", fields.get("period", "").upper())
    return Truth(
        row_number=number,
        file=PureWindowsPath(fields["file"]).name,
        page=int(page[0]) if page else None,
        row_label=fields["row_label"],
        column_label=fields["column_label"],
        period=period and period_from_text(period.removesuffix(" 00:00:00")).text,
        value=_text_to_value(fields["value"], decimal_comma),
        series=fields.get("series", ""),
    )


def _has_decimal_comma(texts: Sequence[str]) -> bool | None:
    """By the values that can be read in only one way. None if there are none."""
    printed = [text_to_printed(text, load_lexicon()) for text in texts]
    only_point = sum(p.by_comma is None and p.by_point is not None for p in printed)
    only_comma = sum(p.by_point is None and p.by_comma is not None for p in printed)
    return only_comma > only_point if only_point or only_comma else None


def _text_to_value(text: str, decimal_comma: bool | None) -> Decimal | None:
    printed = text_to_printed(text, load_lexicon())
    if not text:
        raise ValueError(f"the value is empty. Where the document prints a sign, write {MISSING}.")
    if printed.kind in (Kind.SIGN, Kind.BOUND) or text.casefold() == MISSING:
        return None
    if decimal_comma is None and "," in printed.digits and printed.by_point != printed.by_comma:
        raise ValueError(
            f"“{text}” could be {printed.by_point} or {printed.by_comma}. Write which."
        )
    value = printed.by_comma if decimal_comma else printed.by_point
    if value is None or printed.aside:
        like = "-1234,5 as in the other rows" if decimal_comma else "-1234.5"
        raise ValueError(f"“{text}” is no number. Write it like {like}.")
    return -abs(value) if printed.bracketed else value
