"""The one wrapper around LibreOffice, which saves old formats again as `.docx` or `.xlsx`."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from statmill.model.errors import Cause, DocumentError
from statmill.parsers.office.refusals import damaged

TIME_LIMIT = 300
"""Seconds. A document of several hundred pages takes about a minute."""

_PROGRAMS = (
    "soffice",
    "libreoffice",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)
# Run no macros, fetch no linked files, and work out every formula.
_SETTINGS = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
  <item oor:path="/org.openoffice.Office.Common/Security/Scripting">
    <prop oor:name="DisableMacrosExecution"><value>true</value></prop>
    <prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
  </item>
  <item oor:path="/org.openoffice.Office.Calc/Formula/Load">
    <prop oor:name="OOXMLRecalcMode"><value>0</value></prop>
  </item>
</oor:items>
"""


def find_program() -> str | None:
    """The path of LibreOffice, if it is installed."""
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


@contextmanager
def converted(path: Path, suffix: str) -> Iterator[Path]:
    """A temporary copy of the document as `docx` or `xlsx`."""
    program = find_program()
    if not program:
        raise DocumentError(
            Cause.MISSING_PROGRAM,
            "can only be read with LibreOffice, which is not installed. "
            f"Install it, or save the file as .{suffix}, and run again.",
        )
    with tempfile.TemporaryDirectory(prefix="statmill-") as name:
        folder = Path(name)
        # With a profile of its own it runs beside other workers and the user's open windows.
        settings = folder / "profile" / "user" / "registrymodifications.xcu"
        settings.parent.mkdir(parents=True)
        settings.write_text(_SETTINGS, "utf-8")
        source = shutil.copyfile(path, folder / "document")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        _run([program, profile, "--headless", "--convert-to", suffix, source.name], folder)
        # It exits with 0 whether or not it could open the file.
        result = source.with_suffix(f".{suffix}")
        if not result.exists():
            raise damaged()
        yield result


def _run(command: list[str], folder: Path) -> None:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, cwd=folder, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    ) as process:
        try:
            process.wait(TIME_LIMIT)
        except subprocess.TimeoutExpired as error:
            raise DocumentError(
                Cause.TIMEOUT,
                f"took LibreOffice more than {TIME_LIMIT} seconds. Save it in a newer format.",
            ) from error
        finally:
            if process.poll() is None:
                _stop(process)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """The program that was started is only a launcher, so its whole group has to go."""
    if sys.platform == "win32":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGKILL)
