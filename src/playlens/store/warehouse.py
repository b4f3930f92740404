"""Publishes the warehouse: a private working copy is brought up to date, then copied out and switched in."""

import os
import shutil
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock, FileLock

from playlens.hashing import value_hash
from playlens.problems import Severity
from playlens.store import loading
from playlens.store.files import replacing, write_json
from playlens.store.manifests import Partition, Scope
from playlens.store.reading import last_publication
from playlens.study import Study
from playlens.tables import TABLES, VIEWS

EDITIONS_KEPT = 3


class SessionState(NamedTuple):
    session_id: str
    child_id: str
    session_no: int
    status: str
    problem: str | None


def publishing_lock(study: Study) -> BaseFileLock:
    return FileLock(study.home / "publishing.lock", is_singleton=True)


@dataclass
class Edition:
    """Everything that one warehouse file holds."""

    study: Study
    partitions: Sequence[Partition]
    scopes: Mapping[str, Scope]  # by table
    sessions: Sequence[SessionState]
    problems: Sequence[tuple[str, Severity]]

    @cached_property
    def _layout(self) -> str:
        # Views hold absolute paths, so a study that has moved is published afresh.
        return value_hash(self.study.root, repr(TABLES), repr(VIEWS))

    @cached_property
    def _revisions(self) -> dict[str, str]:
        return {f"{partition.scope}/{partition.key}": partition.manifest.revision for partition in self.partitions}

    @cached_property
    def fingerprint(self) -> str:
        return value_hash(self._layout, self._revisions, self.sessions, self.problems)

    @cached_property
    def _state(self) -> dict:
        return last_publication(self.study)

    @property
    def is_published(self) -> bool:
        return self._state.get("fingerprint") == self.fingerprint and self.study.warehouse.exists()

    def publish(self) -> None:
        """The caller holds the publishing lock, and held it when the edition was drawn up."""
        folder = self.study.editions
        working = folder / "working.duckdb"
        reusable = self._state.get("layout") == self._layout and working.exists()
        before: dict[str, str] = self._state["revisions"] if reusable else {}
        # With no state on disk, a publisher that is cut short leaves a working copy that nobody trusts.
        (folder / "state.json").unlink(missing_ok=True)
        folder.mkdir(parents=True, exist_ok=True)
        if not reusable:
            for leftover in folder.glob("working.duckdb*"):
                shutil.rmtree(leftover) if leftover.is_dir() else leftover.unlink()

        changed = {name for name in {*before, *self._revisions} if before.get(name) != self._revisions.get(name)}
        with loading.writing(working, "warehouse") as db:
            loading.update(db, self.partitions, self.scopes, changed, self.sessions, self.problems)

        published = folder / f"{time.time_ns()}.duckdb"
        with replacing(published) as scratch:
            shutil.copyfile(working, scratch)
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            scratch.chmod(0o400)
        state = {"layout": self._layout, "revisions": self._revisions, "at": time.time(), "root": str(self.study.root)}
        if _switch(self.study.warehouse, published):
            state["fingerprint"] = self.fingerprint
        write_json(folder / "state.json", state)
        for old in sorted(folder.glob("[0-9]*.duckdb"))[:-EDITIONS_KEPT]:
            with suppress(OSError):  # Windows keeps a file that is open
                old.chmod(0o600)
                old.unlink()
                old.with_suffix(".duckdb.wal").unlink(missing_ok=True)


def _switch(warehouse: Path, published: Path) -> bool:
    """False if a connection holds the old file in place, as happens on Windows; the next run tries again."""
    try:
        with replacing(warehouse) as scratch:
            if os.name == "nt":  # where links need a privilege
                shutil.copyfile(published, scratch)
            else:
                # Behind a link, a log left by an analyst's connection belongs to the old file and spoils no other.
                scratch.symlink_to(published.relative_to(warehouse.parent))
    except PermissionError:
        if os.name != "nt":
            raise
        return False
    return True
