"""Progress and time left: a bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import timedelta
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from playlens.planning.planner import Work
from playlens.store.manifests import Store

_LOG_EVERY_S = 30
_TELLING_SHARE, _TELLING_S = 0.05, 60  # an estimate from less of the work than either is wild
_DECODING_SHARE = 0.9  # of a video session's run; only decoding reports how far it is


class Meter:
    def __init__(self, title: str, efforts: Mapping[Work, float], store: Store) -> None:
        self._title, self._efforts, self._store = title, efforts, store
        self._total, self._finished, self._count = sum(efforts.values()), 0.0, 0
        self._logged_at = time.monotonic()
        self._first_progress: tuple[float, float] | None = None  # the pace counts from then, as starting up is slow
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        columns = TextColumn(title), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        self._bar = Progress(
            *columns, TextColumn("{task.description}"), console=self._console, disable=not self._console.is_terminal
        )
        self._task = self._bar.add_task("", total=self._total)

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            self._bar.stop()

    def finish(self, work: Work, failed: bool) -> None:
        self._finished += self._efforts[work]
        self._count += 1
        if failed or not self._console.is_terminal:
            which = f" {self._count}/{len(self._efforts)}: {work.key}" if work.key else ""
            self._console.print(f"{self._title}{which} {'failed' if failed else 'done'}")

    def update(self, running: Iterable[Work]) -> None:
        done = self._finished
        for work in running:
            with suppress(OSError, ValueError):
                share = float(self._store.partition(work.scope, work.key).progress_file.read_text())
                done += _DECODING_SHARE * share * self._efforts[work]
        now = time.monotonic()
        left = ""
        if done and not self._first_progress:
            self._first_progress = now, done
        since, done_then = self._first_progress or (now, done)
        is_telling = done - done_then > _TELLING_SHARE * self._total or now - since > _TELLING_S
        if is_telling and done_then < done < self._total:
            left = f"about {timedelta(seconds=round((now - since) * (self._total - done) / (done - done_then)))} left"
        self._bar.update(self._task, completed=done, description=left)
        if left and not self._console.is_terminal and now - self._logged_at > _LOG_EVERY_S:
            self._logged_at = now
            self._console.print(f"{self._title}: {done / self._total:.0%}, {left}")
