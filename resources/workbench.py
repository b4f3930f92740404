"""The resource through which a run reaches the store: it locks what the run builds, and records how that went."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import dagster as dg

from playlens.planning.planner import Planner
from playlens.planning.steps import Graph
from playlens.planning.targets import Target
from playlens.problems import PlaylensError
from playlens.processes import available_cores
from playlens.quality.data_docs import write_partition_page
from playlens.store.manifests import KILLED, Attempt, Scope, Store, child_of
from playlens.study import Study

CORES_TAG = "playlens/cores"


def study_from_environment() -> Study:
    root = os.environ.get("PLAYLENS_STUDY")
    if not root or not Path(root).expanduser().is_dir():
        raise PlaylensError(f"Set PLAYLENS_STUDY to a study folder; it is {root or 'not set'}.")
    return Study(Path(root).expanduser().resolve())


@contextmanager
def _attempt(target: Target) -> Iterator[Target]:
    """Counts the attempt before it begins, so that one that kills its process is not repeated for ever."""
    partition, manifest = target.partition, target.partition.manifest
    earlier = manifest.attempt.count if manifest.attempt and manifest.attempt.inputs == target.signature else 0
    manifest.attempt = attempt = Attempt(target.signature, earlier + 1, time.time())
    manifest.failures.pop(KILLED, None)
    partition.save_attempt()
    stale_before = set(target.stale())
    try:
        yield target
    finally:
        stale, failed = set(target.stale()), target.failures_may_pass
        attempt.at, attempt.lasting = time.time(), bool(failed) and not any(failed)
        if not stale:
            manifest.attempt = None
        elif not failed and stale < stale_before:
            attempt.inputs = ""  # it did the part that was asked of it, so the rest is due
        partition.progress_file.unlink(missing_ok=True)
        partition.save_attempt()
        write_partition_page(target.store.study, partition)


class Workbench:
    def __init__(self, study: Study, graph: Graph, cores: int, closing: ExitStack) -> None:
        self.study, self.cores = study, cores
        self._graph, self._closing = graph, closing
        self._targets: dict[tuple[Scope, str], Target] = {}

    def target(self, scope: Scope, key: str) -> Target:
        """The partition, locked until the run ends. Another run's work on it is waited for, not repeated."""
        if (scope, key) not in self._targets:
            store = Store(self.study)
            store.create()
            if scope == "session" and store.is_forgotten(child_of(key)):
                raise dg.Failure("Consent for this session was withdrawn.")
            self._closing.enter_context(store.partition(scope, key).lock)
            target = Planner(self.study, self._graph).target(scope, key)
            self._targets[scope, key] = self._closing.enter_context(_attempt(target))
        return self._targets[scope, key]


def workbench_resource(graph: Graph) -> dg.ResourceDefinition:
    @dg.resource(description="The study folder named by PLAYLENS_STUDY, and its store.")
    def workbench(context: dg.InitResourceContext) -> Iterator[Workbench]:
        cores = int(context.run.tags.get(CORES_TAG, 0)) if context.run else 0
        with ExitStack() as closing:
            yield Workbench(study_from_environment(), graph, cores or available_cores(), closing)

    return workbench
