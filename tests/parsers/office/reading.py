"""A file read as the pipeline reads it: stored without its extension."""

import shutil

from statmill.model.options import TextOptions
from statmill.parsers.ladder import read_pages
from statmill.parsers.sniff import sniff


def pages_of(path, **options):
    stored = shutil.copyfile(path, path.with_name("stored"))
    return list(read_pages(stored, sniff(stored, path.name), None, TextOptions(**options)))


def tables_in(path):
    return [block.table for page in pages_of(path) for block in page.blocks if block.table]
