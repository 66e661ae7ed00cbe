-- A release: one state of this database.
-- test: unique(release)
select
    release, -- The release's number, from 1.
    published_at, -- When it was made, in UTC.
    cause, -- What had changed: documents, corrections, reviews, upgrades, shared series, models or linking.
    config_hash -- A digest of the version, settings and models that made it.
from {{ source('ledger_releases') }}
order by release
