"""Worker processes that each take one Dagster run at a time, so that one that dies costs only its own run."""

from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any, Self

from playlens.processes import end_pool, process_pool


def has_died(future: Future) -> bool:
    return isinstance(future.exception(), BrokenProcessPool)


class Lanes:
    """A lane is used again and again, as starting one takes longer than a small session does."""

    def __init__(self) -> None:
        self._idle: list[ProcessPoolExecutor] = []
        self._busy: dict[Future, ProcessPoolExecutor] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for lane in (*self._idle, *self._busy.values()):
            end_pool(lane)

    def start(self, threads: int, task: Callable[..., Any], *arguments: object) -> Future:
        """`threads` is for the numeric libraries of a lane that has to be made."""
        while True:
            lane = self._idle.pop() if self._idle else process_pool(1, threads)
            with suppress(BrokenProcessPool):  # it was killed while idle
                future = lane.submit(task, *arguments)
                self._busy[future] = lane
                return future

    def free(self, ended: Future) -> None:
        self._idle.append(self._busy.pop(ended))

    def stop(self, running: Future) -> None:
        end_pool(self._busy.pop(running))

    def end_spares(self) -> None:
        """Gives back the memory of all idle lanes but the one that was used last."""
        while len(self._idle) > 1:
            end_pool(self._idle.pop(0))
