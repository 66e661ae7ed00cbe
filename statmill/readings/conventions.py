"""Which mark is the decimal one. It is decided for a table or a column, never for a cell."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from statmill.readings.customs import Customs, locale_to_customs
from statmill.readings.numbers import Printed

_CLEAR_MAJORITY = 0.8
"""The share of telling numbers that must agree; the rest are then misprints."""
_OWN_COLUMN = 3
"""How many telling numbers, all agreeing, give a column a convention of its own."""
_BOTH_MARKS = {"es"}
"""Languages whose countries differ: Spain writes a decimal comma, and Mexico a point."""


class Convention(NamedTuple):
    decimal_mark: str
    is_sure: bool = True


def count_votes(numbers: Iterable[Printed]) -> Counter[str]:
    """How many numbers can be read only with a decimal point, and how many only with a comma."""
    return Counter(
        "," if number.by_point is None else "."
        for number in numbers
        if (number.by_point is None) != (number.by_comma is None)
    )


def votes_to_mark(votes: Counter[str]) -> str:
    return next((m for m, count in votes.items() if count >= _CLEAR_MAJORITY * votes.total()), "")


def choose_conventions(
    columns: Mapping[int, Sequence[Printed]], customs: Customs
) -> dict[int, Convention]:
    """For each column: by its table's numbers, else by `customs`, else by what is likely."""
    votes = {col: count_votes(numbers) for col, numbers in columns.items()}
    all_votes = sum(votes.values(), Counter())
    if mark := votes_to_mark(all_votes) or customs.decimal_mark:
        table = Convention(mark, is_sure=not all_votes or mark == votes_to_mark(all_votes))
    elif all_votes:
        table = Convention(all_votes.most_common(1)[0][0], is_sure=False)
    else:
        table = _likely_convention(columns.values(), customs.language)
    return {
        col: Convention(*own) if len(own) == 1 and own.total() >= _OWN_COLUMN else table
        for col, own in votes.items()
    }


def printed_to_value(number: Printed, convention: Convention) -> tuple[Decimal | None, str]:
    """The value, and why it is in doubt."""
    value, other = number.by_point, number.by_comma
    if convention.decimal_mark == ",":
        value, other = other, value
    if value is None:
        return other, "its decimal mark is not the one that its table uses"
    if other is not None and other != value and not convention.is_sure:
        return value, f"it may also be {other}; set the collection's locale"
    return value, ""


def _likely_convention(columns: Iterable[Sequence[Printed]], language: str) -> Convention:
    """Where every mark is followed by three digits, and so could be of either kind."""
    last_marks: Counter[str] = Counter()
    whole_beside = spaced = 0
    for numbers in columns:
        marks = [n.digits[-4] for n in numbers if n.by_point != n.by_comma and n.digits]
        last_marks.update(marks)
        whole_beside += bool(marks) and sum(
            n.digits.isdigit() and bool(n.by_point) for n in numbers
        )
        spaced += sum(" " in number.digits for number in numbers)
    if not last_marks:
        return Convention(".")
    mark = last_marks.most_common(1)[0][0]
    as_decimal, as_group = Convention(mark), Convention("," if mark == "." else ".")
    if len(last_marks) == 1 and spaced > last_marks.total():
        return as_decimal
    usual = locale_to_customs(language).decimal_mark if language else ""
    if len(last_marks) == 1 and whole_beside:
        # A column of decimals is padded with zeros, so whole numbers in it speak for groups.
        return as_group._replace(is_sure=usual != mark or whole_beside > 2)
    if not usual:
        return Convention(".", is_sure=list(last_marks) == [","])
    return Convention(usual, is_sure=language not in _BOTH_MARKS or list(last_marks) == ["."])
