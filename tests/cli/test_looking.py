"""The commands that only read: status, trace, sql and doctor."""

import json
import os
import subprocess
import sys

import pymupdf
from PIL import Image

from tests.archives import statmill

MISPRINT = "SELECT value_id FROM readings WHERE text = '4,950'"


def test_status_counts_documents_and_values(sample_original):
    report = json.loads(sample_original("status", "--json"))
    assert report["release"]["release"] == 1
    assert report["statuses"] == {"published": 4}
    assert report["values"] == {"confirmed": 215, "flagged": 1}
    assert (report["series"], report["release_due"]) == (18, False)
    assert "harbour-cargo-2024-q3.pdf" in sample_original("status", "--all")


def test_the_archive_defaults_to_the_variable_and_then_to_the_nearest_folder(
    sample_original, monkeypatch, tmp_path
):
    monkeypatch.chdir(sample_original.folder / "inbox")
    assert "4 published" in statmill("status").text
    monkeypatch.setenv("STATMILL_ARCHIVE", str(tmp_path))
    assert "is no archive" in statmill("status").text


def test_trace_leads_to_the_very_number_on_the_page(sample_original, tmp_path):
    value_id = sample_original.one(MISPRINT)
    text = sample_original("trace", value_id, "--png", tmp_path / "spot.png")
    assert all(part in text for part in ("4,950", "Northport", "2024-Q3", "flagged", "4590"))
    assert Image.open(tmp_path / "spot.png").width > 300

    traced = json.loads(sample_original("trace", value_id, "--json"))
    with pymupdf.open(sample_original.folder.parent / "harbour" / traced["file_name"]) as document:
        page = document[traced["page"] - 1]
        scale = pymupdf.Matrix(page.rect.width, page.rect.height)
        box = pymupdf.Rect([traced[corner] for corner in ("x0", "y0", "x1", "y1")]) * scale
        assert page.get_textbox(box).strip() == "4,950"


def test_trace_refuses_an_unknown_id(sample_original):
    assert "There is no value %" in sample_original("trace", "%", code=2)


def test_sql_prints_text_as_text(sample_original):
    query = "SELECT '[bold]x[/bold]' AS a, '=1+1' AS b, -5 AS c"
    assert "[bold]x[/bold]" in sample_original("sql", query)
    assert sample_original("sql", query, "--csv") == "a,b,c\n[bold]x[/bold],'=1+1,-5\n"
    assert "observations" in sample_original("sql")


def test_sql_cannot_change_the_release(sample_original):
    assert "read-only" in sample_original("sql", "DELETE FROM observations", code=2)


def test_doctor_finds_a_broken_model(sample):
    assert "release 1" in sample("doctor")
    (sample.folder / "models" / "mine.sql").write_text("select *\nfrom {{ ref('nothing') }}")
    assert "mine.sql:2: there is no model called nothing." in sample("doctor", code=2)


def test_output_survives_a_terminal_that_has_only_ascii(sample_original):
    query = ["sql", "SELECT chr(228)", "--archive", sample_original.folder]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-m", "statmill", *query]
    assert (
        b"\\xe4" in subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    )
