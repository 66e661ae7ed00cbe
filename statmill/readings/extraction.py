"""A document's tables to readings, with what each table takes from the text around it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from msgspec.structs import replace

from statmill.lexicon import Lexicon, fold, load_lexicon
from statmill.model.layout import Block, BlockKind, PageLayout, Table
from statmill.model.options import ReadingOptions
from statmill.model.reading import Extraction, TableRecord
from statmill.readings.conventions import count_votes, votes_to_mark
from statmill.readings.customs import Customs, locale_to_customs, texts_to_language
from statmill.readings.edition import (
    choose_date,
    file_name_to_when,
    latest_period_end,
    read_imprint,
    when_to_date,
)
from statmill.readings.frame import Frame, table_to_frame
from statmill.readings.legend import Legend, general_signs, notes_to_legend, settings_to_legend
from statmill.readings.periods.axis import Timing
from statmill.readings.periods.dating import Surroundings
from statmill.readings.periods.grammar import Habits
from statmill.readings.periods.habits import settle_day_order
from statmill.readings.periods.when import date_to_when
from statmill.readings.table import Setting, read_frame
from statmill.readings.titles import read_title
from statmill.readings.units import Unit, innermost_unit, is_only_a_unit, text_to_unit

_HEADING_CHARACTERS = 160


class _Found(NamedTuple):
    layout: PageLayout
    index: int
    table: Table
    frame: Frame
    above: tuple[Block, ...]
    """The blocks before it on its page, nearest first."""


class _Document(NamedTuple):
    lexicon: Lexicon
    customs: Customs
    habits: Habits
    legend: Legend
    around: Surroundings


def read_document(
    layouts: Sequence[PageLayout],
    file_name: str,
    options: ReadingOptions,
    edition_date: date | None = None,
) -> Extraction:
    """`edition_date` is the inventory's, which goes before any that the document gives."""
    lexicon = load_lexicon(options.lexicon)
    found = list(_find_tables(layouts, options.ignore_tables, lexicon))
    prose = [block.text for layout in layouts for block in layout.blocks if not block.table]
    customs = _customs(found, prose, options.locale, lexicon)
    habits = settle_day_order(
        [*prose[:200], *(f.table.title for f in found)], Habits(customs.day_first), lexicon
    )
    imprint = read_imprint(layouts, habits, lexicon)
    issued, basis = choose_date(imprint.issued, file_name_to_when(file_name, habits, lexicon))
    if edition_date:
        issued, basis = date_to_when(edition_date), "inventory"
    notes = [*(note for f in found for note in f.table.notes), *prose]
    document = _Document(
        lexicon,
        customs,
        replace(habits, edition_year=issued.year),
        general_signs(notes_to_legend(notes, lexicon))
        | settings_to_legend(options.legend, lexicon),
        Surroundings(
            Timing(),
            edition=imprint.subject
            if imprint.subject.year and imprint.subject.within_year
            else imprint.issued or issued or imprint.subject,
            issued=issued,
            fiscal_start=options.fiscal_year_start or 0,
        ),
    )
    records = [_read_table(each, document) for each in _with_corners(found, document)]
    tables = tuple(record for record in records if record.readings)
    day = when_to_date(issued)
    latest = latest_period_end(tables) if not issued.within_year else None
    if latest and (not day or (latest.year == day.year and basis == "file name" and False)):
        day, basis = latest, "latest period"
    return Extraction(tables, imprint.title, day, basis)


def _find_tables(
    layouts: Sequence[PageLayout], ignored: Sequence[str], lexicon: Lexicon
) -> Iterator[_Found]:
    for layout in layouts:
        placed = [(place, block.table) for place, block in enumerate(layout.blocks) if block.table]
        for index, (place, table) in enumerate(placed):
            if not any(fold(words) in fold(table.title) for words in ignored if words):
                above = tuple(reversed(layout.blocks[:place]))
                yield _Found(layout, index, table, table_to_frame(table, lexicon), above)


