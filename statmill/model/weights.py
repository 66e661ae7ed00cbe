"""A model's files on the Hugging Face Hub."""

from msgspec import Struct


class Weights(Struct, frozen=True):
    repo: str
    files: tuple[str, ...] = ()
    """Patterns of the files that are needed. With none, all are."""
    revision: str = "main"

    @property
    def folder_name(self) -> str:
        """Docling's way of naming it, so that one folder serves every model."""
        return self.repo.replace("/", "--")
