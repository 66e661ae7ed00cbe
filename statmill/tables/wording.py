"""What the wording of a line says about its part in or around a table."""

import re
from functools import cache

from statmill.lexicon import fold, load_lexicon

_NUMBER = r"(?:n[o°]\.? ?)?(?:[a-z]{0,3}[-. ]?\d[\w.\-]*|[ivx]+\b|[a-z]\b)"


def opens_caption(text: str) -> bool:
    """`Table 3.1`, with or without a title after it."""
    return _opening("caption", rf"\.? ?{_NUMBER}|[.:]").match(fold(text)) is not None


def is_bare_caption(text: str) -> bool:
    return _opening("caption", rf"\.? ?{_NUMBER}\W*").fullmatch(fold(text)) is not None


def opens_figure_caption(text: str) -> bool:
    return _opening("figure_caption", rf"\.? ?{_NUMBER}").match(fold(text)) is not None


def opens_note(text: str) -> bool:
    """`Note:` or `Source:`. Without its colon, such a word may as well begin a label."""
    folded = fold(text)
    return any(_opening(kind, r" ?\d?[:.]").match(folded) for kind in ("note", "source"))


def is_unit_line(text: str) -> bool:
    lexicon = load_lexicon()
    if text[0] in "([" and text[-1] in ")]":
        return not lexicon["continued"].occurs_in(text)
    return lexicon["unit_lead"].begins(text) or any(
        lexicon[kind].begins(text) and len(text.split()) <= 4 for kind in ("scale", "unit")
    )


def is_total(text: str) -> bool:
    return load_lexicon()["total"].begins(text)


def carries_on(upper: str, lower: str) -> bool:
    """Whether the wording alone shows that a line of a label goes on in the next."""
    if upper.endswith(":") or (load_lexicon()["of_which"].begins(lower) and upper[-1] != ","):
        return False
    return (
        (lower[0].islower() and not upper[0].islower() and lower[1:2] not in (")", "."))
        or (upper[-1] in ",-/&–" and len(upper) > 1)
        or upper.count("(") > upper.count(")")
        or (upper[-1].islower() and load_lexicon()["connective"].is_all_of(upper.split()[-1]))
    )


@cache
def _opening(kind: str, rest: str) -> re.Pattern[str]:
    return re.compile(f"{load_lexicon()[kind].regex}(?:{rest})")
