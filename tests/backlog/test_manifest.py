import csv
import json

import pytest

from tests.archives import statmill

MANIFEST = [
    ["document_id", "next_stage", "retry", "ocr", "pages", "tables", "data_sources"],
    ["D3", "text", "", "yes", "300", "250", "census;lfs;trade"],
    ["D5", "text", "yes", "yes", "45", "30", "crops;weather"],
    ["D1", "text", "", "yes", "1200", "900", "census;vital statistics"],
    ["D4", "layout", "", "", "6", "5", "cpi;trade"],
    ["D2", "extract", "yes", "", "80", "40", "lfs"],
    ["D10", "text", "", "", "3", "0", ""],
]


def manifest(lists, *options):
    """Its rows, and what was said."""
    output = lists[0].with_name("manifest.csv")
    outcome = statmill("manifest", *options, "-o", output)
    assert outcome.code == 0, outcome.text
    return list(csv.reader(output.read_text().splitlines())), outcome.text


def of_lists(lists, more_status=""):
    lists[1].write_text(lists[1].read_text() + more_status)
    return manifest(lists, "--inventory", lists[0], "--status", lists[1])


def test_two_files_alone_give_the_manifest_and_its_totals(lists):
    rows, said = of_lists(lists)
    assert [row[:-1] for row in rows] == MANIFEST
    assert [rows[0][-1], rows[2][-1]] == [
        "reason",
        "text failed; 2 data sources; no text layer; the inventory has it as partly extracted",
    ]
    assert said.splitlines() == [
        "To do         6 documents, 1,634 pages, 1,225 tables",
        "Next stage    text 4, layout 1, extract 1",
        "OCR needed    3 documents, 1,545 pages",
        "Retries       2",
        "Skipped       1 published",
    ]


@pytest.mark.parametrize(
    ("order", "ids"),
    [
        (["fewest_pages"], "D10 D4 D5 D2 D3 D1"),
        (["no_ocr_needed", "newest"], "D4 D2 D10 D5 D3 D1"),
        ([], "D1 D2 D3 D4 D5 D10"),
    ],
)
def test_the_order_is_a_setting(lists, monkeypatch, order, ids):
    monkeypatch.setenv("STATMILL_BACKLOG__ORDER", json.dumps(order))
    assert [row[0] for row in of_lists(lists)[0][1:]] == ids.split()


def test_a_scan_whose_text_is_done_needs_no_more_ocr(lists):
    rows, _ = of_lists(lists, "D1,text,done,2024-04-01\n")
    assert [row[:4] for row in rows[3:5]] == [["D4", "layout", "", ""], ["D1", "layout", "", ""]]


def test_contradictions_and_unknown_ids_are_named(lists):
    more = "D2,verify,done,2024-03-01\nD6,text,failed,2024-05-01\nX9,text,done,2024-03-01\n"
    rows, said = of_lists(lists, more)
    assert [row[:-1] for row in rows] == MANIFEST
    assert "verify is logged as done, but builds on extract" in rows[5][-1]
    assert "not in the inventory, so left out: X9." in said
    assert "an earlier stage stands as failed: D6." in said


def test_past_the_retry_limit_it_is_no_retry(lists):
    rows, said = of_lists(lists, "".join(f"D5,text,failed,2024-04-0{n}\n" for n in (1, 2, 3)))
    assert rows[2][:3] == ["D5", "text", ""]
    assert rows[2][-1].startswith("text failed 4 times, which is past the retry limit")
    assert "For a person  1" in said


def test_no_text_becomes_a_formula(lists):
    lists[0].write_text("document_id,data_sources\n=1+1,@cmd\n")
    rows, _ = manifest(lists, "--inventory", lists[0])
    assert (rows[1][0], rows[1][6]) == ("'=1+1", "'@cmd")


def test_an_input_is_never_overwritten(lists):
    assert statmill("manifest", "--inventory", lists[0], "-o", lists[0]).code == 2


def test_an_archive_with_the_same_lists_gives_the_same_manifest_and_gives_them_back(lists, archive):
    archive("register", "--inventory", lists[0])
    assert "4 documents, 1 published" in archive("status-log", "import", lists[1])
    rows, _ = manifest(lists, "--archive", archive.folder)
    assert [row[:-1] for row in rows] == MANIFEST
    assert all(row[-1].endswith("the archive has no file for it") for row in rows[1:])

    archive("inventory", "-o", lists[0])
    archive("status-log", "export", "-o", lists[1])
    assert "D2,extract,failed,2024-03-14T00:00:00Z\nD2,verify,pending,\n" in lists[1].read_text()
    assert [row[:-1] for row in of_lists(lists)[0]] == MANIFEST


def test_a_corrected_inventory_can_take_the_place_of_the_first(lists, archive):
    archive("register", "--inventory", lists[0])
    lists[0].write_text("document_id,pages\nD1,7\n")
    assert "has 7 rows" in archive("register", "--inventory", lists[0])
    assert "has 1 row," in archive("register", "--inventory", lists[0], "--forget-others")
    assert manifest(lists, "--archive", archive.folder)[0][1][:5] == ["D1", "text", "", "", "7"]


def test_a_log_of_other_documents_is_refused(lists, archive):
    archive.configure("")
    assert "statmill register" in archive("status-log", "import", lists[1], code=2)
