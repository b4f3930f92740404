"""Notices sessions that land, and edits to their files, labels, corrections or settings."""

import json
import time

import dagster as dg

from playlens.assets.graph import GRAPH
from playlens.assets.selections import JOBS
from playlens.assets.to_dagster import SESSIONS
from playlens.planning.planner import Planner, work_for
from playlens.problems import PlaylensError
from playlens.resources.workbench import study_from_environment
from playlens.sensors.lulls import Lull
from playlens.sensors.runs import request, under_way
from playlens.sensors.settling import Watch

MOST_QUEUED = 200
_TICK_BUDGET_S = 20  # a study that has been copied must hash its videos again, a few at each tick
_lull = Lull()


def _tick(context: dg.SensorEvaluationContext, planner: Planner) -> dg.SensorResult:
    if reason := _lull.reason_to_skip(planner.study, context.instance):
        return dg.SensorResult(skip_reason=reason)
    busy = under_way(context.instance, planner.store)
    if work_for(planner.whole_study, GRAPH.read_by_sessions) and planner.whole_study.is_due():
        return dg.SensorResult(skip_reason="Waiting for the study's own tables that sessions read.")

    watch, started = Watch(json.loads(context.cursor or "{}")), time.monotonic()
    requests: list[dg.RunRequest] = []

    def has_room() -> bool:
        return len(requests) + len(busy) < MOST_QUEUED and time.monotonic() - started < _TICK_BUDGET_S

    for session in planner.sessions:
        if ("session", session.partition.key) in busy or not watch.has_settled(session):
            continue
        if has_room() and (work := work_for(session)) and session.is_due():
            requests.append(request(work))

    known = set(context.instance.get_dynamic_partitions(str(SESSIONS.name)))
    new = [session.partition.key for session in planner.sessions if session.partition.key not in known]
    if not (requests or watch.sightings) and has_room():
        _lull.begin()
    idle_because = "Waiting for files to stop growing." if watch.sightings else "Nothing is stale."
    return dg.SensorResult(
        requests,
        skip_reason=None if requests else idle_because,
        cursor=json.dumps(watch.sightings),
        dynamic_partitions_requests=[SESSIONS.build_add_request(new)] if new else [],
    )


@dg.sensor(job=JOBS["session"], minimum_interval_seconds=4, default_status=dg.DefaultSensorStatus.RUNNING)
def session_sensor(context: dg.SensorEvaluationContext) -> dg.SensorResult:
    """Processes a session once its files have stopped growing, and again when anything it is built from changes."""
    try:
        planner = Planner(study_from_environment(), GRAPH)
        planner.store.create()
        return _tick(context, planner)
    except PlaylensError as error:
        return dg.SensorResult(skip_reason=str(error))
