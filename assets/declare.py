"""The decorators that declare a step. Its parameters after the job name the tables that it reads."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from playlens.planning.steps import Step, Uses, UsesOf
from playlens.tables.schema import Table

__all__ = ["Uses", "scale_asset", "session_asset", "study_asset"]

Declaration = Callable[[Callable[..., Any]], Step]
TableUses = UsesOf | Mapping[str, UsesOf] | None


def _upstream(compute: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(compute).parameters)[1:]


def session_asset(
    *tables: Table,
    version: int,
    inputs: Sequence[str] = (),
    uses: TableUses = None,
    needs: Sequence[str] = (),
    always: bool = False,
) -> Declaration:
    """Built per session that has any of `needs`: by default, any of its inputs or upstream tables."""

    def declare(compute: Callable[..., Any]) -> Step:
        upstream = _upstream(compute)
        wanted = None if always else needs or [*inputs, *upstream]
        # The step that starts a session also answers for what was found amiss in its folder.
        kinds = [*inputs, "folder"] if tables[0].name == "sessions" else inputs
        return Step(compute, "session", tables, upstream, version, uses, kinds, wanted)

    return declare


def scale_asset(*tables: Table, version: int, uses: TableUses = None) -> Declaration:
    """Built per CPTI scale that anyone has scored, from the sessions scored on it."""
    return lambda compute: Step(compute, "scale", tables, _upstream(compute), version, uses, labelled_only=True)


def study_asset(
    *tables: Table,
    version: int,
    uses: TableUses = None,
    labelled_only: bool = False,
    files: Callable[[Path], Sequence[Path | None]] | None = None,
) -> Declaration:
    """Built once, from the sessions that have not failed and from the `files` found in the study folder."""
    return lambda compute: Step(
        compute, "study", tables, _upstream(compute), version, uses, labelled_only=labelled_only, files=files
    )
