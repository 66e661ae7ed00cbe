"""What a title or a heading says of time, and its wording without what changes by edition."""

import re
from functools import lru_cache

from statmill.lexicon import Lexicon, fold
from statmill.readings.marks import split_marks
from statmill.readings.periods.axis import Timing, text_to_measure
from statmill.readings.periods.grammar import Habits
from statmill.readings.periods.mentions import (
    Mention,
    find_mentions,
    main_mention,
    tidy,
    without_mentions,
)

_NUMBER = r"(?:n°|no\.?|nr\.?|№)? ?(?:[a-z]{0,3}[-.]?\d+(?:[-.]\d+)*[a-z]?|[ivxl]+(?:[-.]\d+)*|[a-z])\b(?: ?\([a-z]\))?"


@lru_cache(maxsize=5_000)
def read_title(title: str, habits: Habits, lexicon: Lexicon) -> tuple[Timing, str]:
    """Its period, and its wording without that period, its number and its note marks."""
    text = split_marks(_without_number(title, lexicon))[0]
    mentions = [m for m in find_mentions(text, habits, lexicon) if _is_period(m, text)]
    wording = tidy(lexicon["continued"].remove_from(without_mentions(text, mentions)))
    main = main_mention(mentions) or Mention()
    timing = Timing(
        main.when,
        main.since if main.when else main.when,
        main.is_span,
        is_plain=bool(mentions) and not wording,
        measure=text_to_measure(text, lexicon),
    )
    return timing, wording


def _without_number(title: str, lexicon: Lexicon) -> str:
    caption = lexicon["caption"].regex
    match = re.search(
        rf"^\W*{caption}\.? ?{_NUMBER}[.:\s]*|(?<= ){caption} {_NUMBER}\W*$", fold(title)
    )
    if match:
        return title[: match.start()] + title[match.end() :]
    return re.sub(r"^\s*\d\d?(?:\.\d\d?){1,3}\.?\s+(?!\d)(?=\w)", "", title)


def _is_period(mention: Mention, text: str) -> bool:
    """A short month or a code such as `M1` counts only at the end: `Receipts in May`."""
    if not mention.weak or mention.when.year:
        return True
    return (
        text[mention.start : mention.end] != text[mention.start : mention.end].lower()
        and not text[mention.end :].strip()[:1].isalnum()
    )
