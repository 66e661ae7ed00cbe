"""Outside models and services."""

from statmill.settings.sections import Section


class Remote(Section):
    pass
