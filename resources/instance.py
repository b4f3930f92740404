"""Dagster's home inside the study."""

from pathlib import Path

import dagster as dg
import yaml
from filelock import FileLock
from platformdirs import user_cache_path

from playlens.hashing import value_hash
from playlens.problems import PlaylensError
from playlens.processes import sessions_at_once
from playlens.readers.settings import read_settings
from playlens.resources.cluster import cluster_settings
from playlens.store.files import replacing, write_bytes
from playlens.store.manifests import Store
from playlens.study import Study

_HEADER = "# Written by playlens. Remove this line to keep changes of your own.\n"
_EVERYWHERE = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},
    # Captured output could hold anything that a library prints.
    "compute_logs": {"module": "dagster._core.storage.noop_compute_log_manager", "class": "NoOpComputeLogManager"},
    "retention": {"sensor": {"purge_after_days": {"skipped": 1, "failure": 30, "success": 30}}},
}


def dagster_home(study: Study) -> Path:
    """Dagster reads its home's path as a glob and as a URL, so one with their signs is reached through a link."""
    if not set(str(study.dagster_home)) & set("[*?%"):
        return study.dagster_home
    link = user_cache_path("playlens") / "homes" / value_hash(study.dagster_home)
    with replacing(link) as scratch:
        scratch.symlink_to(study.dagster_home, target_is_directory=True)
    return link


def _one_machine(study: Study) -> dict:
    return {
        "event_log_storage": {
            "module": "playlens.resources.event_log",
            "class": "EventLog",
            "config": {"base_dir": str(dagster_home(study) / "history")},
        },
        "run_launcher": {"module": "playlens.running.launcher", "class": "HandOverLauncher"},
        "concurrency": {"runs": {"max_concurrent_runs": sessions_at_once()}},
        # A session waits in this queue twice before it is published, by default for up to five seconds each time.
        "run_coordinator": {
            "module": "dagster.core.run_coordinator",
            "class": "QueuedRunCoordinator",
            "config": {"dequeue_interval_seconds": 1},
        },
        "run_monitoring": {"enabled": True, "start_timeout_seconds": 180, "poll_interval_seconds": 30},
    }


def _write_settings(study: Study) -> None:
    cluster = read_settings(study.root).cluster
    settings = _EVERYWHERE | (cluster_settings(cluster) if cluster.redis_url else _one_machine(study))
    file, wanted = study.dagster_home / "dagster.yaml", _HEADER + yaml.safe_dump(settings)
    found = file.read_text(encoding="utf-8") if file.exists() else _HEADER
    if found != wanted and found.startswith(_HEADER):
        write_bytes(file, wanted.encode())


def open_instance(study: Study) -> dg.DagsterInstance:
    Store(study).create()
    # Two processes that create Dagster's tables at once trip over each other.
    with FileLock(study.dagster_home / "opening.lock"):
        _write_settings(study)
        try:
            instance = dg.DagsterInstance.from_config(str(dagster_home(study)))
            _ = instance.run_storage, instance.event_log_storage, instance.schedule_storage
        except Exception as error:  # from a full disk to a database server that is down
            raise PlaylensError(f"Dagster's storage cannot be opened: {error.__cause__ or error}") from error
    return instance
