import importlib
import pkgutil

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from statmill.model.errors import UsageError
from statmill.resources import ledger
from statmill.resources.ledger import REVISION, Ledger
from statmill.resources.ledger.rows import Row


def test_the_migrations_make_exactly_the_declared_tables(tmp_path):
    for module in pkgutil.iter_modules(ledger.__path__, f"{ledger.__name__}."):
        importlib.import_module(module.name)
    with Ledger("", tmp_path).engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "statmill_version"})
        assert context.get_current_revision() == REVISION
        assert compare_metadata(context, Row.metadata) == []


def test_a_ledger_from_a_later_version_is_refused(tmp_path):
    with Ledger("", tmp_path).engine.begin() as connection:
        connection.execute(sa.text("UPDATE statmill_version SET version_num = '9999'"))
    with pytest.raises(UsageError, match="later Statmill"):
        Ledger("", tmp_path)
