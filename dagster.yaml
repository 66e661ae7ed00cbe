# For `dagster dev` in this folder. An archive has its own copy of these settings.
telemetry:
  enabled: false
nux:
  enabled: false
