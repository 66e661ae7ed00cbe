"""What a table's labels, taken together, say of how each of them is meant."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from statmill.lexicon import Lexicon
from statmill.readings.periods.grammar import Habits
from statmill.readings.periods.tokens import Tokens, text_to_tokens

_NUMERIC_DATE = re.compile(r"n([-/])n\1[Yn]")
_MONTH_AND_NUMBER = re.compile(r"(?<![no][-/.])(?<![no])M;?[-/.']?n(?![-~/]n|[-,]?Y)")
_YEAR_AND_NUMBER = re.compile(r"Y[-/]n(?![-/.]n)")
_BARE = re.compile(r"(?:Y[-/.:;,]?)?[noR];?(?:[-~][noR])?(?:[-/.]?Y)?|n[./]n;?")
_RECENT_YEARS = 3
"""How far the last year in a table may lie from its edition's, before `Mar 21` is a day."""


def settle_day_order(texts: Iterable[str], habits: Habits, lexicon: Lexicon) -> Habits:
    """A single `25/03/2021` settles every other date."""
    pairs = [
        (tokens.items[match.start()].value, tokens.items[match.start() + 2].value)
        for text in texts
        if "/" in text or "-" in text
        for tokens in [text_to_tokens(text, lexicon)]
        for match in _NUMERIC_DATE.finditer(tokens.shape)
    ]
    orders = {a > 12 for a, b in pairs if min(a, b) <= 12 < max(a, b) <= 31}
    return replace(habits, day_first=orders.pop()) if len(orders) == 1 else habits


def labels_to_habits(texts: Sequence[str], habits: Habits, lexicon: Lexicon) -> Habits:
    tokens = [text_to_tokens(text, lexicon) for text in texts]
    years_and_numbers = [
        (t.items[match.start()].value, t.items[match.end() - 1].value)
        for t in tokens
        for match in _YEAR_AND_NUMBER.finditer(t.shape)
    ]
    months = sum(number <= 12 and number != (year + 1) % 100 for year, number in years_and_numbers)
    return replace(
        settle_day_order(texts, habits, lexicon),
        days_follow_months=_are_days(tokens, habits),
        months_follow_years=2 * months >= len(years_and_numbers) > 0,
        s_is_week=any(t.shape.startswith("Sn") and t.items[1].value > 2 for t in tokens),
    )


def bare_frequency(text: str, heading: str, romans: str, lexicon: Lexicon) -> str:
    """What a label that is just a number counts: whatever its heading names."""
    tokens = text_to_tokens(text, lexicon)
    if not _BARE.fullmatch(tokens.shape):
        return ""
    above = text_to_tokens(heading, lexicon).shape
    named = set(re.findall("[SQmWD]", above)) or set(re.findall("A", above))
    if len(named) == 1 and re.fullmatch(r"(?:[ASQmWDYbc/,;()&]|(?<=[QS])x)+", above):
        return named.pop().upper()
    if re.fullmatch(r"n[./]n;?", tokens.shape):
        return "D" * lexicon["period_heading"].is_all_of(heading)
    return romans if "R" in tokens.shape else ""


def roman_frequency(texts: Sequence[str], years_across: bool, lexicon: Lexicon) -> str:
    """What Roman numerals count. Away from years they number regions and chapters instead."""
    tokens = [text_to_tokens(text, lexicon) for text in texts]
    numerals = {
        item.value
        for t in tokens
        if _BARE.fullmatch(t.shape)
        for letter, item in zip(t.shape, t.items, strict=True)
        if letter == "R"
    }
    years = {t.items[t.shape.index("Y")].value for t in tokens if re.match(r"[R\W]*Y", t.shape)}
    if not numerals or not (years or (years_across and len(numerals) in (4, 12))):
        return ""
    if max(numerals) > 4:
        return "M"
    return "S" if max(numerals) == 2 and len(years) > 2 and _repeats_in_turn(tokens) else "Q"


def _repeats_in_turn(tokens: Sequence[Tokens]) -> bool:
    return {t.items[t.shape.index("R")].value for t in tokens if "R" in t.shape} == {1, 2}


def _are_days(tokens: Sequence[Tokens], habits: Habits) -> bool:
    """Whether the numbers in `Mar 19, Mar 20, Mar 21` are days rather than years."""
    found = [
        (t.items[match.start()].value, t.items[match.end() - 1], match[0])
        for t in tokens
        for match in _MONTH_AND_NUMBER.finditer(t.shape)
    ]
    if not found or any(n.value > 31 or n.value == 0 or "'" in shape for _, n, shape in found):
        return False
    if any(number.length == 1 for _, number, _ in found):
        return True
    if any(shape not in ("Mn", "M;n") for _, _, shape in found):
        return False
    if (
        any(re.fullmatch(r"Y;?", t.shape) for t in tokens)
        and len({n.value for _, n, _ in found}) > 3
    ):
        return True
    latest = max(number.value for _, number, _ in found)
    return bool(habits.edition_year) and abs(latest - habits.edition_year % 100) > _RECENT_YEARS
