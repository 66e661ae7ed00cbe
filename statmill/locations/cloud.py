"""The code location for documents that may be processed anywhere."""

from statmill.locations.factory import site_definitions

defs = site_definitions(restricted=False)
