"""Working on many machines."""

from statmill.settings.sections import Section


class Queue(Section):
    pass


class Inbox(Section):
    pass
