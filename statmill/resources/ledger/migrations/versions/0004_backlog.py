"""The inventory, an earlier process's status, documents sent back, and the stop rule's verdicts."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def _create(name: str, *columns: sa.Column[Any]) -> None:
    op.create_table(
        name,
        *columns,
        sa.Column("format", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
    )


def _of_document(**options: Any) -> sa.Column[Any]:
    key = sa.ForeignKey("documents.document_id")
    return sa.Column("document_id", sa.Text(), key, nullable=False, **options)


def upgrade() -> None:
    _create(
        "inventory",
        sa.Column("inventory_id", sa.Text(), primary_key=True),
        sa.Column("entry", sa.JSON(), nullable=False),
    )
    _create(
        "surveys",
        _of_document(primary_key=True),
        sa.Column("pages", sa.Integer()),
        sa.Column("text_layer", sa.Text(), nullable=False),
    )
    _create(
        "earlier_status",
        sa.Column("listed_id", sa.Text(), primary_key=True),
        sa.Column("stage", sa.Text(), primary_key=True),
        sa.Column("row", sa.JSON(), nullable=False),
    )
    _create(
        "send_backs",
        sa.Column("id", sa.Integer(), primary_key=True),
        _of_document(index=True),
        sa.Column("after", sa.Integer(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
    )
    _create(
        "verdicts",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("batch_id", sa.Text(), nullable=False, index=True),
        sa.Column("marks", sa.JSON(), nullable=False),
        sa.Column("versions", sa.JSON(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("breaches", sa.JSON(), nullable=False),
        sa.Column("halted", sa.Boolean(), nullable=False, index=True),
        sa.Column("resumed_at", sa.DateTime()),
        sa.Column("resumed_by", sa.Text(), nullable=False),
        sa.Column("resumed_because", sa.Text(), nullable=False),
    )
