"""The periods that one text mentions, and the text without them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from statmill.lexicon import Lexicon
from statmill.readings.periods.grammar import Atom, Habits, tokens_to_atoms
from statmill.readings.periods.tokens import Tokens, text_to_tokens
from statmill.readings.periods.when import NEVER, When, YearKind

_JOINS = re.compile(r"[-~.;,/:'()&ctvAh]{0,4}")
"""What may stand between the parts of one mention."""
_LEAD = re.compile(r"(?:[ctAhWDE][:;,]?)*$")
_TAIL = re.compile(r";?(?:,?h|A;?(?!x))*")
_AS_BASE = re.compile(r"b[:;(c=]*$")
_BASE_AHEAD = re.compile(r"(?<=[(,])[^(,x]{1,7}=|(?<![-MnoQ;])Y[p=]")
_AS_VERSUS = re.compile(r"v[:;ct]*$")
_LOOSE_ENDS = re.compile(
    r"[(\[][\s,;:./\-–—]*[)\]]|(?<=[(\[])[\s,;:\-–—]+|[\s,;:\-–—]+(?=[,;.)\]])"
)


class Mention(Struct, frozen=True, gc=False):
    when: When = NEVER
    """Empty where only the base of a comparison is named, as in `change since 2019`."""
    since: When = NEVER
    """The other period of a span or a comparison."""
    is_span: bool = False
    weak: bool = False
    start: int = 0
    end: int = 0


@lru_cache(maxsize=50_000)
def find_mentions(text: str, habits: Habits, lexicon: Lexicon) -> tuple[Mention, ...]:
    """The base of an index, as in `2015=100`, is no mention: it is part of the name."""
    tokens = text_to_tokens(text, lexicon)
    mentions = (_run_to_mention(run, tokens) for run in _runs(tokens, habits))
    return tuple(mention for mention in mentions if mention)


def without_mentions(text: str, mentions: Sequence[Mention]) -> str:
    if not mentions:
        return text
    for mention in reversed(mentions):
        text = f"{text[: mention.start]} {text[mention.end :]}"
    return tidy(text)


def tidy(text: str) -> str:
    """Without the punctuation that cutting words out of it has left hanging."""
    text = " ".join(_LOOSE_ENDS.sub("", _LOOSE_ENDS.sub("", text)).split())
    if text.count("(") != text.count(")"):
        text = text.strip("() ")
    return text.strip(" ,;:./-–—|")


def main_mention(mentions: Iterable[Mention]) -> Mention | None:
    """The latest. Where only a base is named beside it, that becomes its `since`."""
    ranked = sorted(
        mentions, key=lambda m: (bool(m.when), m.when.year, m.when.frequency != "A", m.when.order)
    )
    if not ranked:
        return None
    main = ranked[-1]
    for other in ranked[:-1]:
        if not other.when:
            main = replace(main, when=main.when | other.when, since=main.since or other.since)
        elif not (main.when.clashes(other.when) or main.when.within_year):
            main = replace(other, when=other.when | main.when)
    return main


def _runs(tokens: Tokens, habits: Habits) -> Iterator[list[Atom]]:
    run: list[Atom] = []
    for atom in tokens_to_atoms(tokens, habits):
        if run and (
            not _JOINS.fullmatch(tokens.shape, run[-1].last, atom.first)
            or _BASE_AHEAD.match(tokens.shape, atom.first)
        ):
            yield run
            run = []
        run.append(atom)
    if run:
        yield run


def _run_to_mention(run: list[Atom], tokens: Tokens) -> Mention | None:
    shape, first, last = tokens.shape, run[0].first, run[-1].last
    before = shape[:first]
    is_price_year = shape.startswith("p", last) and not run[-1].when.within_year
    if _AS_BASE.search(before) or shape.startswith("=", last) or is_price_year:
        return None
    when, since, is_span = _resolve(run, shape)
    lead = _LEAD.search(before)
    tail = _TAIL.match(shape, last)
    assert lead and tail  # Both match the empty string.
    if "E" in lead[0] and when.month:
        when, since, is_span = _year_ended(when)
    if _AS_VERSUS.search(before) and not since:
        when, since = NEVER, when
    weak = len(run) == 1 and run[0].weak
    start, end = tokens.items[lead.start()].start, tokens.items[tail.end() - 1].end
    return Mention(when, since, is_span, weak, start, end)


def _year_ended(end: When) -> tuple[When, When, bool]:
    """`Year ended 30 June 2021` spans the twelve months up to that day."""
    first = When(end.year and end.year - (end.month < 12), month=end.month % 12 + 1)
    return When(end.year, month=end.month), first, True


def _resolve(run: list[Atom], shape: str) -> tuple[When, When, bool]:
    """The period, the other one of its span or comparison, and whether they make a span."""
    periods, joins = [run[0].when], ""
    for previous, atom in pairwise(run):
        if periods[-1].clashes(atom.when):
            periods.append(atom.when)
            joins = shape[previous.last : atom.first]
        else:
            periods[-1] |= atom.when
    if len(periods) == 1:
        since = next((atom.since for atom in run if atom.since), NEVER)
        return periods[0], since, bool(since)
    first, last = periods[0], periods[-1]
    if not last.within_year:
        last |= first.within_year
    is_span = bool(re.search("[-~t]", joins)) and "v" not in joins
    first, last = _share_year(first, last, is_span)
    if first.year and first.order > last.order:
        return first, last, False
    if not first.year and not is_span and re.search("[/v]", joins):
        return first, last, False
    return last, first, is_span


def _share_year(first: When, last: When, is_span: bool) -> tuple[When, When]:
    """`Nov-Jan 2021` and `2020 Nov-Jan` print one year for two periods."""
    turns = is_span and first.last_month > last.last_month
    if last.year and not first.year and last.kind is YearKind.CALENDAR:
        first = replace(first, year=last.year - turns)
    elif first.year and not last.year:
        is_calendar = first.kind is YearKind.CALENDAR
        last = replace(last, year=first.year + (turns and is_calendar), kind=first.kind)
        first = first if is_calendar else first.within_year
    return first, last
