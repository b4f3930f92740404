"""Retrains, predicts and publishes after sessions or labels have changed."""

import time

import dagster as dg

from playlens.assets.graph import GRAPH
from playlens.assets.selections import JOBS
from playlens.planning.planner import Planner, Work, work_for
from playlens.problems import PlaylensError
from playlens.resources.workbench import study_from_environment
from playlens.sensors.lulls import Lull
from playlens.sensors.runs import request, under_way
from playlens.store.reading import last_publication

PUBLISH_EVERY_S = 60  # while sessions are still running
_lull = Lull()


def _next_work(planner: Planner, busy: set[str]) -> list[Work | None]:
    if busy & {"scale", "study"}:
        return []
    whole = planner.whole_study
    if (first := work_for(whole, GRAPH.read_by_sessions)) and whole.is_due():
        return [first]
    if busy:
        # Training waits for the batch to end, or a backfill would retrain after every session.
        waited_s = time.time() - last_publication(planner.study).get("at", 0)
        return [planner.publishing_work()] if waited_s > PUBLISH_EVERY_S else []
    if scales := [work for scale in planner.scales if (work := work_for(scale)) and scale.is_due()]:
        return [*scales]
    return [planner.study_work() if whole.is_due() else planner.closing_work()]


@dg.sensor(
    jobs=[JOBS["scale"], JOBS["study"]], minimum_interval_seconds=4, default_status=dg.DefaultSensorStatus.RUNNING
)
def study_sensor(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Retrains the scales whose labelled data changed, then predicts and publishes the warehouse."""
    try:
        planner = Planner(study_from_environment(), GRAPH)
        planner.store.create()
        if reason := _lull.reason_to_skip(planner.study, context.instance):
            return dg.SensorResult(skip_reason=reason)
        busy: set[str] = {scope for scope, _ in under_way(context.instance, planner.store)}
        requests = [request(work) for work in _next_work(planner, busy) if work]
    except PlaylensError as error:
        return dg.SensorResult(skip_reason=str(error))
    if not requests:
        _lull.begin()
    return dg.SensorResult(
        requests, skip_reason=None if requests else "Runs are under way." if busy else "Nothing is stale."
    )
