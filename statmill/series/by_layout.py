"""Link each thread that an edition begins to one that it ends, by their place in their tables."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from statmill.series.agreement import Agreement, Fit, judge_values, shared_values
from statmill.series.alignment import Alignment, Match
from statmill.series.clusters import Cluster, Clusters
from statmill.series.threads import Appearance, Panel, Thread, Threads
from statmill.series.thresholds import LIMITS
from statmill.series.wording import Likeness, Wording

_JUDGED_CELLS = 200
"""Enough to tell whether two tables are one."""


class Proposal(NamedTuple):
    old: Thread
    new: Thread
    doubt: str
    """Why the link is only offered. Empty if it is sure."""
    rank: tuple[float, ...]
    """Least for the best."""


def link_by_layout(threads: Threads, clusters: Clusters, wording: Wording) -> list[Proposal]:
    """Make the sure links, and return the doubtful ones."""
    walk = _Walk(threads, clusters, wording)
    return [proposal for edition in range(len(threads.editions)) for proposal in walk.step(edition)]


class _Walk:
    """Goes through the editions in order, and remembers where each series was last printed."""

    def __init__(self, threads: Threads, clusters: Clusters, wording: Wording) -> None:
        self._threads, self._clusters, self._wording = threads, clusters, wording
        self._last_panel: dict[Cluster, Panel] = {}
        self._last_edition: dict[Panel, int] = {}
        self._by_clue: dict[object, deque[Panel]] = defaultdict(
            lambda: deque(maxlen=LIMITS.remembered_tables)
        )

    def step(self, edition: int) -> list[Proposal]:
        panels = self._threads.panels[edition]
        proposals = [p for panel in panels for p in self._propose(Appearance(panel, edition))]
        offers = []
        for proposal in sorted(proposals, key=lambda p: (bool(p.doubt), p.rank)):
            if self._clusters.can_join(proposal.old, proposal.new):
                if proposal.doubt:
                    offers.append(proposal)
                else:
                    self._clusters.join(proposal.old, proposal.new)
        for panel in panels:
            if panel not in self._last_edition:
                for clue in self._clues(panel):
                    self._by_clue[clue].append(panel)
            self._last_edition[panel] = edition
            self._last_panel.update((self._clusters[thread], panel) for thread in panel.threads)
        return offers

    def _propose(self, new: Appearance) -> Iterator[Proposal]:
        begun = {t for t in new.panel.threads if self._clusters[t] not in self._last_panel}
        if not begun:
            return
        for old in self._predecessors(new):
            alignment = Alignment(old, new, self._clusters, self._wording)
            cells = list(alignment.cells())
            open_cells = [c for c in cells if c[3] in begun and self._ended(c[2], old.panel, new)]
            if not open_cells:
                continue
            pairs = [cell[2:] for cell in cells[:: len(cells) // _JUDGED_CELLS + 1]]
            steps = [step for pair in pairs if (step := alignment.step(*pair)) is not None]
            agreement = judge_values(shared_values(pairs), steps, noise=None)
            same = self._same_table(old, new, agreement, len(cells))
            if same is None:
                continue
            for row, column, first, second in open_cells:
                doubt = _doubt(row, column, same, first, second)
                yield Proposal(first, second, doubt, _rank(row, column, agreement))

    def _ended(self, thread: Thread, panel: Panel, now: Appearance) -> bool:
        """Whether its series was last printed in this panel, and is missing now."""
        cluster = self._clusters[thread]
        return self._last_panel.get(cluster) is panel and now.edition not in cluster.editions

    def _predecessors(self, new: Appearance) -> list[Appearance]:
        """The earlier tables with an ended series that have most in common with this one."""
        scores: Counter[Panel] = Counter()
        for clue in self._clues(new.panel):
            scores.update(self._by_clue.get(clue, ()))
        known = (self._last_panel.get(self._clusters[thread]) for thread in new.panel.threads)
        scores.update(panel for panel in known if panel)
        likely = []
        for panel in sorted(scores, key=lambda p: (-scores[p], -self._last_edition[p])):
            if any(self._ended(thread, panel, new) for thread in panel.threads):
                likely.append(Appearance(panel, self._last_edition[panel]))
                if len(likely) == LIMITS.candidates:
                    break
        return likely

    def _clues(self, panel: Panel) -> list[object]:
        title = sorted(self._wording.words(panel.title).stems)
        return [panel.lineage, *title, *panel.rows, *panel.columns]

    def _same_table(
        self, old: Appearance, new: Appearance, agreement: Agreement, cells: int
    ) -> bool | None:
        """True if they are one table, False if they may be, and None if they are not."""
        fit = agreement.fit
        if old.panel.lineage == new.panel.lineage or fit is Fit.EQUAL:
            return True
        titles = self._wording.compare_titles(old.panel.title, new.panel.title)
        if fit is Fit.CONTRARY or titles.likeness is Likeness.OPPOSED:
            return None
        dates = [self._threads.editions[appearance.edition].date for appearance in (old, new)]
        alike = titles.likeness >= Likeness.EXTENDED and titles.overlap >= LIMITS.title_overlap
        if alike and old.panel.title:
            surged = titles.overlap >= LIMITS.surge_overlap and agreement.distance <= LIMITS.surge
            return dates[0] != dates[1] and (fit is not Fit.FAR or surged)
        if fit is Fit.FAR or dates[0] == dates[1]:
            return None
        if 2 * cells < min(len(old.panel.threads), len(new.panel.threads)):
            covered = titles.overlap >= LIMITS.title_overlap
            return (covered and fit >= Fit.PLAUSIBLE) or None
        if titles.likeness is Likeness.REWORDED and titles.own_words <= LIMITS.swapped_words:
            # One word for another is how a table for one place differs from that for the next.
            established = max(len(thread.editions) for thread in old.panel.threads) > 1
            return fit is Fit.REVISED or (fit is Fit.CLOSE and established)
        if titles.overlap >= LIMITS.title_overlap:
            return fit >= Fit.PLAUSIBLE
        return cells >= LIMITS.proof_values * 2 if fit >= Fit.CLOSE else None


def _doubt(row: Match, column: Match, same_table: bool, old: Thread, new: Thread) -> str:
    changes = (
        ("table", same_table, old.title, new.title),
        ("row", row.sure, old.row, new.row),
        ("column", column.sure, old.column, new.column),
    )
    doubts = [f"{part} “{a}” ends where “{b}” begins" for part, sure, a, b in changes if not sure]
    return " and ".join(doubts) + ", and no shared values prove them the same" if doubts else ""


def _rank(row: Match, column: Match, table: Agreement) -> tuple[float, ...]:
    distance = row.agreement.distance + column.agreement.distance + table.distance
    return table.fit is not Fit.EQUAL, -min(row.likeness, column.likeness), distance
