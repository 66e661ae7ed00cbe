# The Dagster instance of a deployment. The chart drops the queue of a site that is switched off.
storage:
  postgres:
    postgres_url: { env: DAGSTER_DATABASE_URL }
run_launcher:
  module: statmill.locations.launcher
  class: WorkerLauncher
  config:
    databases:
      cloud: { env: DATABASE_URL }
      onprem: { env: ONPREM_DATABASE_URL }
concurrency:
  runs:
    max_concurrent_runs: 100
run_monitoring:
  enabled: true
  # A run that waits for a worker counts as starting, and a backlog can be long: 30 days.
  start_timeout_seconds: 2592000
# What a process prints stays with its site.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
local_artifact_storage:
  module: dagster._core.storage.root
  class: LocalArtifactStorage
  config: { base_dir: /tmp/dagster }
retention:
  sensor:
    purge_after_days:
      skipped: 1
telemetry:
  enabled: false
nux:
  enabled: false
