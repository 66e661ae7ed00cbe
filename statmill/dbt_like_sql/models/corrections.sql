-- An entry of the public log: something that a person changed, or took back.
-- test: unique(correction_id)
-- test: not_null(value_id, field, kind, release)
select
    decision_id as correction_id, -- The entry.
    value_id, -- The reading, or one reading of the table where the whole table was changed.
    field, -- One of value, row_label, column_label, period, unit, unit_mult, break, added, rejected.
    case
        when field in ('value', 'added', 'rejected') then old_text::double
    end as old_value, -- The number before.
    case
        when field in ('value', 'added', 'rejected') then new_text::double
    end as new_value, -- The number after. NULL if it is missing.
    if(field = 'value' and undoes is null, guard, old_text) as old_text, -- The printed text, or the field before.
    new_text, -- The field after.
    kind, -- misread if Statmill erred, source_error if the publisher did.
    reason, -- In the author's words.
    undoes, -- The entry that this one takes back.
    decided_at as corrected_at, -- When it was made, in UTC.
    release, -- The first release that has it.
    whole_table, -- Whether it applies to every reading of the table.
    author -- Who made it.
from {{ source('ledger_decisions') }}
where field <> 'accepted'
order by correction_id
