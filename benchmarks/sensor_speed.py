"""Under a real `playlens up`: how long a tick takes, and how soon a dropped session starts and lands."""

import socket
import subprocess
import time
from collections.abc import Callable
from typing import NamedTuple

from dagster._core.definitions.run_request import InstigatorType
from measuring import PLAYLENS, tree_mb

from playlens.resources.instance import open_instance
from playlens.store.manifests import Store
from playlens.store.reading import connect
from playlens.study import Study


class SensorTimes(NamedTuple):
    tick_s: float
    started_s: float
    landed_s: float
    peak_mb: float


def _free_port() -> str:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


def _ticks(study: Study, since: float) -> list[list[float]]:
    with open_instance(study) as instance:
        states = instance.all_instigator_state(instigator_type=InstigatorType.SENSOR)
        found = [instance.get_ticks(state.instigator_origin_id, state.selector_id, after=since) for state in states]
    return [[tick.end_timestamp - tick.timestamp for tick in ticks if tick.end_timestamp] for ticks in found]


def _has_landed(study: Study, session_id: str) -> bool:
    with connect(study) as db:
        return db.execute("SELECT status FROM sessions WHERE session_id = ?", [session_id]).fetchall() == [("ok",)]


def time_sensors(study: Study, drop_session: Callable[[], str]) -> SensorTimes:
    def wait_for(condition: Callable[[], object], every_s: float = 0.5) -> float:
        nonlocal peak
        while not condition():
            if time.time() - since > 600 or up.poll() is not None:
                raise RuntimeError(f"playlens up made no progress. Its log is {study.dagster_log}.")
            time.sleep(every_s)
            peak = max(peak, tree_mb(up.pid))
        return time.time()

    since, peak = time.time(), 0.0
    command = [*PLAYLENS, "up", study.root, "--port", _free_port(), "--dashboard-port", _free_port()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as up:
        try:
            wait_for(lambda: sum(len(ticks) > 3 for ticks in _ticks(study, since)) == 2, every_s=5)
            session_id, dropped = drop_session(), time.time()
            started = wait_for(lambda: Store(study).partition("session", session_id).manifest.tables)
            landed = wait_for(lambda: _has_landed(study, session_id))
        finally:
            up.terminate()
    return SensorTimes(max(map(max, _ticks(study, dropped))), started - dropped, landed - dropped, peak)
