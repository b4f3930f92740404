"""Builds everything that is stale, once: sessions, then models, then the warehouse."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from playlens.assets.graph import GRAPH
from playlens.planning.planner import Planner, Work, work_for
from playlens.planning.targets import SessionTarget
from playlens.running.lanes import Lanes
from playlens.running.progress import Meter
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


class _Batch:
    def __init__(self, study: Study, lanes: Lanes) -> None:
        self.study, self.lanes = study, lanes
        self.errors: list[str] = []

    def plan(self) -> Planner:
        return Planner(self.study, GRAPH)

    def run(self, title: str, efforts: Mapping[Work, float]) -> None:
        if not efforts:
            return
        store, published_at = self.plan().store, time.monotonic()
        # The longest go first, so that no core waits at the end.
        batch = sorted(efforts, key=efforts.__getitem__, reverse=True)
        with Meter(title, efforts, store) as meter:
            for running, ended in self.lanes.run(
                self.study, batch, heavy=sum(effort > 1 for effort in efforts.values())
            ):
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
