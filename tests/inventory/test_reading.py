from datetime import date
from pathlib import PurePath

import pytest

from statmill.inventory.reading import read_inventory
from statmill.model.errors import UsageError
from tests.archives import catch_bulletins


def dates(tmp_path, *texts):
    path = tmp_path / "inventory.csv"
    path.write_text(
        "document_id;edition_date\n" + "".join(f"d{n};{t}\n" for n, t in enumerate(texts))
    )
    inventory = read_inventory(path)
    return [inventory.entry_for(PurePath(f"/a/D{n}.pdf")).edition_date for n in range(len(texts))]


@pytest.mark.parametrize(
    "texts",
    [
        ("2021-03-04", "2021-03-31"),
        ("04/03/2021", "31/03/2021"),
        ("3/4/2021", "3/31/2021"),
        ("04.03.2021", "31.03.2021"),
        ("44259", "44286"),
        ("4 March 2021", "Mar 31, 2021"),
        ("2021-03-04 00:00:00", "2021/03/31"),
    ],
)
def test_dates_are_read_by_the_habit_of_their_column(tmp_path, texts):
    assert dates(tmp_path, *texts) == [date(2021, 3, 4), date(2021, 3, 31)]


@pytest.mark.parametrize("text", ["04/03/2021", "soon", "March"])
def test_a_date_that_is_none_or_two_is_refused_with_its_row(tmp_path, text):
    with pytest.raises(UsageError, match="row 2"):
        dates(tmp_path, text)


def test_a_restricted_row_that_was_registered_keeps_its_file_at_home(archive, tmp_path):
    catch_bulletins(tmp_path / "in")
    (tmp_path / "list.csv").write_text("document_id,sensitivity\ncatch-2022,Confidential\n")
    archive("register", "--inventory", tmp_path / "list.csv", "--restricted")
    archive("register", tmp_path / "in" / "catch-2022.pdf")
    assert "catch-2022,text" in archive("manifest", "--restricted")
    assert not (archive.folder / "store").exists()
