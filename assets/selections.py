"""A Dagster job for each kind of partition. The planner narrows each run to what is stale."""

import dagster as dg

from playlens.assets.graph import GRAPH
from playlens.planning.planner import REPORTS, WAREHOUSE
from playlens.store.manifests import Scope

SCOPE_TAG = "playlens/scope"
_PURPOSES: dict[Scope, tuple[str, str]] = {
    "session": ("process_session", "One session, from its files to its segment features."),
    "scale": ("train_scale", "The models of one CPTI scale."),
    "study": ("publish_study", "The tables that span sessions, and the warehouse."),
}


def logging_from(level: str) -> dict:
    """For the console alone. Dagster's UI shows every event."""
    return {"loggers": {"console": {"config": {"log_level": level}}}}


JOBS = {
    scope: dg.define_asset_job(
        name,
        dg.AssetSelection.assets(
            *(t.name for step in GRAPH.of(scope) for t in step.tables), *[WAREHOUSE, REPORTS] * (scope == "study")
        ),
        description=description,
        tags={SCOPE_TAG: scope},
    )
    for scope, (name, description) in _PURPOSES.items()
}
