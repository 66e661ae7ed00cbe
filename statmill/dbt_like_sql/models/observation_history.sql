-- An observation with the range of releases in which it stood.
-- test: unique(series_id, period, valid_from)
with changes as (
    select * from {{ ref('observation_changes') }}
    union all
    select * from {{ source('past_observation_changes') }}
)

select
    * exclude (release, removed),
    release as valid_from, -- The first release in which it stood.
    lead(release) over (
        partition by series_id, period order by release
    ) as valid_to -- The first release in which it no longer did. NULL while it stands.
from changes
qualify not removed
order by series_id, period, valid_from
