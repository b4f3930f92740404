"""Spares a sensor its planning while nothing happens. Planning 3,000 sessions takes ten times as long as looking."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import dagster as dg

from playlens.sensors.settling import tables_are_being_saved
from playlens.study import Study

_LONGEST_S = 30  # for what a look does not see: a retry that falls due, a dead run, a model file kept elsewhere
_DEPTH = 4  # sessions/<child>/<number>/<file>


def _file_states(folder: str | Path, depth: int) -> Iterator[tuple]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if not entry.name.startswith("."):
                with suppress(OSError):
                    status = entry.stat()
                    yield entry.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
                if depth > 1 and entry.is_dir():
                    yield from _file_states(entry.path, depth - 1)


class Lull:
    def __init__(self) -> None:
        self._seen: int | None = None
        self._until = 0.0

    def reason_to_skip(self, study: Study, instance: dg.DagsterInstance) -> str | None:
        if tables_are_being_saved(study):
            return "A table or the settings are being saved."
        latest = instance.get_run_records(limit=1, order_by="update_timestamp")
        runs = [(record.dagster_run.run_id, record.dagster_run.status) for record in latest]
        seen = hash((*runs, *_file_states(study.root, _DEPTH)))
        if seen != self._seen:
            self._seen, self._until = seen, 0.0
        return "Nothing has changed." if time.monotonic() < self._until else None

    def begin(self) -> None:
        """The sensor has found nothing to do, and need not plan again while the files and runs stay as they are."""
        self._until = time.monotonic() + _LONGEST_S
