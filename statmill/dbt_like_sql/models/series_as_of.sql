-- What `series` said in a given release. In an attached database, USE it first.
-- materialized: macro(release)
select * exclude (valid_from, valid_to)
from {{ ref('series_history') }}
where valid_from <= release and (valid_to is null or release < valid_to)
