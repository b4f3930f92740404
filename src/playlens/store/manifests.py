"""The store: a folder per partition, whose manifest names the current Parquet file of each table."""

import hashlib
import io
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from secrets import token_hex
from typing import Any, Literal
from urllib.parse import quote, unquote

import polars as pl
from filelock import BaseFileLock, FileLock
from pydantic import TypeAdapter

from playlens.problems import PlaylensError, Severity
from playlens.store.consent import Withdrawals
from playlens.store.files import read_json, write_bytes, write_json
from playlens.study import Study
from playlens.tables.schema import SCALES, Table

FORMAT_VERSION = 1
KILLED = "run"  # the failure of a run that died, in place of a step's name
Scope = Literal["session", "scale", "study"]
_PREFIXES: dict[Scope, str] = {"session": "session_id=", "scale": "scale-", "study": "study"}


@dataclass
class Entry:
    """One stored table."""

    file: str
    content: str  # a hash of the rows: what downstream fingerprints are made of
    fingerprint: str
    rows: int
    built_at: float
    code_version: str
    models: list[str]
    coverage: float | None = None
    content_by_scale: dict[str, str] = field(default_factory=dict)


@dataclass
class Attempt:
    """A build that has begun and not yet left everything fresh."""

    inputs: str
    count: int
    at: float
    lasting: bool = False  # it failed for a reason that only a change of input can mend


@dataclass
class Manifest:
    revision: str = ""
    tables: dict[str, Entry] = field(default_factory=dict)
    inputs: dict[str, Any] = field(default_factory=dict)  # as last built from, to know what has vanished
    failures: dict[str, str] = field(default_factory=dict)  # step -> cause
    attempt: Attempt | None = None

    @property
    def problem(self) -> str | None:
        return "; ".join(dict.fromkeys(self.failures.values())) or None


@dataclass
class Check:
    expectation: str
    passed: bool
    severity: Severity
    detail: str | None = None


@dataclass
class Findings:
    """What a table's latest build had to say. Kept beside the manifest, which the planner reads far more often."""

    checks: list[Check] = field(default_factory=list)
    description: str | None = None
    has_page: bool = False  # in the Data Docs

    def failed(self, severity: Severity) -> list[Check]:
        return [check for check in self.checks if not check.passed and check.severity == severity]


_MANIFEST = TypeAdapter(Manifest)
_FINDINGS = TypeAdapter(dict[str, Findings])


def child_of(session_id: str) -> str:
    return session_id.rpartition("-")[0]


def content_hash(frame: pl.DataFrame) -> str:
    return hashlib.sha256(frame.write_json().encode()).hexdigest()[:20]


class Partition:
    """A session's, a scale's or the whole study's tables. Only the holder of `lock` writes."""

    def __init__(self, store_folder: Path, scope: Scope, key: str = "") -> None:
        self.scope, self.key = scope, key
        # A session's folder is named as Hive names them, so that DuckDB opens only the files that a query needs.
        self.folder = store_folder / (_PREFIXES[scope] + quote(key, safe=""))

    @cached_property
    def manifest(self) -> Manifest:
        try:
            return _MANIFEST.validate_json((self.folder / "manifest.json").read_bytes())
        except FileNotFoundError:
            return Manifest()

    @cached_property
    def findings(self) -> dict[str, Findings]:
        return _FINDINGS.validate_python(read_json(self.folder / "findings.json", {}))

    @property
    def lock(self) -> BaseFileLock:
        """Re-entrant within a thread, and released by the system when its process dies."""
        return FileLock(self.folder / "lock", is_singleton=True)

    @property
    def work_folder(self) -> Path:
        return self.folder / "work"

    @property
    def progress_file(self) -> Path:
        """The share done of the step that is running, for whoever shows progress."""
        return self.folder / "progress"

    def save(self) -> None:
        """After a change to the tables or findings, which the warehouse must then load again."""
        write_bytes(self.folder / "findings.json", _FINDINGS.dump_json(self.findings))
        self.manifest.revision = token_hex(8)
        self.save_attempt()

    def save_attempt(self) -> None:
        write_bytes(self.folder / "manifest.json", _MANIFEST.dump_json(self.manifest))

    def record_death(self) -> None:
        if self.manifest.attempt:
            self.manifest.failures[KILLED] = "its run was killed, perhaps for want of memory"
            self.save_attempt()

    def path(self, table: str) -> Path | None:
        entry = self.manifest.tables.get(table)
        return self.folder / entry.file if entry and entry.rows else None

    def write(self, table: Table, frame: pl.DataFrame) -> tuple[str, str]:
        """Stores rows under a name made from their content. Returns that name and the content's hash."""
        buffer = io.BytesIO()
        frame.rechunk().write_parquet(buffer)
        content = hashlib.sha256(buffer.getbuffer()).hexdigest()[:20]
        name = f"{table.name}.{content}.parquet"
        if frame.height:
            write_bytes(self.folder / name, buffer.getvalue())
        return name, content

    def retire(self, table: str) -> None:
        """Takes a table out of the manifest. Its file stays a while, as an open warehouse may point at it."""
        if (path := self.path(table)) and path.exists():
            path.touch()
        self.manifest.tables.pop(table, None)


def read_table(table: Table, partitions: Iterable[Partition]) -> pl.DataFrame:
    paths = [path for partition in partitions if (path := partition.path(table.name))]
    if not paths:
        return table.empty()
    return pl.scan_parquet(
        paths,
        schema=table.schema,
        glob=False,
        hive_partitioning=False,
        missing_columns="insert",
        extra_columns="ignore",
    ).collect()


class Store:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.folder = study.home / "store"
        self.withdrawals = Withdrawals(study.home / "withdrawn.json")
        found = read_json(self.folder / "format.json", {"format": FORMAT_VERSION})["format"]
        if found > FORMAT_VERSION:
            raise PlaylensError(
                f"{self.folder} was written by a newer playlens (format {found}; this one reads up to "
                f"{FORMAT_VERSION}). Upgrade playlens to open this study."
            )

    def create(self) -> None:
        if not (self.folder / "format.json").exists():
            self.study.home.mkdir(exist_ok=True)
            # Everything that playlens writes lies behind this folder, so it alone keeps other users out.
            self.study.home.chmod(0o700)
            write_json(self.folder / "format.json", {"format": FORMAT_VERSION})

    def partition(self, scope: Scope, key: str = "") -> Partition:
        return Partition(self.folder, scope, key)

    def scales(self) -> list[Partition]:
        return [self.partition("scale", scale) for scale in SCALES]

    def session_ids(self, begun: bool = False) -> list[str]:
        """Sessions with a manifest; if `begun`, also those of which only a lock or a hash is stored."""
        prefix = _PREFIXES["session"]
        names = os.listdir(self.folder) if self.folder.is_dir() else []  # noqa: PTH208
        kept = (name for name in names if begun or os.path.exists(f"{self.folder}/{name}/manifest.json"))  # noqa: PTH110
        return sorted(unquote(name.removeprefix(prefix)) for name in kept if name.startswith(prefix))

    def is_forgotten(self, child_id: str) -> bool:
        return child_id in self.withdrawals
