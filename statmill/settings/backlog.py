"""Working through a backlog."""

from statmill.settings.sections import Section


class Backlog(Section):
    pass


class StopRule(Section):
    pass


class Plan(Section):
    pass
