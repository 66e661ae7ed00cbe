-- A page or sheet, and how it was read.
-- test: unique(document_id, page)
-- test: references(document_id, documents)
select
    document_id, -- The document.
    page, -- From 1. A sheet's number in a workbook, NULL in a format without pages.
    route, -- One of text_layer, ocr, docling, service, vision, language, native and none.
    nullif(reason, '') as reason, -- Why it took that route.
    quality, -- The share of its words that are sound. One minus this is the garble rate.
    words, -- How many words were read on it.
    seconds, -- How long reading it took.
    cost, -- What an outside service charged for it. The built-in routes are free.
    nullif(problem, '') as problem -- Why some or all of its print was not read.
from {{ source('stored_pages') }}
order by document_id, page
