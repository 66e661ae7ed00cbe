"""How to cite a series or one number, and how to fetch the same figures again."""

from duckdb import ConstantExpression

from statmill.catalog.series import Series
from statmill.resources.warehouse import Record


def cite_series(series: Series) -> str:
    """It names the release, so the figures can be had again after any revision."""
    record, release = series.record, series.release
    newest = series.documents[-1] if series.documents else {}
    dates = sorted({d["edition_date"] for d in series.documents if d["edition_date"]})
    editions = f"editions of {dates[0]} to {dates[-1]}" if dates[1:] else _edition(newest)
    return _sentences(
        newest.get("publisher"),
        f"“{record['name']}”",
        _listed(newest.get("title") or record["collection"], editions),
        f"Statmill series {record['series_id']}, version {record['version']}, "
        f"release {release['release']} of {release['published_at']:%Y-%m-%d}",
    )


def cite_value(reading: Record, document: Record) -> str:
    place = f"cell {reading['cell_ref']}" if reading["cell_ref"] else f"page {reading['page']}"
    return _sentences(
        document["publisher"],
        _listed(document["title"] or document["collection"], _edition(document)),
        _listed(reading["table_title"] and f"“{reading['table_title']}”"),
        _listed(document["source_url"] or document["file_name"], place),
        f"Statmill value {reading['value_id']}"
        + ", as corrected" * (reading["state"] == "corrected"),
    )


def series_sql(series: Series) -> str:
    return (
        "SELECT period, value, unit, unit_mult, obs_status, file_name, page\n"
        f"FROM data  -- or data_as_of({series.release['release']}), to keep to this release\n"
        f"WHERE series_id = {ConstantExpression(series.record['series_id'])}\n"
        "ORDER BY period;"
    )


def series_python(series: Series) -> str:
    return (
        "import statmill\n\n"
        'catalog = statmill.Catalog("ARCHIVE")\n'
        f'catalog.observations("{series.record["series_id"]}", '
        f"release={series.release['release']})"
    )


def _edition(document: Record) -> str:
    return f"edition of {document['edition_date']}" if document.get("edition_date") else ""


def _listed(*parts: str | None) -> str:
    return ", ".join(filter(None, parts))


def _sentences(*parts: str | None) -> str:
    return " ".join(f"{part.rstrip('.')}." for part in parts if part)
