"""A release's doubts about values, tables and links, those of the most used series first."""

import re
from collections.abc import Iterator
from dataclasses import replace

from duckdb import DuckDBPyConnection

from statmill.dbt_like_sql.project import load_models
from statmill.resources.site import Site
from statmill.resources.warehouse import Record, records
from statmill.review.items import Item, Matter

TABLE_ITEM_VALUES = 4
"""From this many values with one reason, a look at the table is quicker than a crop of each."""

SQL_STRING = re.compile(r"'((?:[^']|'')+)'")

SERIES_USE = """
    CREATE TEMP TABLE series_use AS
    WITH strings AS (
        SELECT coalesce(series_id, string) AS string
        FROM (SELECT unnest($strings::VARCHAR[]) AS string)
        LEFT JOIN series_aliases ON old_id = string
    ),
    naming AS (
        SELECT series_id, count(*) AS named
        FROM (SELECT series_id, unnest([series_id, name, row_label, column_label]) AS string
              FROM series)
        JOIN strings USING (string) GROUP BY series_id
    )
    SELECT series_id, coalesce(named, 0) AS named, vintages
    FROM (SELECT series_id, count(*) AS vintages FROM vintages GROUP BY series_id)
    LEFT JOIN naming USING (series_id)"""

# Reasons that differ only in their figures are one reason. A value that totals single out has a
# reason of its own, and is never accepted along with others.
FLAGGED = r"""
    SELECT table_id, document_id, file_name, page,
           coalesce(if(suggestion IS NOT NULL, value_id, NULL),
                    regexp_replace(evidence, '[-\d.,]+', '', 'g')) AS kind_of_reason,
           list((grid_row, grid_column, value_id, evidence, coalesce(named, 0),
                 coalesce(vintages, 0), series_id)) AS members
    FROM readings LEFT JOIN series_use USING (series_id)
    WHERE state = 'flagged'
      AND document_id NOT IN (SELECT document_id FROM documents WHERE status = 'held')
    GROUP BY ALL ORDER BY file_name, page, table_id, min((grid_row, grid_column))"""
BROKEN_TOTALS = """
    WITH broken AS (
        SELECT table_id, document_id, file_name, page, broken_relations
        FROM tables JOIN documents USING (document_id)
        WHERE len(broken_relations) > 0 AND status <> 'held'
    )
    SELECT broken.*, coalesce(max(named), 0) AS named, coalesce(sum(vintages), 0) AS vintages
    FROM broken
    LEFT JOIN (SELECT DISTINCT table_id, series_id FROM readings SEMI JOIN broken USING (table_id)
               WHERE notes IS NOT NULL) USING (table_id)
    LEFT JOIN series_use USING (series_id)
    GROUP BY ALL ORDER BY file_name, page, table_id"""
OFFERS = """
    SELECT o.series_id, o.other_id, any_value(reason) AS reason,
           max(named) AS named, sum(vintages) AS vintages
    FROM (SELECT *, unnest([series_id, other_id]) AS either FROM link_offers) AS o
    JOIN series_use AS u ON u.series_id = either
    GROUP BY ALL ORDER BY ALL"""


def series_items(site: Site, warehouse: DuckDBPyConnection) -> list[Item]:
    warehouse.execute(SERIES_USE, {"strings": _strings_in_models(site)})
    items = [
        *(item for group in records(warehouse, FLAGGED) for item in _flagged(group)),
        *map(_broken_totals, records(warehouse, BROKEN_TOTALS)),
        *map(_offer, records(warehouse, OFFERS)),
    ]
    return sorted(items, key=lambda item: item.use, reverse=True)


def one_value(table: Item, value_id: str) -> Item:
    return replace(table, matter=Matter.VALUE, key=value_id, value_ids=(value_id,))


def _strings_in_models(site: Site) -> list[str]:
    """What the steward's models have in quotes: a series' id, name or label counts as a use."""
    return [
        string.replace("''", "'")
        for model in load_models(site.archive.models)
        if not model.is_built_in
        for string in set(SQL_STRING.findall(re.sub(r"(?m)^\s*--.*", "", model.text)))
    ]


def _flagged(group: Record) -> Iterator[Item]:
    _, _, value_ids, reasons, named, vintages, series = zip(*sorted(group["members"]), strict=True)
    table = Item(
        Matter.TABLE,
        key=Matter.TABLE.key(group["table_id"], group["kind_of_reason"]),
        reason=reasons[0],
        value_ids=value_ids,
        use=(max(named), sum(dict(zip(series, vintages, strict=True)).values())),
        **_place(group),
    )
    if len(value_ids) >= TABLE_ITEM_VALUES:
        yield table
        return
    for value_id, reason, *use in zip(value_ids, reasons, named, vintages, strict=True):
        yield replace(one_value(table, value_id), reason=reason, use=(use[0], use[1]))


def _broken_totals(table: Record) -> Item:
    return Item(
        Matter.TOTALS,
        key=Matter.TOTALS.key(table["table_id"], table["broken_relations"]),
        reason="\n".join(table["broken_relations"]),
        use=(table["named"], table["vintages"]),
        **_place(table),
    )


def _offer(offer: Record) -> Item:
    pair = offer["series_id"], offer["other_id"]
    return Item(
        Matter.LINK,
        key=Matter.LINK.key(sorted(pair)),
        reason=offer["reason"],
        series_ids=pair,
        use=(offer["named"], offer["vintages"]),
    )


def _place(table: Record) -> Record:
    names = ("document_id", "file_name", "table_id")
    return {name: table[name] for name in names} | {
        "pages": (table["page"],) if table["page"] else ()
    }
