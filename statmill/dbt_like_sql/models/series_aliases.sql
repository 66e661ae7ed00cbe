-- The old id of a series that was merged into another.
-- test: unique(old_id)
select
    old_id, -- The id that is no longer in `series`.
    series_id, -- The series that has its values now.
    release -- The release in which they were merged.
from {{ source('ledger_aliases') }}
order by old_id
