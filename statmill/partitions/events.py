"""Events for single partitions from a run that handles many.

Dagster's own range runs need contiguous keys, share one data version and fail as one. Reporting
for each partition needs two classes that are not public. Only this module imports those, and
`tests/partitions/test_events.py` holds them to what is assumed here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import dagster as dg
from dagster._core.definitions.asset_checks.asset_check_evaluation import (
    AssetCheckEvaluationTargetMaterializationData,
)
from dagster._core.events import AssetMaterializationPlannedData

DATA_VERSION = "dagster/data_version"
PAGE_SIZE = 500


@dataclass(frozen=True)
class Materialized:
    asset: dg.AssetKey
    partition: str
    data_version: str
    storage_id: int
    run_id: str
    timestamp: float


def latest_materializations(
    instance: dg.DagsterInstance, asset: dg.AssetKey, partitions: Sequence[str]
) -> dict[str, Materialized]:
    found: dict[str, Materialized] = {}
    wanted = dg.AssetRecordsFilter(asset_key=asset, asset_partitions=partitions)
    cursor = None
    while len(found) < len(partitions):
        page = instance.fetch_materializations(wanted, PAGE_SIZE, cursor)
        for record in page.records:
            event = record.asset_materialization
            if event and event.partition and event.partition not in found:
                version = (event.tags or {}).get(DATA_VERSION, "")
                found[event.partition] = Materialized(
                    asset,
                    event.partition,
                    version,
                    record.storage_id,
                    record.run_id,
                    record.timestamp,
                )
        if not page.has_more:
            break
        cursor = page.cursor
    return found


def materialization(
    asset: dg.AssetKey,
    partition: str,
    data_version: str,
    code_version: str,
    upstream: Materialized | None,
    metadata: Mapping[str, Any],
) -> dg.AssetMaterialization:
    """Without the pointer to its input, Dagster would always show it as stale."""
    tags = {DATA_VERSION: data_version, "dagster/code_version": code_version}
    if upstream:
        name = upstream.asset.to_user_string()
        tags[f"dagster/input_data_version/{name}"] = upstream.data_version
        tags[f"dagster/input_event_pointer/{name}"] = str(upstream.storage_id)
    return dg.AssetMaterialization(asset, partition=partition, metadata=metadata, tags=tags)


def check_evaluation(
    target: Materialized, name: str, passed: bool, severity: dg.AssetCheckSeverity, summary: str
) -> dg.AssetCheckEvaluation:
    """Without its target, the result would be missing from the partition's status."""
    return dg.AssetCheckEvaluation(
        asset_key=target.asset,
        check_name=name,
        passed=passed,
        severity=severity,
        description=summary,
        partition=target.partition,
        target_materialization_data=AssetCheckEvaluationTargetMaterializationData(
            storage_id=target.storage_id, run_id=target.run_id, timestamp=target.timestamp
        ),
    )


def report_planned(context: dg.OpExecutionContext, asset: dg.AssetKey, partition: str) -> None:
    """A partition is red if it was planned, was not materialized, and its run failed."""
    event = dg.DagsterEvent.build_asset_materialization_planned_event(
        context.job_name, context.op.name, AssetMaterializationPlannedData(asset, partition)
    )
    context.instance.report_dagster_event(event, context.run_id)
