"""An edition's title and date."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from statmill.lexicon import Lexicon
from statmill.model.layout import BlockKind, PageLayout
from statmill.model.reading import TableRecord
from statmill.readings.periods.canonical import when_to_period
from statmill.readings.periods.grammar import Habits
from statmill.readings.periods.mentions import find_mentions, main_mention
from statmill.readings.periods.when import NEVER, When
from statmill.readings.titles import read_title

_FRONT_PAGES = 3
"""A cover, its back and a title page."""
_LINE_CHARACTERS = 160
"""Longer text is prose, whose dates are those of other things."""
_LEAD_CHARACTERS = 40
"""How far before a date the word `published` may stand."""
_COMPACT_DATES = (
    (
        r"(?<!\d)((?:19|20)\d\d)[-_. ]?(0[1-9]|1[0-2])[-_. ]?(0[1-9]|[12]\d|3[01])(?:T?\d{4,6})?(?!\d)",
        r" \1-\2-\3 ",
    ),
    (r"(?<!\d)(0[1-9]|[12]\d|3[01])[_ ]?(0[1-9]|1[0-2])[_ ]?((?:19|20)\d\d)(?!\d)", r" \3-\2-\1 "),
    (r"(?<!\d)((?:19|20)\d\d)[_. ]?(0[1-9]|1[0-2])(?![\d-])", r" \1/\2 "),
    (r"(?<![\d-])(0[1-9]|1[0-2])[_ ]?((?:19|20)\d\d)(?!\d)", r" \1/\2 "),
)


class Imprint(NamedTuple):
    """What the front pages say of the edition."""

    title: str = ""
    issued: When = NEVER
    """Its date, to the day or the month."""
    subject: When = NEVER
    """The period that its title names."""


def read_imprint(layouts: Sequence[PageLayout], habits: Habits, lexicon: Lexicon) -> Imprint:
    front = [block for layout in layouts[:_FRONT_PAGES] for block in layout.blocks]
    headings = [block for block in front if block.kind is BlockKind.HEADING]
    titles = [(b, *read_title(b.text, habits, lexicon)) for b in headings]
    worded = [
        (block, timing) for block, timing, wording in titles if any(map(str.isalpha, wording))
    ]
    first_page = [pair for pair in worded if pair[0].page == worded[0][0].page]
    title = next(
        (b.text for b, t in first_page if t.when.year), first_page[0][0].text if first_page else ""
    )
    title = title or next((block.table.title for block in front if block.table), "")
    dates = list(_printed_dates(layouts[:_FRONT_PAGES], habits, lexicon))
    issued = min(dates, key=lambda pair: pair[0], default=(0, NEVER))[1]
    return Imprint(title, issued, read_title(title, habits, lexicon)[0].when)


def _printed_dates(
    layouts: Sequence[PageLayout], habits: Habits, lexicon: Lexicon
) -> Iterator[tuple[tuple[bool, int, int], When]]:
    """Each with its rank: one called the date of issue, else the first page's finest."""
    for layout in layouts:
        for block in layout.blocks:
            if block.table or block.kind in (BlockKind.CAPTION, BlockKind.FIGURE):
                continue
            text = block.text[: 10 * _LINE_CHARACTERS]
            for mention in find_mentions(text, habits, lexicon):
                when = mention.when
                lead = text[max(0, mention.start - _LEAD_CHARACTERS) : mention.start]
                if not (when.year and when.within_year and when_to_period(when)) or when.doubt:
                    continue
                if lexicon["next_edition"].occurs_in(lead) or lexicon["source"].begins(text):
                    continue
                is_line = len(text) <= _LINE_CHARACTERS and block.kind is not BlockKind.FOOTNOTE
                is_sentence = (
                    block.kind in (BlockKind.PARAGRAPH, BlockKind.LIST)
                    and len(text) - (mention.end - mention.start) > 2 * _LEAD_CHARACTERS
                )
                if lexicon["published"].occurs_in(lead) and (
                    is_line or mention.start < _LEAD_CHARACTERS
                ):
                    yield (False, layout.number, not when.day), when
                elif is_line and not is_sentence:
                    yield (True, layout.number, not when.day), when


def file_name_to_when(name: str, habits: Habits, lexicon: Lexicon) -> When:
    text = re.sub(r"\.\w{2,4}$", "", name)
    for pattern, spelled in _COMPACT_DATES:
        text, count = re.subn(pattern, spelled, text, count=1)
        if count:
            break
    mentions = find_mentions(
        text.replace("_", " "), Habits(habits.day_first, months_follow_years=bool(count)), lexicon
    )
    main = main_mention(
        m for m in mentions if m.when.year and not m.when.doubt and when_to_period(m.when)
    )
    return main.when if main else NEVER


def choose_date(printed: When, named: When) -> tuple[When, str]:
    """The printed date, else that of the file's name, which may also add the day to a month."""
    if not printed:
        return named, "file name" if named else ""
    if printed.frequency == "M" and named.day and not printed.clashes(named):
        return named, "printed"
    return printed, "printed"


def when_to_date(when: When) -> date | None:
    """A month or a year stands for its first day."""
    period = when_to_period(when)
    return period and (period.start or date(when.year - 1, 1, 1))


def latest_period_end(tables: Sequence[TableRecord]) -> date | None:
    periods = {
        reading.period
        for table in tables
        for reading in table.readings
        if reading.obs_status != "F" and reading.value is not None
    }
    return max(
        (p.end or date(int(p.text.removeprefix("FY")[:4]), 12, 31) for p in periods if p),
        default=None,
    )
