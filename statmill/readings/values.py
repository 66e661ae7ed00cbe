"""A cell's text as a value, under its table's conventions and legend."""

from decimal import Decimal
from typing import NamedTuple

from statmill.lexicon import Lexicon
from statmill.readings.conventions import Convention, printed_to_value
from statmill.readings.legend import BRACKETS, NEGATIVE, ZERO, Legend, Meaning, explain
from statmill.readings.marks import plain_mark
from statmill.readings.numbers import Kind, Printed

_MISSING = set("QMLON")


class Value(NamedTuple):
    number: Decimal | None
    qualifier: str = ""
    status: str = ""
    notes: tuple[str, ...] = ()
    doubt: str = ""


class Brackets(NamedTuple):
    """What brackets around a number mean where the legend does not say."""

    is_negative: bool
    status: str = ""
    doubt: str = ""


NEGATIVE_BRACKETS = Brackets(is_negative=True)
PLAIN_BRACKETS = Brackets(is_negative=False)
WEAK_BRACKETS = Brackets(is_negative=False, status="U")
UNEXPLAINED_BRACKETS = Brackets(
    True,
    doubt="its brackets may mean a negative or a weak figure; add `()` to the collection's legend",
)


def read_number(
    printed: Printed, convention: Convention, brackets: Brackets, legend: Legend
) -> Value:
    number, doubt = printed_to_value(printed, convention)
    if not (printed.marks or printed.bracketed or printed.aside):
        return Value(number, doubt=doubt)
    status, notes = explain(printed.marks, legend)
    notes += (f"printed with {printed.aside}",) if printed.aside else ()
    if printed.bracketed and number is not None:
        if meaning := legend.get(BRACKETS):
            brackets = Brackets(
                meaning.status == NEGATIVE and brackets is not PLAIN_BRACKETS,
                meaning.status * (meaning.status in set("UBDPFE")),
            )
            notes += (meaning.text,)
        elif not brackets.is_negative:
            notes += ("printed in brackets",)
        if brackets.is_negative and number > 0:
            number, doubt = number.copy_negate(), doubt or brackets.doubt
        status = status or brackets.status
    return Value(number, "", status, notes, doubt)


def read_other(text: str, printed: Printed, legend: Legend, lexicon: Lexicon) -> Value:
    """A bound, a sign, or text where a number should be."""
    if printed.kind is Kind.BOUND:
        return Value(None, qualifier=text)
    if printed.kind is Kind.TEXT or not text:
        return Value(None, status="O", doubt="it stands among numbers and cannot be read as one")
    meaning = legend.get(plain_mark(text)) or _common_meaning(text, lexicon)
    if meaning.status == ZERO:
        return Value(Decimal(0), notes=(meaning.text,))
    return Value(
        None, status=meaning.status if meaning.status in _MISSING else "O", notes=(meaning.text,)
    )


def _common_meaning(text: str, lexicon: Lexicon) -> Meaning:
    word = text.strip("()[] ")
    if lexicon["zero"].is_all_of(word) and not lexicon["missing_sign"].is_all_of(word):
        return Meaning(text, ZERO)
    status = lexicon["missing_sign"].meaning(word) or lexicon["status"].meaning(word)
    return Meaning(f"printed as {text}", status)
