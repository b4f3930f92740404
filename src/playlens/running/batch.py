"""Builds everything that is stale, once: sessions, then models, then the warehouse."""

import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass

from playlens.assets.graph import GRAPH
from playlens.planning.planner import Planner, Work, work_for
from playlens.planning.targets import SessionTarget
from playlens.processes import available_cores, sessions_at_once
from playlens.running.lanes import Lanes, has_died
from playlens.running.progress import Meter
from playlens.store.manifests import Store
from playlens.store.warehouse import Edition
from playlens.study import Study

_BYTES_PER_RUN = 3e6  # decoding this much video takes about as long as a run without any
PUBLISH_EVERY_S = 900  # in a long backfill


@dataclass
class Outcome:
    edition: Edition
    sessions_built: int
    errors: list[str]  # of runs that failed without recording why in the store


def _effort(session: SessionTarget, work: Work) -> float:
    decodes = any("cameras" in GRAPH.builder[table].inputs for table in work.assets)
    parts = [part for parts in session.found.cameras.values() for part in parts if decodes and part.exists()]
    return 1 + sum(part.stat().st_size for part in parts) / _BYTES_PER_RUN


def _execute(study: Study, work: Work, cores: int) -> str | None:
    from playlens.running.execution import execute

    try:
        return execute(study, work, cores)
    except Exception as error:  # some cannot be unpickled, and would pass for the death of this process
        return str(error)


class _Batch:
    def __init__(self, study: Study, lanes: Lanes) -> None:
        self.study, self.lanes = study, lanes
        self.errors: list[str] = []

    def plan(self) -> Planner:
        return Planner(self.study, GRAPH)

    def _outcome(self, work: Work, future: Future) -> str | None:
        self.lanes.free(future)
        if not has_died(future):
            return future.result()
        partition = Store(self.study).partition(work.scope, work.key)
        with partition.lock:
            partition.record_death()
        return "its process was killed"

    def _side_by_side(self, efforts: Mapping[Work, float]) -> Iterator[tuple[list[Work], dict[Work, str | None]]]:
        """Yields, twice a second, the runs under way and those just ended with their errors."""
        width = min(len(efforts), sessions_at_once())
        # The cores are shared among the runs that decode, as the others can use only one each.
        cores = available_cores() // max(1, min(sum(effort > 1 for effort in efforts.values()), width))
        # The longest go first, so that no core waits at the end.
        waiting = deque(sorted(efforts, key=efforts.__getitem__, reverse=True))
        running: dict[Future, Work] = {}
        while waiting or running:
            while waiting and len(running) < width:
                work = waiting.popleft()
                running[self.lanes.start(available_cores() // width, _execute, self.study, work, cores)] = work
            ended = {running.pop(future): future for future in wait(running, 0.5, FIRST_COMPLETED).done}
            yield list(running.values()), {work: self._outcome(work, future) for work, future in ended.items()}

    def run(self, title: str, efforts: Mapping[Work, float]) -> None:
        if not efforts:
            return
        store, published_at = Store(self.study), time.monotonic()
        with Meter(title, efforts, store) as meter:
            for running, ended in self._side_by_side(efforts):
                for work, error in ended.items():
                    problem = store.partition(work.scope, work.key).manifest.problem
                    if error and not problem:
                        self.errors.append(f"{work.key or 'the study'}: {self.study.shorten(error)}")
                    meter.finish(work, bool(error))
                meter.update(running)
                if ended and running and time.monotonic() - published_at > PUBLISH_EVERY_S:
                    from playlens.assets.warehouse import publish

                    publish(self.study)
                    published_at = time.monotonic()

    def run_each(self, title: str, works: Sequence[Work | None]) -> bool:
        self.run(title, dict.fromkeys(filter(None, works), 1.0))
        return any(works)


def run_in_lanes(study: Study, lanes: Lanes, sessions: bool = True) -> Outcome:
    """Without `sessions`, only what spans them is built, from what they have stored."""
    batch = _Batch(study, lanes)
    planner = batch.plan()
    planner.store.create()
    if batch.run_each("Preparing", [work_for(planner.whole_study, GRAPH.read_by_sessions)]):
        planner = batch.plan()
    candidates = planner.sessions if sessions else []
    efforts = {work: _effort(session, work) for session in candidates if (work := work_for(session))}
    if efforts:
        batch.run("Sessions", efforts)
        planner = batch.plan()
    if batch.run_each("Models", [work_for(scale) for scale in planner.scales]):
        planner = batch.plan()
    if batch.run_each("Warehouse", [planner.study_work()]):
        planner = batch.plan()
        # A study table that failed has held the warehouse back, and the sessions must still show.
        if not batch.errors:
            batch.run_each("Warehouse", [planner.closing_work()])
    return Outcome(planner.edition(), len(efforts), batch.errors)


def run_study(study: Study, sessions: bool = True) -> Outcome:
    with Lanes() as lanes:
        return run_in_lanes(study, lanes, sessions)
