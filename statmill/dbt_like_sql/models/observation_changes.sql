-- An observation that this release adds, changes or removes.
-- materialized: ephemeral
with released as (
    select * exclude (release, removed)
    from {{ source('past_observation_changes') }}
    qualify release = max(release) over (partition by series_id, period) and not removed
),

changes as (
    select false as removed, *
    from (select * from {{ ref('observations') }} except select * from released) as altered
    union all
    select true as removed, released.*
    from released
    anti join {{ ref('observations') }} using (series_id, period)
)

select
    (select max(release) from {{ ref('releases') }}) as release, -- This release.
    removed, -- The series no longer has a value for the period.
    changes.* exclude (removed)
from changes
