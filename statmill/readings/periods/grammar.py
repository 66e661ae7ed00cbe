"""The ways in which a date, or a part of one, is written. Patterns are over token classes."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from statmill.readings.periods.tokens import Token, Tokens
from statmill.readings.periods.when import NEVER, When, YearKind

_PARTS = {
    "S": ("half", 2),
    "Q": ("quarter", 4),
    "M": ("month", 12),
    "W": ("week", 53),
    "D": ("day", 31),
}
_YEARS_AHEAD = 25
"""How far past the reference year a two-digit year may lie before it is the century before."""
_LAST_SHORT_YEAR = 2049


class Habits(Struct, frozen=True, cache_hash=True):
    """How a table writes what could be read in two ways."""

    day_first: bool | None = None
    """Whether `03/04/2021` is in April. None if nothing tells."""
    days_follow_months: bool = False
    """Whether `Mar 21` is a day, not a month of 2021."""
    months_follow_years: bool = False
    """Whether `2011-12` is December, not a split year."""
    s_is_week: bool = False
    """Whether `S1` is a week, not a half-year."""
    bare: str = ""
    """The frequency of a number that stands alone, as under the heading `Quarter`."""
    edition_year: int = 0
    """Gives a two-digit year its century. 0 if it is not known."""


class Atom(NamedTuple):
    """What one pattern found, from token `first` up to `last`."""

    when: When
    since: When = NEVER
    """The start of a span that ends with `when`."""
    weak: bool = False
    """Whether codes and ordinary words look the same: `M1`, `01.11.10`, `Mar`."""
    first: int = 0
    last: int = 0


_Found = dict[str, Token]
_Rule = Callable[[_Found, Habits], Atom | None]


def tokens_to_atoms(tokens: Tokens, habits: Habits) -> Iterator[Atom]:
    position = 0
    while start := _ATOM_START.search(tokens.shape, position):
        atom = _atom_at(start.start(), tokens, habits)
        if atom:
            yield atom
        position = atom.last if atom else start.end()


def _atom_at(position: int, tokens: Tokens, habits: Habits) -> Atom | None:
    for pattern, rule in _RULES:
        if match := pattern.match(tokens.shape, position):
            found = {
                name: tokens.items[match.start(name)] for name in pattern.groupindex if match[name]
            }
            if atom := rule(found, habits):
                return atom._replace(first=position, last=match.end())
    return None


def _year(token: Token, habits: Habits) -> int:
    """0 for a single digit, which is never a year."""
    if token.length != 2:
        return token.value if token.length == 4 else 0
    latest = habits.edition_year + _YEARS_AHEAD if habits.edition_year else _LAST_SHORT_YEAR
    return latest - (latest - token.value) % 100


def _part(frequency: str, number: int) -> When:
    name, most = _PARTS[frequency]
    return When(**{name: number}) if 1 <= number <= most else NEVER  # type: ignore[arg-type]


def _day(year: int, month: int, day: int, doubt: str = "") -> When:
    return (
        When(year, month=month, day=day, doubt=doubt)
        if 1 <= month <= 12 and 1 <= day <= 31
        else NEVER
    )


def _iso_date(found: _Found, habits: Habits) -> Atom | None:
    when = _day(found["year"].value, found["month"].value, found["day"].value)
    return Atom(when) if when else None


def _numeric_date(found: _Found, habits: Habits) -> Atom | None:
    a, b = found["a"].value, found["b"].value
    year = _year(found["year"], habits) if "year" in found else 0
    if not year and ("year" in found or habits.bare != "D"):
        return None
    is_short = "year" in found and found["year"].length == 2
    if is_short and "point" in found and found["a"].length + found["b"].length < 4:
        return None
    day_first = a > 12 or (b <= 12 and ("point" in found or habits.day_first is not False))
    is_open = habits.day_first is None and "point" not in found and a != b and max(a, b) <= 12
    doubt = "its date may be day first or month first; set the collection's locale" * is_open
    when = _day(year, b, a, doubt) if day_first else _day(year, a, b, doubt)
    return Atom(when, weak=is_short and "point" in found) if when else None


def _year_pair(found: _Found, habits: Habits) -> Atom | None:
    first, second = found["a"].value, found["b"]
    last = second.value if second.length == 4 else first + (second.value - first) % 100
    may_be_month = second.length <= 2 and 1 <= second.value <= 12 and "dash" not in found
    if may_be_month and (habits.months_follow_years or last != first + 1 or second.length == 1):
        return Atom(When(first, month=second.value))
    if second.length == 1 or (second.length == 4 and last != first + 1):
        return None
    if last == first + 1:
        return Atom(When(last, kind=YearKind.SPLIT))
    if second.value == (first - 1) % 100:
        return Atom(When(first), When(first - 1))
    return Atom(When(last), When(first))


def _short_split_year(found: _Found, habits: Habits) -> Atom | None:
    first, last = _year(found["a"], habits), _year(found["b"], habits)
    if not first or last != first + 1:
        return None
    return Atom(When(last, kind=YearKind.SPLIT), weak="fiscal" not in found)


def _fiscal_year(found: _Found, habits: Habits) -> Atom:
    year = _year(found["year"], habits) if "year" in found else 0
    return Atom(When(year, kind=YearKind.FISCAL))


def _two_short_years(found: _Found, habits: Habits) -> Atom | None:
    """`Mar 21-20` compares two years, and `Mar 15-21` is as likely to be a week."""
    first, last = sorted((_year(found["a"], habits), _year(found["b"], habits)))
    month = found["month"].value if "month" in found else 0
    ascends = found["a"].value < found["b"].value
    if not first or (month and ascends and last != habits.edition_year):
        return None
    return Atom(When(last, month=month), When(first, month=month))


def _numbered_month(found: _Found, habits: Habits) -> Atom | None:
    if habits.bare in ("Q", "S", "W"):
        part = _part(habits.bare, found["month"].value)
    else:
        part = _part("M", found["month"].value)
    return Atom(When(found["year"].value) | part) if part else None


def _numbered_part(frequency: str) -> _Rule:
    def rule(found: _Found, habits: Habits) -> Atom | None:
        number = found["number"].value
        is_week = frequency == "S" and (number > 2 or habits.s_is_week)
        part = _part("W" if is_week else frequency, number)
        year = _year(found["year"], habits) if "year" in found else 0
        if not part or ("year" in found and not year):
            return None
        return Atom(When(year) | part, weak=found["word"].length == 1)

    return rule


def _quarter_by_month(found: _Found, habits: Habits) -> Atom | None:
    quarter, remainder = divmod(found["month"].value, 3)
    return None if remainder else Atom(When(quarter=quarter))


def _named_day(found: _Found, habits: Habits) -> Atom | None:
    year = _year(found["year"], habits) if "year" in found else 0
    when = _day(year, found["month"].value, found["day"].value)
    since = _day(year, when.month, found["since"].value) if "since" in found else NEVER
    return Atom(when, since) if when and (year or "year" not in found) else None


def _month_and_number(found: _Found, habits: Habits) -> Atom | None:
    number = found["day"]
    if number.length == 1 or (habits.days_follow_months and number.value <= 31):
        return _named_day(found, habits)
    return Atom(When(_year(number, habits), month=found["month"].value))


def _month(found: _Found, habits: Habits) -> Atom:
    return Atom(When(month=found["month"].value), weak=found["month"].length <= 3)


def _lone_year(found: _Found, habits: Habits) -> Atom:
    return Atom(When(found["year"].value))


def _bare_number(found: _Found, habits: Habits) -> Atom | None:
    if habits.bare == "A":
        when = When(_year(found["number"], habits))
    else:
        when = _part(habits.bare, found["number"].value) if habits.bare else NEVER
    return Atom(when) if when else None


def _part_rules(frequency: str, before: str) -> Sequence[tuple[str, _Rule]]:
    word = f"(?P<word>{frequency.replace('M', 'm')})"
    short_year = r"(?:[-/']?(?P<year>n)(?![-~./;]?[nMSQ]))?"
    rule = _numbered_part(frequency)
    return (
        (rf"(?P<number>[{before}])[-.;]?{word};?{short_year}", rule),
        (rf"(?P<number>[{before}])[-.;]?{word}", rule),
        (rf"{word}[-.;]?(?P<number>[nR]){short_year}", rule),
        (rf"{word}[-.;]?(?P<number>[nR])", rule),
    )


_NOT_IN_A_NUMBER = r"(?<![nNY][.,])"
_NOT_AFTER_A_NAME = r"(?<!x-)(?<!b)(?<!b;)"
_PATTERNS: Sequence[tuple[str, _Rule]] = (
    (r"(?P<year>Y)([-/.])(?P<month>n)\2(?P<day>n)", _iso_date),
    (r"(?<!n\.)(?P<a>n)(?P<point>\.)(?P<b>n)\.(?P<year>[Yn])(?!\.n)", _numeric_date),
    (r"(?P<a>n)(?P<point>;)(?P<b>n);(?P<year>Y)", _numeric_date),
    (r"(?P<a>n)([-/])(?P<b>n)\2(?P<year>[Yn])", _numeric_date),
    (r"(?P<a>n)(?:/|(?P<point>\.))(?P<b>n)", _numeric_date),
    (r"(?P<year>Y)[-/]?m(?P<month>n)", _numbered_month),
    (r"(?P<a>Y)(?:[-/]|(?P<dash>~))(?P<b>[Yn])(?![-.;]?[MSQ]|[.,]n)", _year_pair),
    (r"(?P<a>Y)[-/~](?P<b>[Yn])(?=M)", _year_pair),
    (r"^(?P<year>Y)[.:](?P<month>n)$", _numbered_month),
    (_NOT_AFTER_A_NAME + r"(?P<month>n)[-/.](?P<year>Y)", _numbered_month),
    (r"(?P<fiscal>F)?(?P<a>n)/(?P<b>n)", _short_split_year),
    (r"(?P<fiscal>F)(?P<a>n)-(?P<b>n)", _short_split_year),
    (r"F(?:[-']?(?P<year>n))?", _fiscal_year),
    (r"(?:(?P<month>M);?|(?<=u))(?P<a>n)[-/](?P<b>n)(?!,?Y)", _two_short_years),
    (r"(?P<year>n)(?P<word>Q)(?P<number>n)$", _numbered_part("Q")),
    *_part_rules("Q", "noR"),
    *_part_rules("S", "noR"),
    (r"(?P<number>o|n(?=;))[;]?(?P<word>W)", _numbered_part("W")),
    (r"(?P<word>W)[-.;]?b?;?(?P<number>n)(?![-.;/c]?[nM])", _numbered_part("W")),
    (r"^(?P<word>m)(?P<number>n)$", _numbered_part("M")),
    (r"(?P<month>M);?Q(?![-.;]?[nR])", _quarter_by_month),
    (r"(?P<since>[no]);?[-~t](?P<day>[no])[;c]?(?P<month>M)", _named_day),
    (r"(?P<day>n)([-/.]?)(?P<month>M);?\2(?P<year>n)(?![-~t]?[nM]|,?Y)", _named_day),
    (_NOT_AFTER_A_NAME + r"(?P<day>[no])[-/.;c]?(?P<month>M)", _named_day),
    (r"(?P<month>M);?(?P<since>[no])[-~t](?P<day>[no])(?!M)", _named_day),
    (r"(?P<month>M)[-.;]?(?P<day>o|n(?=[-,]?Y))", _named_day),
    (r"(?<=Y)(?P<month>M);?(?P<day>n)(?![/)])", _named_day),
    (r"(?P<month>M);?[-~/.']?(?P<day>n)(?![.,]n|/$|[Dmx%])", _month_and_number),
    (r"(?P<month>M)", _month),
    (_NOT_IN_A_NUMBER + r"(?P<year>Y)(?!\.n|[%+])", _lone_year),
    (r"(?P<number>[noR])", _bare_number),
)
_RULES = [(re.compile(pattern), rule) for pattern, rule in _PATTERNS]
_ATOM_START = re.compile("[YnoRMFSQWm]")
