"""The real daemon and Dagster's own UI."""

import pytest

from tests.archives import CATCH_2022, bulletin, catch_bulletins
from tests.serving import browser_page, eventually, ui_running

SETTINGS = 'parser = "trial"\nworkers = 1\n[sensors]\ninterval_seconds = 5\nsettle_seconds = 1'
OBSERVATIONS = "FROM observations ORDER BY ALL"
UPGRADES = "SELECT DISTINCT status, split_part(new_versions, ',', 1) FROM upgrades"


@pytest.mark.needs("chromium")
def test_the_lineage_graph_shows_the_way_from_source_to_release(sample):
    (sample.folder / "models" / "my_ports.sql").write_text("from ref('series')")
    with ui_running(sample) as (dagster, _), browser_page(2400, 1200) as page:
        for group, assets in {
            "cloud_documents": ["source", "text", "layout", "tables", "verified_values"],
            "cloud_series": ["corrections", "published_series"],
            "cloud_release": ["release"],
            "cloud_models": ["my_ports"],
        }.items():
            page.goto(f"{dagster}/locations/cloud/asset-groups/{group}")
            for asset in assets:
                page.get_by_text(asset, exact=True).first.wait_for()
        eventually(lambda: sample.one("SELECT max(release) FROM releases"), 2)
    assert sample.one("SELECT count(*) FROM my_ports") == 18


def test_the_daemon_takes_in_a_file_holds_a_bad_parser_and_promotes_a_good_one(
    archive, tmp_path, parser_version
):
    archive.configure(SETTINGS)
    parser_version.write_text("1-blind")
    archive.run(catch_bulletins(tmp_path / "fisheries")[0])

    with ui_running(archive, "--only", "cloud"):
        bulletin(
            archive.folder / "inbox" / "fisheries" / "catch-2022.pdf", "2 March 2023", CATCH_2022
        )
        eventually(lambda: archive.one("SELECT count(*) FROM observations"), 8)
        before = archive.query(OBSERVATIONS)

        parser_version.write_text("2-blind-sevens")
        eventually(
            lambda: archive.query("SELECT status FROM upgrades WHERE changed > 0"), [("held",)] * 2
        )
        assert all(
            "without better evidence" in r for (r,) in archive.query("SELECT reason FROM upgrades")
        )
        assert archive.query(OBSERVATIONS) == before

        parser_version.write_text("3")
        eventually(lambda: archive.query(UPGRADES), [("promoted", "trial 3")])
        assert archive.one("SELECT count(*) FROM observations") == 12

        archive("upgrade", "rollback")
        assert archive.query(OBSERVATIONS) == before
