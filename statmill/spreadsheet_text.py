"""Keeping users' text from being run as a formula when a CSV file is opened."""

import re

FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
SIGNED_NUMBER = re.compile(r"[+-][\d.,]*")


def as_text(value: object) -> object:
    if isinstance(value, str) and FORMULA_START.match(value) and not SIGNED_NUMBER.fullmatch(value):
        return f"'{value}"
    return value
