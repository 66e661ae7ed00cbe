"""Finding the files that a SOURCE names: a file, a folder or an fsspec URL."""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import walk
from pathlib import Path, PurePath, PurePosixPath
from tempfile import TemporaryDirectory
from typing import BinaryIO
from urllib.parse import urlsplit

from statmill.model.errors import Cause, DocumentError, UsageError

SETTINGS_FILE = "statmill.toml"
LITTER = re.compile(
    r"^(\.|~\$)|^(thumbs\.db|desktop\.ini|__macosx)$|\.(part|partial|crdownload|filepart)$",
    re.IGNORECASE,
)
"""What file managers, editors and unfinished downloads leave beside documents."""


@dataclass(frozen=True)
class SourceFile:
    location: str
    """An absolute path, or a URL."""
    path: PurePath
    size: int | None
    """None if the file was gone when it was looked at."""
    stamp: str
    """Changes when the file does."""

    @property
    def name(self) -> str:
        return printable(self.path.name)

    @property
    def is_remote(self) -> bool:
        return _is_url(self.location)

    @property
    def public_location(self) -> str:
        """The location without any password or token."""
        if not self.is_remote:
            return printable(self.location)
        return re.sub(r"(?<=://)[^/@]*@", "", self.location).partition("?")[0]

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        try:
            if self.is_remote:
                import fsspec

                # Some file systems close their files when they are let go, so it stays named.
                filesystem, path = fsspec.url_to_fs(self.location)
                stream = filesystem.open(path, "rb")
            else:
                stream = Path(self.location).open("rb")  # noqa: SIM115
        except OSError as error:
            raise unreadable(error) from error
        with stream:
            yield stream

    @contextmanager
    def local_path(self) -> Iterator[Path]:
        """The file itself, or a temporary copy of a remote one."""
        with self.open() as stream:
            if not self.is_remote:
                yield Path(self.location)
                return
            with TemporaryDirectory() as folder:
                copy = Path(folder, "document")
                with copy.open("wb") as target:
                    shutil.copyfileobj(stream, target)
                yield copy


def find_files(sources: Iterable[str | Path]) -> list[SourceFile]:
    """All files of the sources, each once, those of a folder in the order of their paths."""
    found: dict[str, SourceFile] = {}
    for source in map(str, sources):
        if source.startswith("file://"):
            source = source.removeprefix("file://")
        files = _remote_files(source) if _is_url(source) else _local_files(Path(source))
        found.update((file.location, file) for file in sorted(files, key=lambda f: f.location))
    return list(found.values())


def unreadable(error: OSError) -> DocumentError:
    if isinstance(error, FileNotFoundError):
        return DocumentError(Cause.VANISHED, "vanished before it could be read.")
    return DocumentError(Cause.UNREADABLE, f"cannot be read: {error.strerror or error}.")


def printable(name: str) -> str:
    """A name from the file system as valid text; old archives hold names that are not UTF-8."""
    raw = name.encode("utf-8", "surrogateescape")
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")


def _is_url(source: str) -> bool:
    return re.match(r"[a-z][a-z0-9+]+(://|::)", source) is not None


def _local_files(source: Path) -> Iterator[SourceFile]:
    if not source.exists() and not source.is_symlink():
        raise UsageError(f"{printable(str(source))} does not exist.")
    if not source.is_dir():
        yield _local_file(source)
        return
    seen: set[Path] = set()
    unlisted: list[OSError] = []
    for parent, folders, names in walk(source, onerror=unlisted.append, followlinks=True):
        folder = Path(parent)
        if folder.resolve() in seen:
            folders.clear()
            continue
        seen.add(folder.resolve())
        folders[:] = sorted(name for name in folders if not LITTER.search(name))
        if SETTINGS_FILE in names:
            # An archive's own files are no documents, and its restricted ones must stay apart.
            own = {"store", "published", "dagster", "models", "onprem"}
            folders[:] = [name for name in folders if name not in own]
            names = [n for n in names if not n.startswith(("statmill.", "ledger.", "lexicon."))]
        paths = (folder / name for name in names if not LITTER.search(name))
        yield from (_local_file(path) for path in paths if path.is_file() or not path.exists())
    if unlisted:
        raise UsageError(f"{unlisted[0].filename} cannot be listed: {unlisted[0].strerror}.")


def _local_file(path: Path) -> SourceFile:
    path = path.parent.resolve() / path.name
    try:
        status = path.stat()
    except OSError:
        return SourceFile(str(path), path, None, "")
    stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
    return SourceFile(str(path), path, status.st_size, stamp)


def _remote_files(url: str) -> Iterator[SourceFile]:
    import fsspec

    shown = SourceFile(url, PurePosixPath(), None, "").public_location
    try:
        filesystem, root = fsspec.url_to_fs(url)
        if filesystem.isfile(root):
            entries = {root: filesystem.info(root)}
        else:
            entries = filesystem.find(root, detail=True)
    except (ImportError, OSError, ValueError) as error:
        raise UsageError(f"{shown} cannot be opened: {error}") from error
    if not entries:
        raise UsageError(f"{shown} holds no files.")
    first, chain, rest = url.partition("::")
    for entry, facts in entries.items():
        below = entry.removeprefix(root).strip("/")
        if any(LITTER.search(part) for part in below.split("/") if part):
            continue
        location = first + ("" if first.endswith("/") or not below else "/") + below + chain + rest
        path = PurePosixPath(urlsplit(entry).path if _is_url(entry) else entry)
        change = next((facts[k] for k in ("ETag", "etag", "mtime", "created") if k in facts), "")
        size = facts.get("size") or 0
        yield SourceFile(location, path, size, f"{size}:{change}" if change else "")
