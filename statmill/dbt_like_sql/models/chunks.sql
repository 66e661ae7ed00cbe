-- A passage that can be read alone: some paragraphs, a table or part of one, or a summary.
-- Its numbers are as they were read, before any check or correction: take numbers from readings.
select
    c.chunk_id, -- The chunk. The id lasts until its document is cut anew.
    c.document_id, -- Its document.
    c.position, -- Its place in the document's reading order, from 1.
    c.parent_id, -- The summary of its section, where chunks are hierarchical.
    c.kind, -- One of text, table, summary and figure, which is a model's description of one.
    c.heading, -- The headings, question or table title that it stands under.
    c.text, -- As read, unchecked. A table has a line for each row, with bars between cells.
    c.wording, -- A table's labels and notes, without its figures.
    c.author, -- The language model that wrote it. NULL where the words are the document's own.
    t.table_id, -- Its table, if that has readings.
    c.page, -- Where it begins, from 1. A sheet's number in a workbook.
    c.boxes, -- Where it is printed, from 0 to 1 of each page, and where each box starts in text.
    c.cell_ref -- A table's first cell, in a format without pages.
from {{ source('stored_chunks') }} as c
left join {{ source('stored_tables') }} as t using (table_id)
