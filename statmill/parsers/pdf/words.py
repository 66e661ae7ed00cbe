"""Glyphs to words, by where they stand and not by the order in which they were painted."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from statmill.model.geometry import Box
from statmill.model.page import Word
from statmill.parsers.pdf.paint import Run

ASCENT = 0.8
"""In type sizes. Fonts misstate their own, so every word's box has this above its baseline."""
_WORD_GAP = 0.16
"""In type sizes: kerning stays below this, and a thin space reaches it."""
_SPACE_GAP = 0.04
"""In type sizes: a space character that is squeezed below this cannot be seen."""
_OVERPRINT = 0.12
"""In type sizes: how far the second impression of a poor man's bold is shifted, at most."""
_SAME_BASELINE = 0.12
"""In type sizes."""
_RAISE = (0.15, 0.8)
"""In type sizes of its neighbour: how far above the baseline a note mark stands."""
_MARK_SIZE = 0.9
"""A note mark is at most this share of its neighbour's size."""
_MARK_GAP = 0.6
"""In type sizes: how far a note mark stands from its word, at most."""
_TILT = 8.0
"""In degrees: text further from the four main directions is slanted."""


class _Piece(Struct, gc=False):
    """Glyphs that touch, in a frame turned so that they read from left to right."""

    text: str
    start: float
    end: float
    baseline: float
    run: Run
    bold: bool = False
    after_space: bool = False
    before_space: bool = False
    raised: bool = False


def runs_to_words(runs: Iterable[Run]) -> list[Word]:
    """Line by line from the top, for each direction of reading in turn."""
    pieces: dict[int, list[_Piece]] = defaultdict(list)
    for run in runs:
        if run.size > 0:
            angle = _angle(run)
            pieces[angle] += _run_to_pieces(run, angle)
    words = []
    for angle in sorted(pieces):
        lines = [_join(line) for line in _pieces_to_lines(pieces[angle])]
        _mark_raised(lines)
        words += [_piece_to_word(piece, angle) for line in lines for piece in line]
    return words


def _angle(run: Run) -> int:
    dx, dy = run.direction
    if dx > 0.9999:
        return 0
    degrees = math.degrees(math.atan2(-dy, dx))
    square = round(degrees / 90) * 90
    return (square if abs(degrees - square) <= _TILT else round(degrees)) % 360


def _place(run: Run, angle: int) -> list[tuple[int, float, float, float]]:
    """Each glyph's Unicode value, start, end and baseline."""
    if angle == 0:
        return [(code, x, box[2], y) for code, _, (x, y), box in run.glyphs]
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    placed = []
    for code, _, (x, y), (x0, y0, x1, y1) in run.glyphs:
        start = x * cos - y * sin
        middle = (x0 + x1) / 2 * cos - (y0 + y1) / 2 * sin
        placed.append((code, start, start + 2 * abs(middle - start), x * sin + y * cos))
    return placed


def _run_to_pieces(run: Run, angle: int) -> list[_Piece]:
    gap, drift, shift = (run.size * share for share in (_WORD_GAP, _SAME_BASELINE, _OVERPRINT))
    bold = run.font.bold
    pieces: list[_Piece] = []
    piece, last_start, spaced = None, 0.0, False
    for code, start, end, baseline in _place(run, angle):
        char = chr(code) if 0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF else "\ufffd"
        if char.isspace():
            if piece:
                piece.before_space = True
            piece, spaced = None, True
            continue
        if (
            piece
            and last_start - shift <= start <= piece.end + gap
            and -drift <= baseline - piece.baseline <= drift
        ):
            if start < last_start + shift < end and char == piece.text[-1]:
                piece.bold = True
                continue
            piece.text += char
            if end > piece.end:
                piece.end = end
        else:
            piece = _Piece(char, start, end, baseline, run, bold, spaced)
            pieces.append(piece)
        last_start, spaced = start, False
    return pieces


def _pieces_to_lines(pieces: list[_Piece]) -> Iterator[list[_Piece]]:
    line: list[_Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        if line and piece.baseline - line[-1].baseline > _SAME_BASELINE * piece.run.size:
            yield line
            line = []
        line.append(piece)
    if line:
        yield line


def _join(line: list[_Piece]) -> list[_Piece]:
    joined: list[_Piece] = []
    for piece in sorted(line, key=lambda piece: piece.start):
        last = joined[-1] if joined else None
        size = piece.run.size
        if last is None or piece.start - last.end > _WORD_GAP * size:
            joined.append(piece)
        elif last.text.endswith(piece.text) and abs(piece.end - last.end) < _OVERPRINT * size < (
            piece.end - piece.start
        ):
            last.bold = True
        elif _continues(last, piece):
            last.text += piece.text
            last.end, last.before_space = max(last.end, piece.end), piece.before_space
        else:
            joined.append(piece)
    return joined


def _continues(last: _Piece, piece: _Piece) -> bool:
    size = piece.run.size
    gap = piece.start - last.end
    if last.before_space or piece.after_space:
        return abs(gap) < _SPACE_GAP * size
    return gap > -2 * _WORD_GAP * size and abs(piece.baseline - last.baseline) <= (
        _SAME_BASELINE * size
    )


def _mark_raised(lines: list[list[_Piece]]) -> None:
    low, high = _RAISE
    for index, line in enumerate(lines):
        largest = max(piece.run.size for piece in line)
        for above in reversed(lines[max(0, index - 4) : index]):
            if line[0].baseline - above[0].baseline > high * largest:
                break
            for mark in above:
                if mark.run.size <= _MARK_SIZE * largest:
                    mark.raised |= any(
                        mark.run.size <= _MARK_SIZE * base.run.size
                        and low <= (base.baseline - mark.baseline) / base.run.size <= high
                        and max(mark.start - base.end, base.start - mark.end)
                        <= _MARK_GAP * base.run.size
                        for base in line
                    )


def _piece_to_word(piece: _Piece, angle: int) -> Word:
    size, font = piece.run.size, piece.run.font
    top = piece.baseline - ASCENT * size
    box = Box(piece.start, top, piece.end, top + size)
    text = piece.text if piece.text.isascii() else unicodedata.normalize("NFC", piece.text)
    if angle:
        box = _turn_back(box, angle)
    return Word(text, box, size, font.name, piece.bold, font.italic, piece.raised, angle)


def _turn_back(box: Box, angle: int) -> Box:
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    corners = [(u, v) for u in (box.x0, box.x1) for v in (box.y0, box.y1)]
    xs = [u * cos + v * sin for u, v in corners]
    ys = [v * cos - u * sin for u, v in corners]
    return Box(min(xs), min(ys), max(xs), max(ys))
