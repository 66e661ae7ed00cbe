"""Which rungs a page may climb, and where their weights are."""

from statmill.settings.sections import Section


class Ladder(Section):
    pass


class Models(Section):
    pass
