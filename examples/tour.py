"""The end of the demo: one series of its archive, and where to look next."""

import os
import sys
from pathlib import Path

import duckdb


def main(archive: Path) -> None:
    with duckdb.connect(archive / "published" / "statistics.duckdb", read_only=True) as database:
        ((value_id, series_id, name, printed, suggestion),) = database.sql("""
            SELECT value_id, series_id, name, text, suggestion
            FROM readings JOIN series USING (series_id) WHERE state = 'flagged'""").fetchall()
        print(f"\n{name}, in thousand tonnes")
        database.sql(
            """
            SELECT period, o.value::INTEGER AS value, o.state, pending_review,
                   string_agg(v.value::INTEGER, ' → ' ORDER BY edition_date) AS "edition by edition"
            FROM observations o JOIN vintages v USING (series_id, period)
            WHERE series_id = $id GROUP BY ALL ORDER BY period""",
            params={"id": series_id},
        ).show()

    activate = os.path.relpath(Path(sys.executable).with_name("activate"))
    print(f"""\
2024-Q2 was revised, and the newest edition wins. For 2024-Q3 the last edition printed {printed},
which its own totals contradict, so the earlier figure stays until someone has looked.

Next:
  source {activate}
  export STATMILL_ARCHIVE={archive}
  statmill trace {value_id} --png misprint.png
  statmill correct {value_id} {suggestion:g} --kind source_error --reason "Digits swapped"
  statmill search northport loaded
  statmill sql "FROM data LIMIT 5"
  statmill ui""")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
