"""What a step is handed besides its upstream tables."""

import time
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import Generic, TypeVar

import polars as pl

from playlens.planning.steps import Step, Uses
from playlens.planning.targets import SessionTarget, StudyTarget, Target
from playlens.problems import Problem
from playlens.readers.folder import SessionFiles
from playlens.store.files import write_bytes
from playlens.store.manifests import read_table
from playlens.tables.schema import Table

TargetT = TypeVar("TargetT", bound=Target)


class Job(Generic[TargetT]):
    def __init__(self, target: TargetT, step: Step, stale: Collection[str], cores: int) -> None:
        self._target, self._step = target, step
        self.settings = target.recipes.settings
        self.root = target.store.study.root
        self.stale = set(stale)
        self.cores = cores
        self.problems: list[Problem] = []
        self.coverage: dict[str, float] = {}
        self.descriptions: dict[str, str | None] = defaultdict(lambda: None)
        self._progress_told_at = 0.0

    def report(self, *problems: Problem) -> None:
        """An error fails the partition once the step's tables are stored; a warning joins their checks."""
        self.problems += problems

    def cover(self, table: Table, share: float) -> None:
        self.coverage[table.name] = float(share)

    def describe(self, table: Table, markdown: str) -> None:
        """Shown with the materialisation in Dagster's UI."""
        self.descriptions[table.name] = markdown

    def previous(self, table: Table) -> pl.DataFrame:
        return read_table(table, [self._target.partition])

    def content_hash(self, path: Path) -> str:
        return self._target.hashes(path)

    def fingerprint(self, uses: Uses) -> str:
        """Of those settings and models, and of this step's code."""
        return f"{self._step.version}-{uses.fingerprint}"

    def is_forgotten(self, child_id: str) -> bool:
        return self._target.store.is_forgotten(child_id)

    @property
    def data_version(self) -> str:
        return self._target.fingerprints(self._step)[self._step.tables[0].name]

    @property
    def work_dir(self) -> Path:
        """Survives a crash, and is emptied when the step succeeds."""
        folder = self._target.partition.work_folder / self._step.name
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def progress(self, done: float, total: float) -> None:
        if total and time.monotonic() - self._progress_told_at > 0.5:
            self._progress_told_at = time.monotonic()
            write_bytes(self._target.partition.progress_file, f"{min(done / total, 1)}".encode(), durable=False)


class SessionJob(Job[SessionTarget]):
    @property
    def session_id(self) -> str:
        return self._target.partition.key

    @property
    def files(self) -> SessionFiles:
        return self._target.inputs.files

    @property
    def vanished_cameras(self) -> set[str]:
        return self._target.inputs.vanished_cameras

    def _rows(self, kind: str) -> pl.DataFrame:
        shared = self._target.shared[kind]
        self.report(*shared.problems.get(self.session_id, []))
        return shared.of(self.session_id)

    @property
    def labels(self) -> pl.DataFrame:
        return self._rows("labels")

    @property
    def corrections(self) -> pl.DataFrame:
        return self._rows("corrections")


class StudyJob(Job[StudyTarget]):
    @property
    def scale(self) -> str:
        return self._target.scale
