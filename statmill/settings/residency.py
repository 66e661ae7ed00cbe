"""Where documents may go."""

from statmill.settings.sections import Section


class Residency(Section):
    pass
