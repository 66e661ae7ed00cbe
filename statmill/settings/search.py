"""Chunks and search."""

from statmill.settings.sections import Section


class Chunks(Section):
    pass


class Search(Section):
    pass
