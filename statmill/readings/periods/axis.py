"""The periods in the labels of a table's rows, or of its columns, read together."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from statmill.lexicon import Lexicon
from statmill.readings.frame import Path
from statmill.readings.marks import split_marks
from statmill.readings.periods.grammar import Habits
from statmill.readings.periods.habits import bare_frequency, labels_to_habits, roman_frequency
from statmill.readings.periods.mentions import (
    Mention,
    find_mentions,
    main_mention,
    tidy,
    without_mentions,
)
from statmill.readings.periods.tokens import text_to_tokens
from statmill.readings.periods.when import NEVER, When

YEAR_TO_DATE = "year to date"
FISCAL_YEAR_TO_DATE = "fiscal year to date"
CUMULATIVE = "cumulative"

_NOT_A_YEAR = re.compile(r"^(?:N|n,N)(?:[-~t][NY])?$|^Y[-~t]N$|^N[-~t]Y$")


class Timing(Struct, frozen=True, gc=False, cache_hash=True):
    """What a path of labels says of time."""

    when: When = NEVER
    since: When = NEVER
    is_span: bool = False
    is_change: bool = False
    is_plain: bool = False
    """Whether its period is a label by itself, not some words within one."""
    names_year: bool = False
    """Whether it says `Year` or `Annual` and no more."""
    measure: str = ""
    status: str = ""


class Dated(NamedTuple):
    """A path of labels with the period taken out."""

    timing: Timing
    rest: tuple[str, ...]
    whole: tuple[str, ...]
    """With the period left in, for where it names the series and does not date it."""
    marks: tuple[str, ...]


class _Label(NamedTuple):
    text: str
    marks: tuple[str, ...]
    mention: Mention | None = None
    rest: str = ""
    status: str = ""
    status_words: str = ""


def date_paths(
    paths: Sequence[Path],
    habits: Habits,
    lexicon: Lexicon,
    *,
    down: bool,
    years_across: bool = False,
) -> list[Dated]:
    """`down` is true for rows, whose labels are more often names that only look like periods."""
    levels = list(dict.fromkeys(level for path in paths for level in path))
    texts = [level.text for level in levels]
    habits = labels_to_habits(texts, habits, lexicon)
    romans = roman_frequency(texts, years_across, lexicon)
    labels = {}
    for level in levels:
        bare = bare_frequency(level.text, level.heading, romans, lexicon)
        labels[level] = _read_label(
            level.text, level.marks, replace(habits, bare=bare) if bare else habits, lexicon
        )
    accepted = _accept([[labels[level] for level in path] for path in paths], down, lexicon)
    dated = [_path_to_dated(path, lexicon, keep_status=False) for path in accepted]
    statuses = Counter(
        key[:-1] for key in {(d.rest, d.timing.when, d.timing.status) for d in dated}
    )
    return [
        # `2021 Actual` beside `2021 Forecast`: here the status is what tells the series apart.
        _path_to_dated(path, lexicon, keep_status=True)
        if statuses[d.rest, d.timing.when] > 1 and d.timing.status
        else d
        for path, d in zip(accepted, dated, strict=True)
    ]


def text_to_measure(text: str, lexicon: Lexicon) -> str:
    if not lexicon["to_date"].occurs_in(text):
        return ""
    return FISCAL_YEAR_TO_DATE if lexicon["fiscal_to_date"].occurs_in(text) else YEAR_TO_DATE


@lru_cache(maxsize=50_000)
def _read_label(printed: str, raised: tuple[str, ...], habits: Habits, lexicon: Lexicon) -> _Label:
    text, marks = split_marks(printed)
    marks += raised
    mentions = find_mentions(text, habits, lexicon)
    rest = without_mentions(text, mentions)
    status = lexicon["status"].meaning(rest.strip("()[] "))
    if mentions:
        letters = [lexicon["status_letter"].meaning(word.strip("()[] ")) for word in (rest, *marks)]
        marks += (rest.strip("()[] "),) if letters[0] else ()
        status = status or letters[0]
        if status in set("PEFA"):
            return _Label(text, marks, main_mention(mentions), "", status, rest)
        status = next(filter(None, letters), "")
        return _Label(text, marks, main_mention(mentions), rest, status)
    return _Label(text, marks, None, text, *((status, text) if status in set("PEFA") else ()))


def _accept(paths: list[list[_Label]], down: bool, lexicon: Lexicon) -> list[list[_Label]]:
    """Drops the mentions that the other labels show to be names, codes or sizes."""
    labels = {label for path in paths for label in path}
    mentioning = [(label, label.mention) for label in labels if label.mention]
    if not mentioning:
        return paths
    shapes = [text_to_tokens(label.text, lexicon).shape for label in labels if not label.mention]
    has_sizes = sum(bool(_NOT_A_YEAR.search(shape)) for shape in shapes) > 1
    has_codes = any(re.fullmatch(r"[QSm]n", shape) for shape in shapes) or _are_aggregates(
        mentioning
    )
    share = sum(any(label.mention for label in path) for path in paths) / len(paths)
    plain_parts = sum(not label.rest and bool(m.when.within_year) for label, m in mentioning)

    def is_period(label: _Label, mention: Mention) -> bool:
        if mention.weak and (has_codes or (down and share < 0.5 and plain_parts < 3)):
            return False
        if mention.weak and label.rest and not mention.when.year:
            return plain_parts > 0 and label.text[: mention.start].strip()[-1:] in "(-–,"
        if mention.when.year or mention.since.year:
            return not (has_sizes and not mention.when.within_year)
        return not down or share >= 0.8 or (not label.rest and (plain_parts > 1 or share >= 0.5))

    rejected = {label for label, mention in mentioning if not is_period(label, mention)}
    return [
        [
            _Label(label.text, label.marks, None, label.text) if label in rejected else label
            for label in path
        ]
        for path in paths
    ]


def _are_aggregates(mentioning: Sequence[tuple[_Label, Mention]]) -> bool:
    """`M1, M2, M3` are measures of money unless there are more of them."""
    numbers = [m.when.month for label, m in mentioning if re.fullmatch(r"[Mm]\d", label.text)]
    return bool(numbers) and max(numbers) <= 4


def _path_to_dated(path: Sequence[_Label], lexicon: Lexicon, keep_status: bool) -> Dated:
    timing = _path_to_timing(tuple(label.text for label in path), lexicon)
    rest: list[str] = []
    for label in reversed(path):
        mention = label.mention
        if mention and not timing.when.clashes(mention.when):
            timing = _add_mention(timing, mention, label)
            text = label.status_words if keep_status and label.status_words else label.rest
        elif timing.when and _heads_periods(label.text, lexicon):
            text = ""
        elif label.status_words and not mention and any(other.mention for other in path):
            timing, text = replace(timing, status=label.status), label.text * keep_status
        else:
            text = label.text
        if tidy(lexicon["to_date"].remove_from(text) if timing.measure else text) or (
            text == label.text != "" and not timing.measure
        ):
            rest.insert(0, text)
    whole = tuple(label.text for label in path)
    return Dated(timing, tuple(rest), whole, tuple(mark for label in path for mark in label.marks))


def _add_mention(timing: Timing, mention: Mention, label: _Label) -> Timing:
    return replace(
        timing,
        when=timing.when | mention.when,
        since=timing.since or mention.since,
        is_span=timing.is_span or mention.is_span,
        is_plain=timing.is_plain or not label.rest,
        status=timing.status or label.status,
    )


@lru_cache(maxsize=50_000)
def _path_to_timing(texts: tuple[str, ...], lexicon: Lexicon) -> Timing:
    """What the words say that are no period themselves."""
    text = " ".join(texts)
    measure = text_to_measure(text, lexicon)
    is_cumulative = any(lexicon["cumulative"].begins(level) for level in texts)
    return Timing(
        is_change=lexicon["change"].occurs_in(text),
        names_year=any(re.fullmatch(r"A+;?", text_to_tokens(t, lexicon).shape) for t in texts),
        measure=measure or CUMULATIVE * is_cumulative,
    )


def _heads_periods(text: str, lexicon: Lexicon) -> bool:
    shape = text_to_tokens(text, lexicon).shape
    return bool(re.fullmatch(r"[ASQmWDE][ASQmWDc/,;]*", shape)) or lexicon[
        "period_heading"
    ].is_all_of(text)
