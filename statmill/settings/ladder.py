"""Which rungs a page may climb, and where their weights are."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PositiveFloat

from statmill.settings.sections import TEXT_DEFAULTS, Section, Share

Rungs = tuple[Annotated[str, Field(min_length=1)], ...]


class Ladder(Section):
    rungs: Rungs = ("ocr", "docling", "azure", "vision", "language")
    """Above the text layer, in the order in which a page tries them."""
    types: dict[str, Rungs] = Field(default_factory=dict)
    """The rungs for a type of document, in place of `rungs`."""
    max_unconfirmed: Share = TEXT_DEFAULTS.ladder.max_unconfirmed
    vision_provider: str = ""
    language_provider: str = ""
    describe_figures: bool = True
    """By the vision provider, where there is one."""
    seconds_per_page: PositiveFloat = TEXT_DEFAULTS.ladder.seconds_per_page
    """On top of `limits.seconds_per_page`, where a page may ask a model."""


class Models(Section):
    folder: Path = Path("~/.cache/statmill/weights")
    device: Literal["auto", "cpu", "cuda", "mps", "xpu"] = "auto"

    def path(self, archive: Path) -> Path:
        """A relative folder moves with its archive."""
        return archive / self.folder.expanduser()
