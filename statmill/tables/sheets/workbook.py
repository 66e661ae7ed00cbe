"""What a sheet's name adds to the titles of its tables."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from statmill.lexicon import load_lexicon
from statmill.model.layout import Block


def with_sheet_names(
    sheets: Sequence[tuple[Block, ...]], names: Sequence[str]
) -> list[tuple[Block, ...]]:
    """Add the name where a table has no title, or the same as one on another sheet.

    Workbooks often repeat one form on a sheet for each year, region or sex.
    """
    titles = Counter(
        title for blocks in sheets for title in {b.table.title for b in blocks if b.table}
    )

    def named(block: Block, name: str) -> Block:
        if not block.table or (block.table.title and titles[block.table.title] == 1):
            return block
        title = ": ".join(filter(None, (block.table.title, name)))
        return replace(block, text=title, table=replace(block.table, title=title))

    return [
        tuple(named(block, name) for block in blocks)
        for blocks, name in zip(sheets, map(_meaningful, names), strict=True)
    ]


def _meaningful(name: str) -> str:
    """The name as words; empty for one such as `Sheet1` or `Page 2`."""
    words = " ".join(name.replace("_", " ").split())
    lexicon = load_lexicon()
    stem = re.sub(r"\W*\d{0,3}\W*$", "", words)
    is_default = any(lexicon[kind].is_all_of(stem) for kind in ("sheet", "page", "caption"))
    return "" if is_default or not stem else words
