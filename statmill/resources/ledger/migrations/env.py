"""Alembic's entry point. The ledger passes in its open connection."""

from alembic import context

# Dagster's own migrations may share the database, and they use the default version table.
context.configure(
    connection=context.config.attributes["connection"], version_table="statmill_version"
)
context.run_migrations()
