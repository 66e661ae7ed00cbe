"""The two ends of a shared series: the premises' choice, and the copy that the cloud received."""

from sqlalchemy.orm import Mapped, mapped_column

from statmill.model.sharing import SharedSeries
from statmill.resources.ledger.rows import ModelJson, Row


class Share(Row, kw_only=True):
    """A steward's word that a series may cross."""

    __tablename__ = "shares"

    series_id: Mapped[str] = mapped_column(primary_key=True)
    shared_as: Mapped[str]
    """Its id in the cloud."""
    name: Mapped[str] = mapped_column(default="")
    """Empty where its labels name it."""
    collection: Mapped[str]
    author: Mapped[str]
    stopped: Mapped[bool] = mapped_column(default=False)
    pushed: Mapped[str] = mapped_column(default="")
    """A digest of what the cloud has of it. Empty for nothing."""


class ReceivedSeries(Row, kw_only=True):
    """The one table of the cloud's ledger that another site writes to."""

    __tablename__ = "received_series"

    series_id: Mapped[str] = mapped_column(primary_key=True)
    site: Mapped[str]
    content: Mapped[SharedSeries] = mapped_column(ModelJson(SharedSeries))
