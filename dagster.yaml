# Read by `dagster dev` in this folder when DAGSTER_HOME is not set. `playlens up` writes its own, in the study.
telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  runs:
    max_concurrent_runs: 2
