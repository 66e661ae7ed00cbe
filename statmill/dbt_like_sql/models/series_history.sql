-- A series' name, unit, scale and version, with the range of releases in which they stood.
-- test: unique(series_id, valid_from)
with changes as (
    select * from {{ ref('series_changes') }}
    union all
    select * from {{ source('past_series_changes') }}
)

select
    * exclude (release, removed),
    release as valid_from, -- The first release in which it stood.
    lead(release) over (
        partition by series_id order by release
    ) as valid_to -- The first release in which it no longer did. NULL while it stands.
from changes
qualify not removed
order by series_id, valid_from
