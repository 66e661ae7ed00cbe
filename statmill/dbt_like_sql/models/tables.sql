-- A table's record. A table that runs over several pages has one for each.
-- test: unique(table_id)
-- test: references(document_id, documents)
select
    t.table_id, -- The table.
    t.document_id, -- Its document.
    t.page, -- From 1. A sheet's number in a workbook, NULL in a format without pages.
    t.title, -- As printed.
    t.unit, -- The unit that the table states for all its values.
    t.notes, -- Its notes and source, one a line.
    v.version,
    t.legend, -- Its signs and their meanings, one a line.
    t.broken_relations, -- Totals that fail without singling out a cell.
    t.x0, -- The left edge of its grid, from 0 to 1 of the page's width.
    t.y0, -- The top edge of its grid, from 0 at the top of the page to 1.
    t.x1, -- The right edge of its grid.
    t.y1 -- The bottom edge of its grid.
from {{ source('stored_tables') }} as t
left join {{ ref('versions') }} as v on v.record_id = t.table_id
order by t.document_id, t.page, t.table_id
