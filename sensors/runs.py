"""Which runs are under way, and requests for new ones."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import dagster as dg
from filelock import Timeout

from playlens.assets.selections import JOBS, SCOPE_TAG, logging_from
from playlens.planning.planner import Work
from playlens.store.manifests import Partition, Scope, Store
from playlens.store.warehouse import publishing_lock

PARTITION_TAG = "dagster/partition"
_UNDER_WAY = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]
_SILENCE_S = 20


def request(work: Work) -> dg.RunRequest:
    # No run key: one would miss a file that changes and changes back, and would never retry a failure.
    return dg.RunRequest(
        job_name=JOBS[work.scope].name,
        run_config=logging_from("ERROR"),
        partition_key=work.key or None,
        asset_selection=[dg.AssetKey(name) for name in work.assets],
    )


def _subject(run: dg.DagsterRun, store: Store) -> tuple[Scope, str]:
    """What a run builds. One started by hand in the UI has a partition but none of our tags."""
    key = run.tags.get(PARTITION_TAG, "")
    if scope := next((scope for scope in JOBS if scope == run.tags.get(SCOPE_TAG)), None):
        return scope, key
    return ("scale" if key in {scale.key for scale in store.scales()} else "session" if key else "study"), key


@contextmanager
def _if_unattended(run: dg.DagsterRun, store: Store) -> Iterator[Partition]:
    """Holds the locks that the run would hold if it were alive; raises Timeout if anyone does."""
    partition = store.partition(*_subject(run, store))
    with partition.lock.acquire(timeout=0):
        if partition.scope == "study":
            with publishing_lock(store.study).acquire(timeout=0):
                pass
        yield partition


def _bury_if_dead(instance: dg.DagsterInstance, store: Store, run: dg.DagsterRun) -> bool:
    """A killed run stays STARTED and keeps its place in the queue. It holds no lock, and has fallen silent."""
    if run.status not in (dg.DagsterRunStatus.STARTED, dg.DagsterRunStatus.CANCELING):
        return False
    last = instance.get_records_for_run(run.run_id, limit=1, ascending=False).records
    if last and time.time() - last[0].timestamp < _SILENCE_S:
        return False
    with suppress(Timeout), _if_unattended(run, store) as partition:
        if (now := instance.get_run_by_id(run.run_id)) and not now.is_finished:
            instance.report_run_failed(run, "The run's process has died.")
            partition.record_death()
        return True
    return False


def under_way(instance: dg.DagsterInstance, store: Store) -> set[tuple[Scope, str]]:
    runs = instance.get_runs(dg.RunsFilter(statuses=_UNDER_WAY))
    return {_subject(run, store) for run in runs if not _bury_if_dead(instance, store, run)}


def cancel_abandoned(instance: dg.DagsterInstance, store: Store) -> None:
    """Runs that were cut short when playlens was last stopped are not held against their sessions."""
    for run in instance.get_runs(dg.RunsFilter(statuses=_UNDER_WAY)):
        with suppress(Timeout), _if_unattended(run, store) as partition:
            instance.report_run_canceled(run, "playlens was stopped.")
            if partition.manifest.attempt:
                partition.manifest.attempt.inputs = ""
                partition.save_attempt()
