"""Dagster's run launcher on one machine."""

import os

import dagster as dg
from dagster._core.launcher import LaunchRunContext

HOSTED = "PLAYLENS_HOSTS_RUNS"


class HandOverLauncher(dg.DefaultRunLauncher):
    """Under `playlens up`, leaves runs as STARTING for `hosting.py` to take. Under `dagster dev` it is the default."""

    def launch_run(self, context: LaunchRunContext) -> None:
        if HOSTED not in os.environ:
            super().launch_run(context)

    def terminate(self, run_id: str) -> bool:
        if HOSTED not in os.environ:
            return super().terminate(run_id)
        if (run := self._instance.get_run_by_id(run_id)) is None or run.is_finished:
            return False
        self._instance.report_run_canceling(run)
        return True
