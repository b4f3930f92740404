"""Worker processes that each take one Dagster run at a time, so that one that dies costs only its own run."""

import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import Self

from playlens.planning.planner import Work
from playlens.processes import available_cores, process_pool, sessions_at_once
from playlens.store.manifests import Store
from playlens.study import Study


def _execute(study: Study, work: Work, cores: int) -> str | None:
    from playlens.running.execution import execute

    try:
        return execute(study, work, cores)
    except Exception as error:  # some cannot be unpickled, and would pass for the death of this process
        return str(error)


class Lanes:
    def __init__(self) -> None:
        self._all: list[ProcessPoolExecutor] = []
        self._idle: list[ProcessPoolExecutor] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # Whatever a worker has stored is whole, so none needs a slow, orderly end.
        for worker in multiprocessing.active_children():
            worker.kill()
        for lane in self._all:
            lane.shutdown()

    def _free_lane(self, threads: int) -> ProcessPoolExecutor:
        if not self._idle:
            self._all.append(process_pool(1, threads))
            return self._all[-1]
        return self._idle.pop()

    def _outcome(self, study: Study, future: Future, work: Work, lane: ProcessPoolExecutor) -> str | None:
        if isinstance(future.exception(), BrokenProcessPool):
            partition = Store(study).partition(work.scope, work.key)
            with partition.lock:
                partition.record_death()
            return "its process was killed"
        self._idle.append(lane)
        return future.result()

    def run(
        self, study: Study, batch: Sequence[Work], heavy: int
    ) -> Iterator[tuple[list[Work], dict[Work, str | None]]]:
        """Yields, twice a second, the runs under way and those just ended with their errors.

        The cores are shared among the `heavy` runs, as the others can use only one each.
        """
        width = min(len(batch), sessions_at_once())
        cores = max(1, available_cores() // max(1, min(heavy, width)))
        waiting = list(reversed(batch))
        running: dict[Future, tuple[Work, ProcessPoolExecutor]] = {}
        while waiting or running:
            while waiting and len(running) < width:
                lane = self._free_lane(max(1, available_cores() // width))
                work = waiting.pop()
                running[lane.submit(_execute, study, work, cores)] = work, lane
            ended = {future: running.pop(future) for future in wait(running, 0.5, FIRST_COMPLETED).done}
            outcomes = {work: self._outcome(study, future, work, lane) for future, (work, lane) in ended.items()}
            yield [work for work, _ in running.values()], outcomes
