"""What workers get from the steward's archive folder."""

import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column

from statmill.resources.ledger.rows import Row, serial


class Setup(Row, kw_only=True):
    """All that decides a stage's result and is not in the ledger otherwise."""

    __tablename__ = "setups"

    id: Mapped[int] = serial()
    files: Mapped[dict[str, str]] = mapped_column(sa.JSON)
    """Their text, by their path from the archive's root."""
    variables: Mapped[dict[str, str]] = mapped_column(sa.JSON)
    """Those of the steward's environment that override the files. None is a secret."""
