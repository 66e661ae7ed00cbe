"""Statmill turns an archive of official documents into verified statistical series.

What is exported here is all that a parser in another package needs.
"""

from statmill.model.errors import Cause, DocumentError, StatmillError
from statmill.model.geometry import Box
from statmill.model.layout import Block, BlockKind, Cell, Table
from statmill.model.page import Page
from statmill.parsers.protocol import Parser, ParseResult

__version__ = "0.1.0"

__all__ = [
    "Block",
    "BlockKind",
    "Box",
    "Cause",
    "Cell",
    "DocumentError",
    "Page",
    "ParseResult",
    "Parser",
    "StatmillError",
    "Table",
    "__version__",
]
