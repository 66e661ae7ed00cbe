-- Each observation with its series' name and unit, its file and its page.
-- materialized: view
select
    s.series_id,
    s.name,
    s.collection,
    o.period,
    o.period_start,
    o.period_end,
    o.value,
    s.unit,
    s.unit_mult,
    s.frequency,
    o.obs_status,
    o.state,
    o.pending_review,
    r.file_name,
    r.page,
    o.value_id
from {{ ref('observations') }} as o
join {{ ref('series') }} as s using (series_id)
left join {{ ref('readings') }} as r using (value_id)
