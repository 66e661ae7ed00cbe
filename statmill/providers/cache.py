"""Answers that were accepted, kept so that none is paid for twice."""

from dataclasses import dataclass
from typing import Protocol, TypeVar

Kept = TypeVar("Kept")


class Shelf(Protocol):
    """The part of a site's store that the cache needs."""

    def exists(self, name: str) -> bool: ...

    def get(self, name: str, kind: type[Kept]) -> Kept: ...

    def put(self, name: str, value: object) -> None: ...


@dataclass(frozen=True)
class Cache:
    shelf: Shelf | None

    def get(self, key: str, kind: type[Kept]) -> Kept | None:
        if self.shelf is None or not self.shelf.exists(_name(key)):
            return None
        return self.shelf.get(_name(key), kind)

    def put(self, key: str, value: object) -> None:
        if self.shelf is not None:
            self.shelf.put(_name(key), value)


def _name(key: str) -> str:
    return f"answers/{key[:2]}/{key}"
