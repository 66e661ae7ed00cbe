-- A series whose record this release adds, changes or removes.
-- materialized: ephemeral
with released as (
    select * exclude (release, removed)
    from {{ source('past_series_changes') }}
    qualify release = max(release) over (partition by series_id) and not removed
),

records as (
    select
        series_id, name, collection, table_title, row_label, column_label, unit, unit_mult,
        frequency, version
    from {{ ref('series') }}
),

changes as (
    select false as removed, * from (select * from records except select * from released) as altered
    union all
    select true as removed, released.* from released anti join records using (series_id)
)

select
    (select max(release) from {{ ref('releases') }}) as release, -- This release.
    removed, -- The series is gone, or was merged into another.
    changes.* exclude (removed)
from changes
