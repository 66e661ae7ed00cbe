"""The real daemon, with its sensors."""

from tests.archives import CATCH_2022, bulletin, catch_bulletins
from tests.serving import eventually, ui_running

SETTINGS = 'parser = "trial"\nworkers = 1\n[sensors]\ninterval_seconds = 5\nsettle_seconds = 1'
OBSERVATIONS = "FROM observations ORDER BY ALL"
UPGRADES = "SELECT status, split_part(new_versions, ',', 1) FROM upgrades"


def test_the_daemon_holds_a_bad_parser_promotes_a_good_one_and_takes_in_a_file(
    archive, tmp_path, parser_version
):
    archive.configure(SETTINGS)
    parser_version.write_text("1-blind")
    archive.run(catch_bulletins(tmp_path / "fisheries")[0])
    before = archive.query(OBSERVATIONS)
    parser_version.write_text("2-blind-sevens")

    with ui_running(archive, "--only", "cloud"):
        eventually(lambda: archive.query(UPGRADES), [("held", "trial 2-blind-sevens")])
        assert "without better evidence" in archive.one("SELECT reason FROM upgrades")
        assert archive.query(OBSERVATIONS) == before

        parser_version.write_text("3")
        inbox = archive.folder / "inbox" / "fisheries"
        bulletin(inbox / "catch-2022.pdf", "2 March 2023", CATCH_2022)
        eventually(lambda: archive.one("SELECT count(*) FROM observations"), 12)
    assert archive.query(UPGRADES) == [("promoted", "trial 3")]
