"""Executes the runs that Dagster's daemon starts, in lanes that have their libraries loaded already."""

import os
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

import dagster as dg
from sqlalchemy.exc import OperationalError

from playlens.processes import available_cores
from playlens.running.lanes import Lanes, has_died
from playlens.study import Study

_LOOK_EVERY_S = 0.25
_SPARES_KEPT_S = 60
_WARMING = ""  # in place of a run's id


def _execute(study: Study, run_id: str) -> None:
    # What libraries print must not scroll the dashboard's address away.
    with study.dagster_log.open("ab") as log:
        os.dup2(log.fileno(), 2)
    from playlens.running.execution import execute_started, warm_up

    execute_started(study, run_id) if run_id else warm_up()


class Host:
    def __init__(self, study: Study, instance: dg.DagsterInstance, lanes: Lanes) -> None:
        self._study, self._instance, self._lanes = study, instance, lanes
        self._running: dict[str, Future] = {}
        self._busy_at = time.monotonic()

    def _start(self, run_id: str) -> None:
        self._running[run_id] = self._lanes.start(available_cores(), _execute, self._study, run_id)

    def _with_status(self, status: dg.DagsterRunStatus) -> list[dg.DagsterRun]:
        runs = self._instance.get_runs(dg.RunsFilter(statuses=[status]), ascending=True)
        return [run for run in runs if run.remote_job_origin]  # those of `playlens run` have none

    def _settle(self, run_id: str) -> None:
        ended = self._running.pop(run_id)
        self._lanes.free(ended)
        run = self._instance.get_run_by_id(run_id)
        # One that died after it had begun is left to the sensors, which also mark its session.
        if run and not run.is_finished and not (has_died(ended) and run.status == dg.DagsterRunStatus.STARTED):
            self._instance.report_run_failed(run, f"The run could not be executed: {ended.exception()!r}")

    def _look(self) -> None:
        for run_id in [run_id for run_id, future in self._running.items() if future.done()]:
            self._settle(run_id)
        for run in self._with_status(dg.DagsterRunStatus.CANCELING):
            if future := self._running.pop(run.run_id, None):
                self._lanes.stop(future)
            self._instance.report_run_canceled(run)
        for run in self._with_status(dg.DagsterRunStatus.STARTING):
            if self._running.keys().isdisjoint({run.run_id, _WARMING}):
                self._start(run.run_id)
        if self._running:
            self._busy_at = time.monotonic()
        elif time.monotonic() - self._busy_at > _SPARES_KEPT_S:
            self._lanes.end_spares()

    def serve(self, goes_on: Callable[[], bool]) -> None:
        self._start(_WARMING)
        while goes_on():
            with suppress(OperationalError):  # Dagster's database is locked or its disk is full, for now
                self._look()
            time.sleep(_LOOK_EVERY_S)
