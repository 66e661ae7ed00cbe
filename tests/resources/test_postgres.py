import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.archives import catch_bulletins


@pytest.fixture
def postgres_url():
    """A server of the test's own, reachable only through a socket in its folder."""
    debian = max(Path("/usr/lib/postgresql").glob("*/bin"))
    # Postgres refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def call(program, *arguments):
            command = [debian / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        call("initdb", "--username=statmill", "--auth=trust", "--encoding=UTF8", "--no-sync")
        call("pg_ctl", "start", "-l", "log", "-o", f"-k {folder} -c listen_addresses=''")
        yield f"postgresql://statmill@/postgres?host={folder}"
        call("pg_ctl", "stop", "--mode=immediate")


@pytest.mark.needs("pg_ctlcluster")
def test_the_ledger_works_on_postgres(archive, tmp_path, postgres_url, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", postgres_url)
    catch_bulletins(tmp_path / "fisheries")
    archive.run(tmp_path / "fisheries")
    value_id = archive.one("SELECT value_id FROM readings WHERE text = '447'")
    archive("correct", value_id, 448, "--reason", "Erratum")

    assert archive.one("SELECT value FROM observations WHERE value_id = ?", value_id) == 448
    assert "Nothing new to publish: release 2" in archive.run(tmp_path / "fisheries")
    assert not (archive.folder / "ledger.sqlite").exists()
