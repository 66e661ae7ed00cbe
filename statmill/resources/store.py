"""The store: originals and stage outputs, each written once under a name made from its key."""

import glob
import shutil
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, BinaryIO, TypeVar
from uuid import uuid4

import fsspec
import msgspec
from fsspec.implementations.local import LocalFileSystem

from statmill.model.errors import StatmillError

if TYPE_CHECKING:
    import pyarrow as pa
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

Stored = TypeVar("Stored")

FORMAT = 1
"""The first byte of an object file, and `statmill_format` in a Parquet file's metadata."""


@dataclass(frozen=True)
class Store:
    url: str

    @cached_property
    def _place(self) -> tuple[fsspec.AbstractFileSystem, str]:
        if "://" not in self.url:
            return LocalFileSystem(), Path(self.url).as_posix()
        filesystem, root = fsspec.url_to_fs(self.url)
        return filesystem, root.rstrip("/")

    @property
    def is_local(self) -> bool:
        return isinstance(self._place[0], LocalFileSystem)

    def exists(self, name: str) -> bool:
        return bool(self._place[0].exists(self._path(name)))

    def put_file(self, name: str, source: Path) -> None:
        with source.open("rb") as stream, self._writing(name) as target:
            shutil.copyfileobj(stream, target)

    @contextmanager
    def local_path(self, name: str) -> Iterator[Path]:
        """A stored file as a path, for the programs that need one."""
        if self.is_local:
            yield Path(self._path(name))
            return
        with TemporaryDirectory() as folder:
            copy = Path(folder, "file")
            self._place[0].get_file(self._path(name), str(copy))
            yield copy

    def put(self, name: str, value: object) -> None:
        """Model objects, as compressed MessagePack."""
        with self._writing(name) as target:
            target.write(bytes([FORMAT]) + zlib.compress(msgspec.msgpack.encode(value), 1))

    def get(self, name: str, kind: type[Stored]) -> Stored:
        with self._place[0].open(self._path(name), "rb") as stream:
            data = stream.read()
        if data[0] > FORMAT:
            raise StatmillError(f"{self._path(name)} is from a later Statmill. Upgrade to read it.")
        return msgspec.msgpack.decode(zlib.decompress(data[1:]), type=kind)

    def put_rows(self, name: str, rows: "pa.Table") -> None:
        """Rows for the warehouse, as Parquet."""
        import pyarrow.parquet

        rows = rows.replace_schema_metadata({"statmill_format": str(FORMAT)})
        with self._writing(name) as target:
            pyarrow.parquet.write_table(rows, target, compression="zstd")

    def rows(
        self, connection: "DuckDBPyConnection", names: Sequence[str], schema: "pa.Schema"
    ) -> "DuckDBPyRelation":
        """Parquet files as one relation. A column that an older file lacks is NULL."""
        import pyarrow.dataset

        paths = [self._path(name) for name in names]
        if not paths or not self.is_local:
            # Arrow reads through fsspec, where DuckDB would have to download an extension.
            return connection.from_arrow(
                pyarrow.dataset.dataset(paths, schema, "parquet", self._place[0])
            )
        files = connection.read_parquet(
            [glob.escape(path) for path in paths], union_by_name=True, hive_partitioning=False
        )
        types = connection.from_arrow(schema.empty_table()).types
        present = set(files.columns)
        return files.select(
            ", ".join(
                f'"{name}"' if name in present else f'NULL::{kind} AS "{name}"'
                for name, kind in zip(schema.names, types, strict=True)
            )
        )

    def _path(self, name: str) -> str:
        return f"{self._place[1]}/{name}"

    @contextmanager
    def _writing(self, name: str) -> Iterator[BinaryIO]:
        """A file appears whole or not at all."""
        filesystem, path = self._place[0], self._path(name)
        with TemporaryDirectory() as scratch:
            folder = Path(path).parent if self.is_local else Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            draft = folder / f".{uuid4().hex}"
            try:
                with draft.open("wb") as stream:
                    yield stream
                if self.is_local:
                    draft.replace(path)
                else:
                    filesystem.put_file(str(draft), path)
            finally:
                draft.unlink(missing_ok=True)
