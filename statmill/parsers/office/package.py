"""A zipped Office file: its parts as XML, and how they point at each other."""

import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lxml import etree

from statmill.model.errors import Cause, DocumentError
from statmill.model.options import TextOptions
from statmill.parsers.office.refusals import damaged

Element = etree._Element

_XML = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)


@contextmanager
def open_package(path: Path, options: TextOptions) -> Iterator[zipfile.ZipFile]:
    """The open file. A part that turns out to be missing or broken becomes a `DocumentError`."""
    try:
        with zipfile.ZipFile(path) as package:
            # The declared sizes are safe to trust: zipfile never gives more than a part declares.
            size = sum(part.file_size for part in package.infolist())
            if size > options.max_unpacked_bytes:
                raise DocumentError(
                    Cause.TOO_LARGE,
                    f"unpacks to {size:,} bytes, and the limit is {options.max_unpacked_bytes:,}. "
                    "Split the file, or raise max_unpacked_bytes.",
                )
            yield package
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, SyntaxError) as error:
        raise damaged() from error


def read_part(package: zipfile.ZipFile, name: str) -> Element:
    return etree.fromstring(package.read(name), _XML)


def related_parts(package: zipfile.ZipFile, name: str, kind: str) -> list[str]:
    """The parts of one kind, such as `styles`, that a part uses. The package itself is ``."""
    return list(parts_by_id(package, name, kind).values())


def parts_by_id(package: zipfile.ZipFile, name: str, kind: str) -> dict[str, str]:
    """The same, by the ids that the part knows them by."""
    folder, file = posixpath.split(name)
    index = posixpath.join(folder, "_rels", f"{file}.rels")
    if index not in package.NameToInfo:
        return {}
    paths = {
        relation.get("Id", ""): posixpath.join("/", folder, relation.get("Target", ""))
        for relation in read_part(package, index)
        if relation.get("Type", "").endswith(f"/{kind}")
    }
    targets = {key: posixpath.normpath(path).lstrip("/") for key, path in paths.items()}
    return {key: target for key, target in targets.items() if target in package.NameToInfo}


def local_name(element: Element) -> str:
    """The tag without its namespace, which differs between the strict and the usual format."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """An attribute by its name in any namespace."""
    for key, value in element.items() if element is not None else ():
        if key.rpartition("}")[2] == name:
            return value
    return default
