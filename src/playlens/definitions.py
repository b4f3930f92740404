"""What Dagster loads: the assets, a job per kind of partition, and the sensors."""

import dagster as dg

from playlens.assets.graph import GRAPH
from playlens.assets.selections import JOBS
from playlens.assets.to_dagster import as_assets
from playlens.assets.warehouse import session_reports, warehouse
from playlens.resources.workbench import workbench_resource
from playlens.sensors.sessions import session_sensor
from playlens.sensors.study import study_sensor

defs = dg.Definitions(
    assets=[*(as_assets(GRAPH, step) for step in GRAPH.steps), warehouse, session_reports],
    jobs=JOBS.values(),
    sensors=[session_sensor, study_sensor],
    resources={"workbench": workbench_resource(GRAPH)},
    # A process per step would cost more than most steps do. Sessions and cameras run side by side instead.
    executor=dg.in_process_executor,
)
