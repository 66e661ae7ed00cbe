"""Metrics, logs and error tracking."""

from statmill.settings.sections import Section


class Monitoring(Section):
    pass
