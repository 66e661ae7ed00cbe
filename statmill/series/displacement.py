"""Notice when an edition prints one row's or column's figures under the label of another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from statmill.model.series import Point
from statmill.series.agreement import amount, significant_digits
from statmill.series.threads import Thread
from statmill.series.thresholds import LIMITS


class _Revision(NamedTuple):
    thread: Thread
    before: Point
    after: Point


def find_displacements(threads: Iterable[Thread]) -> dict[str, str]:
    """The readings of lines that have taken over, or lost, earlier values, each with the reason."""
    revisions = [revision for thread in threads for revision in _revisions(thread)]
    vacated: dict[tuple[object, ...], list[_Revision]] = defaultdict(list)
    for revision in revisions:
        if significant_digits(amount(revision.before)) >= LIMITS.displaced_digits:
            vacated[_spot(revision, revision.before)].append(revision)
    moves: dict[tuple[str, ...], list[Thread]] = defaultdict(list)
    for taker in revisions:
        for giver in vacated.get(_spot(taker, taker.after), [])[: LIMITS.candidates]:
            if move := _move(giver.thread, taker.thread):
                moves[taker.after.edition.document_id, *move] += giver.thread, taker.thread
    # The whole of each thread is in doubt in that edition: its new periods have slipped too.
    return {
        point.value_id: f"what an earlier edition printed in {line} “{a}” now stands in “{b}”"
        for (document_id, _, line, a, b), moved in moves.items()
        if len(moved) >= 2 * LIMITS.displaced_values
        for thread in set(moved)
        for point in thread.points
        if point.edition.document_id == document_id
    }


def _revisions(thread: Thread) -> Iterator[_Revision]:
    latest: dict[str, Point] = {}
    for point in thread.points:
        before = latest.get(point.period.text)
        latest[point.period.text] = point
        if before and before.value != point.value and before.value and point.value:
            change = abs(amount(point) / amount(before) - 1)
            if change > LIMITS.displaced_change:
                yield _Revision(thread, before, point)


def _spot(revision: _Revision, point: Point) -> tuple[object, ...]:
    return (
        revision.after.edition.document_id,
        revision.thread.title,
        point.period.text,
        amount(point),
    )


def _move(giver: Thread, taker: Thread) -> tuple[str, str, str, str] | None:
    if giver.place.row == taker.place.row:
        return giver.title, "column", giver.column, taker.column
    if giver.place.column == taker.place.column:
        return giver.title, "row", giver.row, taker.row
    return None
