"""What each kind of partition is built from, and which of its tables are stale."""

import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from playlens.config import Settings
from playlens.hashing import value_hash
from playlens.planning.session_inputs import SessionInputs, take_stock
from playlens.planning.shared_rows import SharedRows
from playlens.planning.steps import Graph, Step
from playlens.problems import InputError
from playlens.readers.folder import SessionFiles
from playlens.store.hashes import HashCache
from playlens.store.manifests import Partition, Store, read_table
from playlens.tables import TABLES

RETRY_AFTER_S = (30, 300, 1800)
LABELS = "cpti_labels"


@dataclass
class Recipes:
    """Each table's code, settings and models, fingerprinted once for all partitions."""

    store: Store
    graph: Graph
    settings: Settings

    @cached_property
    def of(self) -> dict[str, str]:
        return {
            table.name: value_hash(step.version, str(table.schema), step.uses_of(table, self.settings).fingerprint)
            for step in self.graph.steps
            for table in step.tables
        }


class Target(ABC):
    """A partition together with everything that it is built from."""

    def __init__(self, recipes: Recipes, partition: Partition) -> None:
        self.recipes, self.partition = recipes, partition
        self.store, self.graph = recipes.store, recipes.graph
        self.failures_may_pass: list[bool] = []  # for each step that has failed in this run

    @cached_property
    def hashes(self) -> HashCache:
        return HashCache(self.partition.folder / "hashes.json", self.store.study.root)

    @abstractmethod
    def applies(self, step: Step, coming: Collection[str] = ()) -> bool:
        """Whether there is anything to build the step from, now or once the `coming` tables are built."""

    @abstractmethod
    def _sources(self, step: Step, tables: Sequence[str]) -> Any:
        """The step's input files and the content of those upstream tables."""

    @abstractmethod
    def read(self, step: Step, table: str) -> pl.DataFrame:
        """An upstream table, as the step is to see it."""

    def is_frozen(self, step: Step) -> bool:
        return False

    def fingerprints(self, step: Step) -> dict[str, str]:
        sources = value_hash(self._sources(step, step.upstream))
        return {table.name: value_hash(self.recipes.of[table.name], sources) for table in step.tables}

    def outdated(self, step: Step, coming: Collection[str] = ()) -> list[str]:
        """The step's tables that do not match what they are built from, or may not once `coming` are built."""
        manifest = self.partition.manifest
        names = [table.name for table in step.tables]
        stored = {name: entry.fingerprint for name in names if (entry := manifest.tables.get(name))}
        if step.name in manifest.failures:
            return names
        if self.is_frozen(step):
            return []
        if not self.applies(step, coming):
            return list(stored)
        if any(table in coming for table in step.upstream):
            return names
        return [name for name, wanted in self.fingerprints(step).items() if stored.get(name) != wanted]

    def stale(self) -> list[str]:
        coming: list[str] = []
        for step in self.graph.of(self.partition.scope):
            coming += self.outdated(step, coming)
        self.hashes.save()
        return coming

    @cached_property
    def signature(self) -> str:
        """Changes whenever a build that failed has a reason to turn out otherwise."""
        scope = self.partition.scope
        outside = [
            self._sources(step, [table for table in step.upstream if self.graph.builder[table].scope != scope])
            for step in self.graph.of(scope)
        ]
        return value_hash(outside, self.recipes.of)

    def is_due(self) -> bool:
        """Whether to build unasked: a passing failure is tried again a few times, and a lasting one is not."""
        attempt = self.partition.manifest.attempt
        if attempt is None or attempt.inputs != self.signature:
            return True
        if attempt.lasting or attempt.count > len(RETRY_AFTER_S):
            return False
        return not self.partition.manifest.failures or time.time() - attempt.at > RETRY_AFTER_S[attempt.count - 1]


def _content(partition: Partition, table: str) -> str | None:
    entry = partition.manifest.tables.get(table)
    return entry.content if entry and entry.rows else None


class SessionTarget(Target):
    def __init__(self, recipes: Recipes, files: SessionFiles, shared: dict[str, SharedRows], study: Partition) -> None:
        super().__init__(recipes, recipes.store.partition("session", files.session_id))
        self.found, self.shared, self._study = files, shared, study

    @cached_property
    def inputs(self) -> SessionInputs:
        manifest = self.partition.manifest
        # All of a new session is stale whatever its files hold, so hashing its videos is left to its own run.
        is_new = not (manifest.tables or manifest.attempt or self.partition.lock.is_locked)
        return take_stock(self.found, self.partition, (lambda _: "") if is_new else self.hashes, self.shared)

    def _holder(self, table: str) -> Partition:
        return self.partition if self.graph.builder[table].scope == "session" else self._study

    def applies(self, step: Step, coming: Collection[str] = ()) -> bool:
        def is_there(need: str) -> bool:
            if need in step.inputs and self.inputs.values[need]:
                return True
            if need not in self.graph.builder:
                return False
            if self._holder(need) is self._study:
                return bool(_content(self._study, need))
            return need in coming or need in self.partition.manifest.tables

        return step.needs is None or any(is_there(need) for need in step.needs)

    def is_frozen(self, step: Step) -> bool:
        return not self.inputs.frozen.isdisjoint(step.inputs)

    def _sources(self, step: Step, tables: Sequence[str]) -> Any:
        return [self.inputs.values[kind] for kind in step.inputs], [_content(self._holder(t), t) for t in tables]

    def read(self, step: Step, table: str) -> pl.DataFrame:
        return read_table(TABLES[table], [self._holder(table)])


class StudyTarget(Target):
    """One scale, or the study as a whole. Both read across the sessions that have not failed."""

    def __init__(self, recipes: Recipes, partition: Partition, others: Mapping[str, Sequence[Partition]]) -> None:
        super().__init__(recipes, partition)
        self.scale = partition.key
        self._others = others

    def _label_content(self, session: Partition) -> str | None:
        entry = session.manifest.tables.get(LABELS)
        return entry.content_by_scale.get(self.scale) if entry and self.scale else _content(session, LABELS)

    @cached_property
    def _healthy(self) -> list[Partition]:
        return [session for session in self._others["session"] if not session.manifest.failures]

    @cached_property
    def _labelled(self) -> list[Partition]:
        return [session for session in self._healthy if self._label_content(session)]

    def _holders(self, step: Step, table: str) -> Sequence[Partition]:
        scope = self.graph.builder[table].scope
        if scope == "session":
            return self._labelled if step.labelled_only else self._healthy
        return [self.partition] if scope == self.partition.scope else self._others[scope]

    def applies(self, step: Step, coming: Collection[str] = ()) -> bool:
        return not self.scale or bool(self._labelled)

    def _files(self, step: Step) -> Any:
        if not step.files:
            return None
        try:
            found = [(self.hashes.name(path), self.hashes(path)) for path in step.files(self.store.study.root) if path]
        except InputError as error:  # the step will fail with the same cause
            return error.problem.cause
        return found, self.store.withdrawals.hashes

    def _sources(self, step: Step, tables: Sequence[str]) -> Any:
        def content(holder: Partition, table: str) -> str | None:
            return self._label_content(holder) if table == LABELS else _content(holder, table)

        held = [[found for holder in self._holders(step, t) if (found := content(holder, t))] for t in tables]
        return self._files(step), held

    def read(self, step: Step, table: str) -> pl.DataFrame:
        rows = read_table(TABLES[table], self._holders(step, table))
        return rows.filter(pl.col("scale") == self.scale) if self.scale and table == LABELS else rows