def _customs(
    found: Sequence[_Found], prose: Sequence[str], locale: str, lexicon: Lexicon
) -> Customs:
    if locale:
        return locale_to_customs(locale)
    labels = (
        text
        for f in found
        for text in (
            f.table.title,
            *f.table.notes,
            *(
                level.text
                for path in (
                    f.frame.corner,
                    *f.frame.columns.values(),
                    *(row.path[-1:] for row in f.frame.rows[:50]),
                )
                for level in path
            ),
        )
    )
    language = texts_to_language([*prose[:100], *labels], lexicon)
    votes = count_votes(
        printed for f in found for row in f.frame.rows for _, printed in row.entries
    )
    return Customs(language, votes_to_mark(votes), None if language in ("", "en") else True)


def _with_corners(found: Sequence[_Found], document: _Document) -> Iterator[_Found]:
    """The header of the stub joins the labels where it dates its table, or tells it from others."""
    lexicon, habits = document.lexicon, document.habits
    corners = defaultdict(set)
    for each in found:
        corners[read_title(each.table.title, habits, lexicon)[1]].add(
            tuple(level.text for level in each.frame.corner)
        )
    for each in found:
        frame = each.frame
        dating = tuple(
            level
            for level in frame.corner
            if read_title(level.text, habits, lexicon)[0].when.year
            and len(read_title(level.text, habits, lexicon)[1]) < 8
        )
        naming = tuple(level for level in frame.corner if level not in dating)
        if (
            len(corners[read_title(each.table.title, habits, lexicon)[1]]) == 1
            or not each.table.title
        ):
            naming = ()
        rows = (
            [row._replace(path=naming + row.path) for row in frame.rows] if naming else frame.rows
        )
        columns = {col: dating + path for col, path in frame.columns.items()}
        yield each._replace(frame=Frame(rows, columns, frame.corner))


def _read_table(found: _Found, document: _Document) -> TableRecord:
    table, layout, lexicon = found.table, found.layout, document.lexicon
    timing, wording = read_title(table.title, document.habits, lexicon)
    if not timing.when:
        timing = replace(
            read_title(table.unit_line, document.habits, lexicon)[0], measure=timing.measure
        )
    footnotes = [block.text for block in layout.blocks if block.kind is BlockKind.FOOTNOTE]
    own_legend = notes_to_legend([*table.notes, table.unit_line, *footnotes], lexicon)
    unit = _table_unit(found, wording, lexicon)
    setting = Setting(
        lexicon,
        document.customs,
        document.habits,
        {**document.legend, **own_legend},
        document.around._replace(title=timing, page=_page_timing(found.above, document)),
        unit,
        table.title,
    )
    return TableRecord(
        page=layout.number,
        index=found.index,
        title=table.title,
        series_title=wording,
        readings=read_frame(found.frame, setting),
        box=table.box,
        page_size=(layout.width, layout.height),
        unit=table.unit_line or unit.name,
        notes=table.notes,
        legend=tuple((sign, meaning.text) for sign, meaning in own_legend.items()),
    )


def _page_timing(above: Sequence[Block], document: _Document) -> Timing:
    for block in above:
        if not block.table and len(block.text) <= _HEADING_CHARACTERS:
            timing, _ = read_title(block.text, document.habits, document.lexicon)
            is_heading = block.kind is BlockKind.HEADING or timing.is_plain
            if (
                timing.when.year
                and is_heading
                and not document.lexicon["published"].occurs_in(block.text)
            ):
                return timing
    return Timing()


def _table_unit(found: _Found, title: str, lexicon: Lexicon) -> Unit:
    table = found.table
    aside = [*table.notes, *(level.text for level in found.frame.corner)]
    texts = [*(text for text in aside if is_only_a_unit(text, lexicon)), title, table.unit_line]
    return innermost_unit(text_to_unit(text, lexicon) for text in texts)
