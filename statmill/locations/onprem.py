"""The code location for restricted documents. Dagster learns only random keys and counts."""

from statmill.locations.factory import site_definitions

defs = site_definitions(restricted=True)
