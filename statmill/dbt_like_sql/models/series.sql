-- A series: one figure of one publication, through time.
-- test: unique(series_id)
-- test: not_null(name, collection, version)
select s.*, v.version
from {{ ref('series_records') }} as s
left join {{ ref('versions') }} as v on v.record_id = s.series_id
order by s.series_id
