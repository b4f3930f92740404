"""A step: the tables that one function builds, and everything that they depend on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from playlens.config import Settings
from playlens.hashing import value_hash
from playlens.models.catalogue import MODELS
from playlens.store.hashes import file_state, path_hash
from playlens.store.manifests import Scope
from playlens.tables.schema import Table


@lru_cache(maxsize=64)
def _hash_while_unchanged(path: Path, _state: tuple[int, ...]) -> str:
    return path_hash(path)


def _content(path: Path) -> str:
    return _hash_while_unchanged(path, tuple(file_state(path)))


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        value = value.model_dump()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        value = sorted(value)
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return _content(value) if isinstance(value, Path) else value


@dataclass(frozen=True)
class Uses:
    """The settings and models that a table depends on. A model is a name in the catalogue, or a file."""

    settings: Sequence[Any] = ()
    models: Sequence[str | Path] = ()

    @property
    def pins(self) -> list[str]:
        def pin(model: str | Path) -> str:
            if isinstance(model, Path):
                return f"{model.name}@{_content(model)[:12]}"
            return MODELS[model].pin if model in MODELS else model

        return [pin(model) for model in self.models]

    @property
    def fingerprint(self) -> str:
        return value_hash(_plain(self.settings), self.pins)


UsesOf = Callable[[Settings], Uses]


@dataclass(frozen=True)
class Step:
    compute: Callable[..., Any]
    scope: Scope
    tables: Sequence[Table]
    upstream: Sequence[str]
    version: int  # raised by hand when the same inputs would give other rows; a reworded comment decodes nothing
    uses: UsesOf | Mapping[str, UsesOf] | None = None
    inputs: Sequence[str] = ()
    needs: Sequence[str] | None = None  # it runs if any of these inputs or tables is there; None: always
    labelled_only: bool = False
    files: Callable[[Path], Sequence[Path | None]] | None = None

    @property
    def name(self) -> str:
        return self.compute.__name__

    def uses_of(self, table: Table, settings: Settings) -> Uses:
        uses = self.uses.get(table.name) if isinstance(self.uses, Mapping) else self.uses
        return uses(settings) if uses else Uses()


@dataclass
class Graph:
    """All steps, each after those that it reads."""

    steps: list[Step]
    builder: dict[str, Step] = field(init=False)

    def __post_init__(self) -> None:
        self.builder = {table.name: step for step in self.steps for table in step.tables}
        by_name = {step.name: step for step in self.steps}
        after = {step.name: [self.builder[table].name for table in step.upstream] for step in self.steps}
        self.steps = [by_name[name] for name in TopologicalSorter(after).static_order()]

    def of(self, scope: Scope) -> list[Step]:
        return [step for step in self.steps if step.scope == scope]

    def ancestors(self, step: Step) -> set[str]:
        return set(step.upstream).union(*(self.ancestors(self.builder[table]) for table in step.upstream))

    @property
    def read_by_sessions(self) -> set[str]:
        """The study's tables that must be built before any session."""
        read = set().union(*(self.ancestors(step) for step in self.of("session")))
        return {table.name for name in read if (step := self.builder[name]).scope == "study" for table in step.tables}
