"""Units and scales, as titles, headers, labels and cells state them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from statmill.lexicon import Lexicon, Terms, fold
from statmill.lexicon.terms import LETTER

RELATIVE = {"%", "‰", "percentage points", "index"}
"""Units that never take a scale from their table."""

_CLAUSE = re.compile(r"(?:[^()\[\],;:|>–—]|(?<=\d),(?=\d))+")
_THOUSAND = r"(?<![\d.,])(?:1[ .,']?|')?000(?:[ .,']?000)?(?:'?s)?(?![\d]|[.,]\d)"
_SHORT_SCALES = {"k": 3, "m": 6, "b": 9}
# Over the classes: s scale, k 1,000, m a letter for a scale, u unit, i `in`, c `of`, p `per`,
# n number, x any other word.
_STATEMENT = re.compile(
    r"(?:^|(?<=i))(?P<opens>s+c*u*s*|u+(?:[ic]*s+|k|m)?u*|[km]c*u+$|k(?=x|$))"
    r"|(?<![nkp])(?<![nk][su])(?P<closes>s+c*u*|u+[skm]?)(?=$|p|cx)"
)
_COUNTED_WORDS = 3
"""The longest name of a unit that the lexicon lacks, as in `million head of cattle`."""


class Unit(NamedTuple):
    name: str = ""
    mult: int = 0
    """The scale, as a power of ten."""
    doubt: str = ""

    def __bool__(self) -> bool:
        return bool(self.name or self.mult or self.doubt)

    def within(self, outer: "Unit") -> "Unit":
        """This unit, completed by that of the header, section or table around it."""
        if not self:
            return outer
        if self.name in RELATIVE or "per " in self.name or outer.name in RELATIVE:
            return self
        if self.mult:
            return self._replace(name=self.name or outer.name)
        is_same_thing = outer.name in ("", self.name) or {self.name, outer.name} == {"$", "USD"}
        if is_same_thing and not (self.name == "number" and not outer.name):
            return outer._replace(name=outer.name or self.name)
        return outer if outer.name.startswith(f"{self.name} per ") else self


NO_UNIT = Unit()


class _Word(NamedTuple):
    letter: str
    meaning: str
    start: int
    end: int


@lru_cache(maxsize=50_000)
def text_to_unit(text: str, lexicon: Lexicon) -> Unit:
    """The unit that a title or a label states. A number in a name states none: `over 1 million`."""
    units = [unit for clause in _CLAUSE.findall(text) for unit in _clause_to_units(clause, lexicon)]
    names = {unit.name for unit in units if unit.name}
    scales = {unit.mult for unit in units if unit.mult}
    if len(scales) > 1:
        return Unit(doubt="its table names several scales, and its labels name none")
    scaled = next((unit.name for unit in units if unit.mult and unit.name), "")
    if len(names) > 1:
        names -= {"number", "index"}
    return Unit(scaled or (names.pop() if len(names) == 1 else ""), max(scales, default=0))


def is_only_a_unit(text: str, lexicon: Lexicon) -> bool:
    """As `(Million metric tons)` and `in %` are, and `Exports in %` is not."""
    shape = "".join(word.letter for word in _text_to_words(text, lexicon))
    return bool(re.fullmatch(r"i*(?:[skmu][skmuic]*(?:p.*)?|[sk]c*x{1,3})", shape)) and bool(
        text_to_unit(text, lexicon)
    )


def innermost_unit(units: Iterable[Unit]) -> Unit:
    """The unit at the end of a path, each level completed by those above it."""
    result = NO_UNIT
    for unit in units:
        result = unit.within(result)
    return result


@lru_cache(maxsize=1_000)
def affix_to_unit(affix: str, lexicon: Lexicon) -> Unit | None:
    """The unit that stands around a cell's digits; None if that is something else."""
    if not affix.strip():
        return NO_UNIT
    words = _text_to_words(affix, lexicon)
    shape = "".join(word.letter for word in words)
    has_stray_signs = re.search(r"[*()\[\]#!†‡§±:=/▲▼↑↓-]", affix)
    if has_stray_signs or not re.fullmatch(r"u?s?u?|u[m]|mu", shape) or not shape:
        return None
    return _words_to_unit(words)


def _clause_to_units(clause: str, lexicon: Lexicon) -> Iterator[Unit]:
    words = _text_to_words(clause, lexicon)
    shape = "".join(word.letter for word in words)
    for match in _STATEMENT.finditer(shape):
        unit, after = _words_to_unit(words[match.start() : match.end()]), shape[match.end() :]
        if (
            match["closes"]
            and not unit.mult
            and clause[words[match.start()].start :][:2].isalpha()
            and unit.name not in RELATIVE
            and not unit.name.isupper()
        ):
            continue
        rest = clause[words[match.end() - 1].end :].strip(" .-")
        if re.match("[cx]*p.", after) and unit.name and unit.name not in RELATIVE:
            divisor = clause[words[match.end() + after.index("p") + 1].start :].strip().lower()
            is_rate = after[0] == "p" and len(after) <= _COUNTED_WORDS + 1
            unit = unit._replace(name=f"{unit.name} per {divisor}") if is_rate else unit
        elif not unit.name and 0 < after.count("x") == len(after) <= _COUNTED_WORDS:
            unit = unit._replace(name=rest.lower())
        yield unit
    if rate := re.search("p[kns]+[xu]*", shape):
        if re.search("[ks]", rate[0]) or "000" in clause:
            divisor = clause[words[rate.start() + 1].start : words[rate.end() - 1].end]
            yield Unit(f"per {divisor.lower()}")


def _words_to_unit(words: list[_Word]) -> Unit:
    names = [word.meaning for word in words if word.letter == "u"]
    name = next((name for name in names if name != "number"), names[0] if names else "")
    return Unit(name, sum(int(word.meaning) for word in words if word.letter in "skm"))


def _text_to_words(text: str, lexicon: Lexicon) -> list[_Word]:
    pattern, terms = _scanner(lexicon)
    words = []
    for match in pattern.finditer(fold(text)):
        letter, meaning = match.lastgroup or "x", ""
        if letter == "phrase":
            letter, meaning = (found := terms.meaning(match[0]) or "x")[0], found[1:]
        elif letter == "k":
            meaning = str(match[0].count("0"))
        elif letter == "m":
            meaning = str(_SHORT_SCALES[match[0]])
        words.append(_Word(letter, meaning, *match.span()))
    return words


@cache
def _scanner(lexicon: Lexicon) -> tuple[re.Pattern[str], Terms]:
    classes = {"connective": "c", "per": "p", "unit_lead": "i", "scale": "s", "unit": "u"}
    terms = Terms(
        {
            phrase: letter + meaning * (letter in "su")
            for kind, letter in classes.items()
            for phrase, meaning in lexicon[kind].phrases.items()
        }
    )
    pattern = (
        rf"(?P<k>{_THOUSAND})|(?P<phrase>{terms.regex})|(?P<m>[kmb](?!{LETTER}))|(?P<i>[x×] ?(?=1))"
        rf"|(?P<p>/(?= ?\w))|(?P<n>\d+(?:[., ]\d+)*)|(?P<x>{LETTER}+)"
    )
    return re.compile(pattern), terms
