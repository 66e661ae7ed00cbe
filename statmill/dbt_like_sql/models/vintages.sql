-- What one edition said for a series and period.
-- test: unique(series_id, period, document_id)
-- test: not_null(series_id, period, value_id)
with said as (
    select
        r.series_id, r.period, l.value, r.state, r.document_id, r.value_id, l.superseded
    from {{ ref('readings') }} as r
    join {{ ref('series_links') }} as l using (value_id)
    -- An edition may print a figure twice. Its best-attested printing speaks for it.
    qualify row_number() over (
        partition by r.series_id, r.period, r.document_id
        order by
            list_position(['corrected', 'confirmed', 'unconfirmed', 'flagged'], r.state),
            l.value is null, r.page, r.grid_row, r.grid_column, r.value_id
    ) = 1
)

select
    said.series_id, -- The series.
    said.period,
    said.value, -- On the scale of the series.
    said.state,
    d.edition_date,
    d.document_id,
    said.value_id,
    row_number() over (
        partition by said.series_id, said.period
        order by d.edition_date desc nulls last, said.superseded, d.file_name desc, d.sha256
    )::integer as recency -- 1 for the newest edition that has this period, 2 for the one before.
from said
join {{ ref('documents') }} as d using (document_id)
order by said.series_id, said.period, recency
