"""Name series as an analyst would search for them."""

import textwrap
from collections import Counter
from collections.abc import Callable, Sequence

from statmill.lexicon import fold
from statmill.model.reading import PATH_SEPARATOR
from statmill.series.threads import Thread
from statmill.series.thresholds import LIMITS

_FREQUENCIES = {
    "A": "annual",
    "S": "half-yearly",
    "Q": "quarterly",
    "M": "monthly",
    "W": "weekly",
    "D": "daily",
}


def name_series(threads: Sequence[Thread]) -> list[str]:
    """A name for each, which says more only where it would otherwise be shared."""
    details: list[list[str]] = [[] for _ in threads]
    stems = [_stem(thread) for thread in threads]
    names = list(stems)
    for detail in _DETAILS:
        uses = Counter(names)
        shared = {at: detail(threads[at]) for at, name in enumerate(names) if uses[name] > 1}
        kinds = Counter(name for name, _ in {(names[at], text) for at, text in shared.items()})
        for at, text in shared.items():
            if text and kinds[names[at]] > 1:
                details[at].append(text)
        names = [f"{s} ({', '.join(d)})" if d else s for s, d in zip(stems, details, strict=True)]
    seen: Counter[str] = Counter()
    for at, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            names[at] = f"{name} #{seen[name]}"
    return names


def _stem(thread: Thread) -> str:
    """What it measures comes first, because a list of one table's series repeats the title."""
    paths = (label.split(PATH_SEPARATOR) for label in (thread.row, thread.column))
    row, column = (": ".join(dict.fromkeys(level.strip(" :.") for level in p)) for p in paths)
    title = textwrap.shorten(
        thread.title or thread.document_title, LIMITS.name_title_length, placeholder="…"
    ).strip(" :.,-")
    labels = [label for label in dict.fromkeys((row, column)) if label]
    if fold(thread.place.measure) not in fold(" ".join((*labels, title))):
        labels.append(thread.place.measure)
    subject = ", ".join(labels)
    parts = (subject, "" if fold(title) == fold(subject) else title)
    return " – ".join(filter(None, parts)) or "Unlabelled series"


def _frequency(thread: Thread) -> str:
    if thread.place.calendar in ("FY9", "9/9"):
        return "fiscal years"
    return _FREQUENCIES[thread.points[-1].period.frequency]


_DETAILS: tuple[Callable[[Thread], str], ...] = (
    _frequency,
    lambda thread: thread.place.unit,
    lambda thread: thread.place.row.twin or thread.place.column.twin,
    lambda thread: thread.title if len(thread.title) > LIMITS.name_title_length else "",
    lambda thread: f"to {max(point.period.text for point in thread.points)}",
)
