"""Note marks that are printed on the line, in a label or a title."""

import re

SIGNS = r"\*{1,4}|[†‡§¶]{1,2}|[⁰¹²³⁴-⁹ᵃ-ᵛ]+⁾?"
_MARK = re.compile(
    rf"(?<!m)(?:{SIGNS})|\*+|(?<![\w/.])(?:\d\d?|[a-z])/(?=\s|$|[),])"
    r"|(?<=\S)\s?(?:\((?:\d\d?|[a-z]|\*+)\)|\[(?:note )?\w\w?\])(?=\s*(?:$|[(\[]))"
    r"|(?<=[^\W\d])(?<!\(\w)\s?\d\)$"
)


def split_marks(text: str) -> tuple[str, tuple[str, ...]]:
    """`Exports 2/` is `Exports` with the mark `2`."""
    marks = tuple(map(plain_mark, _MARK.findall(text)))
    bare = " ".join(_MARK.sub(" ", text).split())
    return (bare, marks) if marks and bare else (text, ())


_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᵖ⁾–—−", "0123456789abcdep)---")


def plain_mark(mark: str) -> str:
    """A mark or sign as a legend is searched for it: `(2)`, `2/` and `²` are all `2`."""
    plain = mark.translate(_LOWERED).replace("…", "...").replace(" ", "").removeprefix("[note")
    return plain.strip("()[]/,") or plain
