"""Dagster's UI and daemon, on this machine's loopback address alone."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from playlens.loopback import HOST, is_listening
from playlens.problems import PlaylensError
from playlens.resources.instance import dagster_home, open_instance
from playlens.running.hosting import Host
from playlens.running.lanes import Lanes
from playlens.running.launcher import HOSTED, HandOverLauncher
from playlens.running.supervisor import supervised
from playlens.sensors.runs import cancel_abandoned
from playlens.store.manifests import Store
from playlens.study import Study

_START_LIMIT_S = 300


def dagster_environment(study: Study) -> dict[str, str]:
    return {"PLAYLENS_STUDY": str(study.root), "DAGSTER_HOME": str(dagster_home(study))}


@contextmanager
def dagster_running(study: Study, port: int) -> Iterator[Callable[[], None]]:
    """Enters once the UI answers, with a function that sees to the runs for as long as Dagster lives."""
    store = Store(study)
    store.create()
    try:
        only_one = FileLock(study.home / "up.lock").acquire(timeout=0)
    except Timeout as error:
        raise PlaylensError(f"`playlens up` is running on {study.root} already.") from error
    instance = open_instance(study)
    cancel_abandoned(instance, store)
    command = [sys.executable, "-m", "dagster", "dev", "-m", "playlens.definitions", "-h", HOST, "-p", str(port)]
    command += ["--log-level", "warning"]
    study.dagster_log.write_bytes(b"")
    with (
        only_one,
        instance,
        Lanes() as lanes,
        study.dagster_log.open("ab") as log,
        supervised(command, dagster_environment(study) | {HOSTED: "1"}, study.dagster_home, log) as dagster,
    ):
        deadline = time.monotonic() + _START_LIMIT_S
        while not is_listening(port):
            if dagster.poll() is not None or time.monotonic() > deadline:
                raise PlaylensError(f"Dagster did not start. Its log is {study.dagster_log}.")
            time.sleep(0.2)

        def attend() -> None:
            if isinstance(instance.run_launcher, HandOverLauncher):
                Host(study, instance, lanes).serve(lambda: dagster.poll() is None)
            dagster.wait()

        yield attend
