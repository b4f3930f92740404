"""Arguments that commands share."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from playlens.problems import PlaylensError
from playlens.study import Study

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


def _argument(opened: Callable[[Path], Study]) -> Any:
    return click.argument("study", type=_FOLDER, callback=lambda _context, _parameter, root: opened(root))


def _ready_to_read(root: Path) -> Study:
    from playlens.store.reading import has_moved

    if has_moved(study := Study(root)):
        from playlens.assets.warehouse import publish

        with suppress(OSError):  # on a read-only disk, all but the per-frame views can still be read
            publish(study)
    return study


def _with_sessions(root: Path) -> Study:
    study = Study(root)
    if not (study.sessions.is_dir() or study.home.is_dir()):
        raise PlaylensError(f"{study.root} has no sessions folder. `playlens init {study.root}` makes a study there.")
    return study


folder_argument = _argument(Study)
sessions_argument = _argument(_with_sessions)
# For commands that read the warehouse, whose views point at where the study was when it was published.
study_argument = _argument(_ready_to_read)
