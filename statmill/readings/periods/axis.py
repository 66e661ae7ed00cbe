"""The periods in the labels of a table's rows, or of its columns, read together."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from statmill.lexicon import Lexicon
from statmill.readings.frame import Level, Path
from statmill.readings.marks import split_marks
from statmill.readings.periods.habits import (
    Habits,
    Numerals,
    bare_frequency,
    labels_to_habits,
    labels_to_numerals,
)
from statmill.readings.periods.mentions import (
    Mention,
    find_mentions,
    introduces_base,
    main_mention,
    tidy,
    without_mentions,
)
from statmill.readings.periods.timing import CUMULATIVE, UNTIMED, Timing, text_to_measure
from statmill.readings.periods.tokens import text_to_tokens
from statmill.readings.periods.when import NEVER, When

_ROUNDS = frozenset("PEFA")
"""The statuses that a label can give a period: provisional, estimate, forecast and final."""
_LONGEST_LABEL = 16
"""Words. A date in a longer label is a remark."""
_MOST_ROWS = 0.8
"""The share of the rows that must be dated before a doubtful date among them is believed."""
_SIZE = re.compile(r"N|n[,.]?N|[Yn,.]*N[-~t].*|.*[-~t][n,.]*N")


class Dated(NamedTuple):
    """A path of labels with its period taken out."""

    timing: Timing
    rest: tuple[str, ...]
    whole: tuple[str, ...]
    """With the period left in, for where it names the series and does not date it."""
    marks: tuple[str, ...]


class _Label(NamedTuple):
    text: str
    """Without its note marks."""
    rest: str
    """Without its period too."""
    marks: tuple[str, ...]
    heading: str
    mention: Mention | None = None
    status: str = ""
    is_status: bool = False
    """Whether `rest` says no more than its status."""


def date_paths(
    paths: Sequence[Path],
    habits: Habits,
    lexicon: Lexicon,
    *,
    are_rows: bool,
    years_across: bool = False,
) -> list[Dated]:
    levels = {level for path in paths for level in path}
    bare = {level: _without_marks(level.text, lexicon)[0] for level in levels}
    habits = labels_to_habits(([bare[level] for level in path] for path in paths), habits, lexicon)
    numerals = labels_to_numerals(set(bare.values()), years_across, lexicon)
    read = {level: _read_level(level, habits, numerals, lexicon) for level in levels}
    labelled = [tuple(read[level] for level in path) for path in paths]
    if false := _false_periods(labelled, are_rows, lexicon):
        undated = {old: _Label(old.text, old.text, old.marks, old.heading) for old in false}
        labelled = [tuple(undated.get(label, label) for label in path) for path in labelled]
    return _attach_companions(_told_apart(labelled, lexicon), lexicon)


def _told_apart(labelled: Sequence[tuple[_Label, ...]], lexicon: Lexicon) -> list[Dated]:
    """Leaves in the labels a status or a note mark that is all that differs between two of them.

    Such are `2021 Actual` and `2021 Forecast`, or `Replies*` and `Replies**`.
    """
    dated = [_path_to_dated(path, False, lexicon) for path in labelled]
    variants = defaultdict(list)
    for each in set(dated):
        variants[each.rest, each.timing.when].append(each)
    by_status = {
        key for key, group in variants.items() if len({d.timing.status for d in group}) > 1
    }
    by_marks = {
        key[0]
        for key, group in variants.items()
        if len({d.marks for d in group}) > 1 and key not in by_status
    }
    for index, each in enumerate(dated):
        if (each.rest, each.timing.when) in by_status:
            dated[index] = _path_to_dated(labelled[index], True, lexicon)
        elif each.rest in by_marks and each.marks:
            dated[index] = each._replace(
                rest=(*each.rest[:-1], " ".join((*each.rest[-1:], *each.marks)))
            )
    return dated


def _attach_companions(dated: Sequence[Dated], lexicon: Lexicon) -> list[Dated]:
    """A `% change` that recurs under the same period belongs to the label before it."""
    counts = Counter((each.rest, each.timing.when) for each in dated)
    result: list[Dated] = []
    owner = None
    for each in dated:
        if counts[each.rest, each.timing.when] == 1:
            owner = each
        elif (
            owner
            and each.rest
            and not (owner.timing.when and not each.timing.when)
            and _is_derived(each.rest[-1], lexicon)
        ):
            timing = each.timing | Timing(measure=owner.timing.measure)
            each = each._replace(timing=timing, rest=(*owner.rest, each.rest[-1]))
        result.append(each)
    return result


def _is_derived(text: str, lexicon: Lexicon) -> bool:
    return "%" in text or any(lexicon[kind].occurs_in(text) for kind in ("change", "ratio"))


@lru_cache(maxsize=50_000)
def _read_level(level: Level, habits: Habits, numerals: Numerals, lexicon: Lexicon) -> _Label:
    text, marks = _without_marks(level.text, lexicon)
    marks += level.marks
    if bare := bare_frequency(text, level.heading, numerals, lexicon):
        habits = replace(habits, bare=bare)
    mentions = find_mentions(text, habits, lexicon) if text.count(" ") < _LONGEST_LABEL else ()
    rest, mention = without_mentions(text, mentions), main_mention(mentions)
    word = rest.strip("()[] ")
    status = lexicon["status"].meaning(word)
    if not mention:
        return _Label(text, rest, marks, level.heading, None, status, status in _ROUNDS)
    if not mention.since and introduces_base(level.heading, lexicon):
        mention = replace(mention, when=NEVER, since=mention.when)
    if len(word) == 1 and word.isalpha():
        rest, marks = "", (*marks, word)
    letters = (lexicon["status_letter"].meaning(mark) for mark in marks)
    is_status = status in _ROUNDS
    status = status if is_status else next(filter(None, letters), "")
    return _Label(text, rest, marks, level.heading, mention, status, is_status)


@lru_cache(maxsize=50_000)
def _without_marks(text: str, lexicon: Lexicon) -> tuple[str, tuple[str, ...]]:
    """Nor the `(continued)` of a heading that is printed again."""
    term = lexicon["continued"].find(text)
    if term and re.search(r"[(\-–—,] ?$", text[: term.start]) and len(text) - term.end <= 2:
        text = tidy(text[: term.start])
    return split_marks(text)


def _false_periods(
    paths: Sequence[Sequence[_Label]], are_rows: bool, lexicon: Lexicon
) -> set[_Label]:
    """The labels that the others show to be names, codes or sizes. Rows have more of those."""
    labels = {label for path in paths for label in path}
    dated = {label: label.mention for label in labels if label.mention}
    if not dated:
        return set()
    shapes = [text_to_tokens(label.text, lexicon).shape for label in labels]
    has_sizes = sum(bool(_SIZE.fullmatch(shape)) for shape in shapes) > 1
    # Q5 makes quintiles of Q1 to Q4, and M1 to M3 alone are measures of money.
    months = {m.when.month for label, m in dated.items() if re.fullmatch(r"[Mm]\d", label.text)}
    has_codes = any(label.text == "Q5" for label in labels) or 0 < max(months, default=0) <= 4
    share = sum(any(label.mention for label in path) for path in paths) / len(paths)
    is_list = not are_rows or share >= _MOST_ROWS
    plain = [m for label, m in dated.items() if not label.rest or label.is_status]
    plain_parts = sum(bool(mention.when.within_year) for mention in plain)

    def is_period(label: _Label, mention: Mention) -> bool:
        is_plain = not label.rest or label.is_status
        if mention.weak and not is_plain and not mention.when.year:
            return plain_parts > 0 and label.text[: mention.start].strip()[-1:] in "(-–,"
        if mention.weak:
            return not has_codes and (is_list or (plain_parts > 1 and not mention.when.year))
        if mention.when.year or mention.since.year:
            return bool(mention.when.within_year) or not has_sizes
        return is_list or (is_plain and plain_parts > 1)

    return {label for label, mention in dated.items() if not is_period(label, mention)}


@lru_cache(maxsize=50_000)
def _path_to_dated(path: tuple[_Label, ...], keep_status: bool, lexicon: Lexicon) -> Dated:
    whole = tuple(label.text for label in path)
    timing, rest = _words_to_timing([label.rest for label in path], lexicon), []
    is_dated = any(label.mention for label in path)
    for label in reversed(path):
        mention, text = label.mention, label.rest
        if mention and timing.when.clashes(mention.when):
            timing, text = _join_periods(
                timing, label, mention.when, label.heading == path[-1].heading
            )
        elif mention:
            is_plain = not label.rest or label.is_status
            timing |= Timing(mention.when, mention.since, mention.is_span, is_plain=is_plain)
        elif timing.when and _heads_periods(text, lexicon):
            text = ""
        if is_dated and (label.is_status or (mention and label.status)):
            timing |= Timing(status=label.status)
            text = "" if label.is_status and not keep_status else text
        if text and (not timing.measure or tidy(lexicon["to_date"].remove_from(text))):
            rest.append(text)
    marks = tuple(mark for label in path for mark in label.marks)
    return Dated(timing, tuple(reversed(rest)), whole, marks)


def _join_periods(
    inner: Timing, label: _Label, outer: When, is_same_column: bool
) -> tuple[Timing, str]:
    """A label whose period differs from the one under it. Also gives what it adds to the name."""
    if label.rest and not label.is_status:
        return inner, label.text
    if is_same_column:  # An earlier row that was only set in bold, or a header's first deck.
        return inner, ""
    if outer.frequency != inner.when.frequency or inner.since:
        return inner, label.text
    if outer.order > inner.when.order:  # `Mar 21` over `Feb 21`, as a fraction.
        return replace(inner, when=outer | inner.when, since=inner.when), ""
    if outer.day:  # The first day of a week, beside its last.
        return replace(inner, since=outer, is_span=True), ""
    return inner, label.text


def _words_to_timing(texts: Sequence[str], lexicon: Lexicon) -> Timing:
    timing = UNTIMED
    for text in filter(None, texts):
        timing |= _word_timing(text, lexicon)
    return timing


@lru_cache(maxsize=50_000)
def _word_timing(text: str, lexicon: Lexicon) -> Timing:
    """What the words of a label say that are no period themselves."""
    is_cumulative = lexicon["cumulative"].begins(text)
    return Timing(
        is_change=lexicon["change"].occurs_in(text),
        names_year=bool(re.fullmatch(r"A[A/;]*", text_to_tokens(text, lexicon).shape)),
        measure=text_to_measure(text, lexicon) or (CUMULATIVE if is_cumulative else ""),
    )


def _heads_periods(text: str, lexicon: Lexicon) -> bool:
    shape = text_to_tokens(text, lexicon).shape
    is_span = re.fullmatch(r"[ASQmWDE][ASQmWDc/,;]*", shape)
    return bool(is_span) or lexicon["period_heading"].is_all_of(text)
