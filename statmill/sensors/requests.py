"""Asking for runs without asking for any twice."""

import time

import dagster as dg

from statmill.assets.documents import batch_config
from statmill.model.keys import digest
from statmill.resources.site import Site

LOCATION_TAG = "statmill/location"
RETRY_SECONDS = 600
"""Work that is still due after its run, because that was killed, is asked for again this late."""
UNFINISHED = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
]

Answer = dg.SkipReason | list[dg.RunRequest]


def is_running(context: dg.SensorEvaluationContext, site: Site, job: str | None = None) -> bool:
    """Whether a command, or a run that this sensor or one like it asked for, is at work."""
    tags = {LOCATION_TAG: site.archive.location}
    tags |= {} if job else {"dagster/sensor_name": context.sensor_name}
    unfinished = dg.RunsFilter(job_name=job, statuses=UNFINISHED, tags=tags)
    return site.is_locked("run") or context.instance.get_runs_count(unfinished) > 0


def request(site: Site, work: object, config: dg.RunConfig | None = None) -> dg.RunRequest:
    run_key = digest(work, time.time() // RETRY_SECONDS)
    return dg.RunRequest(run_key, config, tags={LOCATION_TAG: site.archive.location})


def request_batches(site: Site, work: dict[str, str]) -> Answer:
    ids, size = list(work), site.settings.batch_size
    batches = [ids[start : start + size] for start in range(0, len(ids), size)]
    requests = [
        request(site, [(i, work[i]) for i in batch], batch_config(batch)) for batch in batches
    ]
    return requests or dg.SkipReason("Nothing is due.")
