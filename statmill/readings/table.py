"""One table's readings. What a row or a column says is worked out once, not for each cell."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from statmill.lexicon import Lexicon
from statmill.model.layout import Cell
from statmill.model.reading import PATH_SEPARATOR, Reading
from statmill.readings import values
from statmill.readings.conventions import choose_conventions
from statmill.readings.customs import Customs
from statmill.readings.frame import Frame, Path, Row
from statmill.readings.legend import Legend, explain
from statmill.readings.numbers import Kind, Printed
from statmill.readings.periods.axis import Dated, Timing, date_paths
from statmill.readings.periods.dating import Dating, Surroundings, TableDates
from statmill.readings.periods.grammar import Habits
from statmill.readings.units import NO_UNIT, RELATIVE, Unit, innermost_unit, text_to_unit
from statmill.readings.values import Brackets, Value, read_number, read_other


class Setting(NamedTuple):
    """What a table takes from its document."""

    lexicon: Lexicon
    customs: Customs
    habits: Habits
    legend: Legend
    around: Surroundings
    unit: Unit
    title: str


class _Line(NamedTuple):
    """A row or a column."""

    label: str
    series: str
    series_with_period: str
    sense: "_Sense"


class _Sense(NamedTuple):
    """What a row's or a column's labels say of its figures. Many rows say the same."""

    timing: Timing
    unit: Unit
    is_ratio: bool
    status: str
    notes: tuple[str, ...]
    doubt: str


class _Place(NamedTuple):
    dating: Dating
    unit: Unit
    status: str
    notes: str
    doubt: str


def read_frame(frame: Frame, setting: Setting) -> tuple[Reading, ...]:
    return tuple(_TableReader(frame, setting).readings())


class _TableReader:
    def __init__(self, frame: Frame, setting: Setting) -> None:
        self._frame, self._setting = frame, setting
        habits, lexicon = setting.habits, setting.lexicon
        row_paths, column_paths = [row.path for row in frame.rows], list(frame.columns.values())
        rows = date_paths(row_paths, habits, lexicon, down=True)
        has_years = any(dated.timing.when.year for dated in rows)
        columns = date_paths(column_paths, habits, lexicon, down=False, years_across=has_years)
        self._dates = TableDates(
            [dated.timing for dated in rows],
            [dated.timing for dated in columns],
            ([dated.rest for dated in rows], [dated.rest for dated in columns]),
            setting.around,
        )
        self._rows = [
            self._line(row.path, dated, timing, row.doubt)
            for row, dated, timing in zip(frame.rows, rows, self._dates.rows, strict=True)
        ]
        self._numbers: dict[int, list[Printed]] = {col: [] for col in frame.columns}
        for row in frame.rows:
            for cell, printed in row.entries:
                if printed.kind is Kind.NUMBER:
                    self._numbers[cell.col].append(printed)
        self._columns = {
            col: self._line(
                path, dated, timing, "its column has no header" * (not path and len(columns) > 1)
            )
            for (col, path), dated, timing in zip(
                frame.columns.items(), columns, self._dates.columns, strict=True
            )
        }
        self._conventions = choose_conventions(self._numbers, setting.customs)
        self._symbols = {col: _column_symbol(numbers) for col, numbers in self._numbers.items()}

    def readings(self) -> Iterator[Reading]:
        known: dict[tuple[_Sense, int], dict[int, _Place]] = {}
        for row, line in zip(self._frame.rows, self._rows, strict=True):
            places = known.setdefault((line.sense, id(row.units)), {})
            for cell, printed in row.entries:
                column = self._columns[cell.col]
                place = places.get(cell.col)
                if place is None:
                    place = places[cell.col] = self._place(line.sense, column.sense, row, cell.col)
                yield _reading(cell, printed, self._value(cell, printed, row), line, column, place)

    def _line(self, path: Path, dated: Dated, timing: Timing, doubt: str) -> _Line:
        lexicon, legend = self._setting.lexicon, self._setting.legend
        status, notes = explain(
            [mark for mark in dated.marks if mark in legend or not timing.status], legend
        )
        unit = innermost_unit(text_to_unit(text, lexicon) for text in dated.rest)
        is_ratio = any(lexicon["ratio"].occurs_in(text) for text in dated.rest[-2:])
        sense = _Sense(timing, unit, is_ratio, status or timing.status, notes, doubt)
        join = PATH_SEPARATOR.join
        return _Line(join(level.text for level in path), join(dated.rest), join(dated.whole), sense)

    def _place(self, row: _Sense, column: _Sense, line: Row, col: int) -> _Place:
        dating = self._dates.date(row.timing, column.timing)
        inner = sorted(
            (line.units.get(col, NO_UNIT), column.unit, row.unit),
            key=lambda unit: unit.name in RELATIVE,
        )
        outer = NO_UNIT if row.is_ratio or column.is_ratio else self._setting.unit
        if self._setting.unit.name in RELATIVE:
            outer = self._setting.unit
        unit = innermost_unit((outer, *inner))
        if not unit.name and not row.is_ratio:
            unit = self._symbols[col].within(unit)
        notes = "; ".join(dict.fromkeys(filter(None, (*row.notes, *column.notes, dating.note))))
        doubt = row.doubt or column.doubt or dating.doubt
        return _Place(dating, unit, column.status or row.status or "A", notes, doubt)

    def _value(self, cell: Cell, printed: Printed, row: Row) -> Value:
        legend = self._setting.legend
        if printed.kind is not Kind.NUMBER:
            return read_other(cell.text, printed, legend, self._setting.lexicon)
        if cell.marks:
            printed = printed._replace(marks=printed.marks + cell.marks)
        brackets = self._brackets(cell.col, row) if printed.bracketed else values.PLAIN_BRACKETS
        return read_number(printed, self._conventions[cell.col], brackets, legend)

    def _brackets(self, col: int, row: Row) -> Brackets:
        """What brackets mean by the look of the table. A legend has the last word."""
        lexicon = self._setting.lexicon
        is_bracketed_row = bool(row.doubt) and all(printed.bracketed for _, printed in row.entries)
        if col in self._bracketed_columns or is_bracketed_row:
            return values.PLAIN_BRACKETS
        labels = " ".join(
            (self._setting.title, self._columns[col].label, *(level.text for level in row.path))
        )
        if self._setting.customs.language == "de":
            return values.WEAK_BRACKETS
        is_money = (
            self._setting.unit.name.isupper()
            or self._symbols[col].name not in ("", "%")
            or self._setting.unit.name == "$"
        )
        if is_money or lexicon["change"].occurs_in(labels) or lexicon["balance"].occurs_in(labels):
            return values.NEGATIVE_BRACKETS
        return values.UNEXPLAINED_BRACKETS

    @cached_property
    def _bracketed_columns(self) -> set[int]:
        """Shares, counts or errors that are set in brackets as a matter of style."""
        return {
            col
            for col, numbers in self._numbers.items()
            if len(numbers) > 2 and all(number.bracketed for number in numbers)
        }


def _column_symbol(numbers: Sequence[Printed]) -> Unit:
    """A currency or per cent sign is often printed only on a column's first figure and totals."""
    units = Counter(number.unit.name for number in numbers if number.unit.name)
    if len(units) != 1:
        return NO_UNIT
    [(name, count)] = units.items()
    return (
        Unit(name) if name != "%" or numbers[0].unit.name or 2 * count > len(numbers) else NO_UNIT
    )


def _reading(
    cell: Cell, printed: Printed, value: Value, row: _Line, column: _Line, place: _Place
) -> Reading:
    dating = place.dating
    unit = place.unit if printed.unit is NO_UNIT else printed.unit.within(place.unit)
    return Reading(
        row=cell.row,
        col=cell.col,
        text=cell.text,
        value=value.number,
        row_label=row.label,
        column_label=column.label,
        series_row=row.series_with_period if dating.keeps_row else row.series,
        series_column=column.series_with_period if dating.keeps_column else column.series,
        period=dating.period,
        measure=dating.measure,
        box=cell.box,
        cell_ref=cell.ref,
        qualifier=value.qualifier,
        unit=unit.name,
        unit_mult=unit.mult,
        obs_status=value.status or place.status,
        notes="; ".join(filter(None, (*value.notes, place.notes))) if value.notes else place.notes,
        origin=cell.origin,
        doubt=cell.doubt or value.doubt or place.doubt or unit.doubt,
    )
