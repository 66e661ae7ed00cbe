"""What signs and note marks mean, by the legends that a document prints."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from statmill.lexicon import Lexicon
from statmill.readings.marks import SIGNS, plain_mark

BRACKETS = "()"
ZERO = "zero"
NEGATIVE = "negative"

_SIGN = (
    rf"\( *(?:…|\.\.\.)? *\)(?! ?[=:]? ?$)|[(\[](?:note )?(?:\w\w?|[^\w\s]{{1,3}})[)\]]|(?:\d\d?|[a-z])[/)]|{SIGNS}"
    r"|(?i:n\.? ?/?[adrs]\b\.?)|\.{1,4}|[-–—…·•/:#!+]{1,3}|[A-Za-z](?=[ :=])|[A-Z]{2}(?= ?[=:–—-])"
    r"|\d\d?\.?(?=\s?[^\W\d]|\s[\"“(\d])"
)
_ENTRY = re.compile(
    rf"[\"“']?(?P<sign>{_SIGN})[\"”']?\s*(?:[=:]|[-–—] )?\s*(?P<meaning>[\w\"“(].*)"
)
_NEXT_ENTRY = re.compile(
    rf"\n|(?<=[;.,])\s+(?=(?:{_SIGN})\s*=)|(?<=[;.])\s+(?=(?:(?![-–—]\S)(?![AaIyeo] )(?!\d+\.? )(?:{_SIGN}))\s*\w)"
    rf"|\s+(?=\S{{1,4}} = )|\s+(?=(?:\d\d?/|\.\.\.?|\*+) [A-Z])"
)
# A note may fit several: `not available because confidential`. The more telling one comes first.
_BY_RANK = "QMLOUNBDPFEA"
_BRIEF_WORDS = 8
"""A longer note that mentions an estimate seldom says that its figure is one."""


class Meaning(NamedTuple):
    text: str
    status: str = ""
    """An SDMX observation status, `ZERO`, `NEGATIVE`, or nothing that is known."""


Legend = Mapping[str, Meaning]


def notes_to_legend(notes: Iterable[str], lexicon: Lexicon) -> dict[str, Meaning]:
    legend: dict[str, Meaning] = {}
    for note in notes:
        for sign, meaning in _note_to_entries(note, lexicon):
            if sign not in legend or (meaning.status and not legend[sign].status):
                legend[sign] = meaning
    return legend


def settings_to_legend(signs: Mapping[str, str], lexicon: Lexicon) -> dict[str, Meaning]:
    """A steward may give a meaning in words, or as an SDMX code."""
    return {
        plain_mark(sign): Meaning(text, text) if text in set(_BY_RANK) else _meaning(text, lexicon)
        for sign, text in signs.items()
    }


def general_signs(legend: Legend) -> dict[str, Meaning]:
    """The entries that hold beyond their own table. Numbers and asterisks are used afresh."""
    return {
        sign: meaning
        for sign, meaning in legend.items()
        if meaning.status and not sign.isdigit() and not re.fullmatch(SIGNS, sign)
        if not (sign.isalpha() and len(meaning.text.split()) > _BRIEF_WORDS)
    }


def explain(marks: Iterable[str], legend: Legend) -> tuple[str, tuple[str, ...]]:
    """The status that marks give a figure, and their notes. An unknown mark is its own note."""
    meanings = [legend.get(plain_mark(mark)) or Meaning(f"marked {mark}") for mark in marks]
    status = next((m.status for m in meanings if m.status in set("UBDPFE")), "")
    return status, tuple(meaning.text for meaning in meanings)


@lru_cache(maxsize=5_000)
def _note_to_entries(note: str, lexicon: Lexicon) -> tuple[tuple[str, Meaning], ...]:
    lead = lexicon["note"].find(note)
    if lead and lead.start == 0:
        note = re.sub(r"^\s*:\s*", "", note[lead.end :]).strip()
    return (*_signed_entries(note, lexicon), *_worded_entries(note, lexicon))


def _signed_entries(note: str, lexicon: Lexicon) -> Iterator[tuple[str, Meaning]]:
    for piece in _NEXT_ENTRY.split(note):
        if entry := _ENTRY.fullmatch(piece.strip()):
            sign = entry["sign"]
            is_brackets = (re.fullmatch(r"\([ .…]*\)", sign) and " " in sign) or sign == BRACKETS
            key = (
                BRACKETS
                if is_brackets
                else plain_mark(sign.rstrip(".") if sign[0].isdigit() else sign)
            )
            yield key, _meaning(entry["meaning"].rstrip(";, "), lexicon)


def _worded_entries(note: str, lexicon: Lexicon) -> Iterator[tuple[str, Meaning]]:
    """`Figures in brackets are negative.`"""
    if lexicon["sign_name"].occurs_in(note):
        for sentence in re.split(r"(?<=[.;])\s+(?=\w)", note):
            if name := lexicon["sign_name"].find(sentence):
                yield name.meaning, _meaning(sentence, lexicon)


def _meaning(text: str, lexicon: Lexicon) -> Meaning:
    statuses = {term.meaning for term in lexicon["status"].find_all(text)}
    if len(text.split()) > _BRIEF_WORDS:
        statuses -= set("PFEA")
    if lexicon["zero"].occurs_in(text) and statuses <= {"N"} and not lexicon["status"].begins(text):
        return Meaning(text, ZERO)
    if lexicon["negative"].occurs_in(text) and not statuses:
        return Meaning(text, NEGATIVE)
    return Meaning(text, min(statuses, key=_BY_RANK.index, default=""))
