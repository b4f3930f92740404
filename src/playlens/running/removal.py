"""The two deliberate ways in which results are deleted."""

import os
import shutil
import stat
from collections.abc import Collection, Iterable
from contextlib import ExitStack
from pathlib import Path

import dagster as dg

from playlens.assets.selections import JOBS
from playlens.assets.to_dagster import SESSIONS
from playlens.problems import InputError, PlaylensError
from playlens.quality.data_docs import docs_folder
from playlens.readers.capture_clips import clips_of
from playlens.readers.folder import SHEET_SUFFIXES, find_sessions, visible_entries
from playlens.readers.grids import read_grids
from playlens.resources.history import drop_partitions, erase_child
from playlens.resources.instance import open_instance
from playlens.store.consent import same_child
from playlens.store.manifests import Partition, Store, child_of
from playlens.store.warehouse import publishing_lock
from playlens.study import Study


def _delete(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir() and not path.is_symlink():
            _delete(path.iterdir())
            path.rmdir()
        elif path.is_symlink() or path.exists():
            if os.name == "nt":  # where a read-only file cannot be deleted
                path.chmod(stat.S_IWRITE)
            path.unlink()


def _empty(study: Study, partition: Partition) -> None:
    """The manifest goes first, so that an interruption leaves no entry without its file."""
    _delete([partition.folder / "manifest.json", docs_folder(study, partition)])
    _delete(path for path in partition.folder.iterdir() if path.name != "lock")


def _drop_sessions(study: Study, store: Store, instance: dg.DagsterInstance, session_ids: Collection[str]) -> None:
    for session_id in session_ids:
        partition = store.partition("session", session_id)
        with partition.lock:
            _empty(study, partition)
        shutil.rmtree(partition.folder)
        _delete([study.report_of(session_id)])
    drop_partitions(instance, str(SESSIONS.name), session_ids)
    _delete([study.cache])


def remove_session(study: Study, session_id: str) -> Path | None:
    """Returns the session's folder if it is still there, since the next run will process it again."""
    store = Store(study)
    if session_id not in store.session_ids():
        raise PlaylensError(f"{study.root} has no results for a session {session_id}.")
    files = find_sessions(study.sessions)[0].get(session_id)
    with open_instance(study) as instance, publishing_lock(study):
        _drop_sessions(study, store, instance, [session_id])
    return files.folder if files else None


def _inputs_about(study: Study, child_id: str) -> list[str]:
    """The user's own files and rows that concern the child."""
    name = same_child(child_id)

    def names_child(cell: str) -> bool:
        return name in (same_child(cell), same_child(child_of(cell)))

    places = [str(folder) for folder in visible_entries(study.sessions) if same_child(folder.name) == name]
    places += map(str, clips_of(study.root, lambda child: same_child(child) == name))
    for sheet in visible_entries(study.root):
        if sheet.suffix.lower() in SHEET_SUFFIXES:
            try:
                lines = [
                    line for grid in read_grids(sheet) for line, cells in grid.lines if any(map(names_child, cells))
                ]
            except InputError:
                places.append(f"{sheet}: any rows about the child (it could not be read)")
                continue
            if lines and name.isdigit():  # such an id looks like any other number in the row
                places.append(f"{sheet}: any rows about the child")
            elif lines:
                places.append(f"{sheet}: line {', '.join(map(str, lines))}")
    return places


def forget_child(study: Study, child_id: str) -> list[str]:
    """Leaves nothing derived from the child, and so no warehouse or model: the caller builds those again.

    Returns the inputs that the user should delete.
    """
    store, inputs = Store(study), _inputs_about(study, child_id)
    has_results = any(same_child(child_of(each)) == same_child(child_id) for each in store.session_ids())
    if not (inputs or has_results or store.is_forgotten(child_id)):
        raise PlaylensError(f"{study.root} has no child {child_id}; nothing was deleted.")
    store.create()
    # Recorded first, so that nothing starts on this child again and an interrupted call can be repeated.
    store.withdrawals.add(child_id)
    with open_instance(study) as instance, ExitStack() as locks:
        known = {*store.session_ids(begun=True), *instance.get_dynamic_partitions(str(SESSIONS.name))}
        theirs = [session_id for session_id in known if store.is_forgotten(child_of(session_id))]
        _drop_sessions(study, store, instance, theirs)
        for partition in (*store.scales(), store.partition("study")):
            locks.enter_context(partition.lock)
            _empty(study, partition)
        locks.enter_context(publishing_lock(study))
        _delete([study.warehouse, study.editions, study.data_docs / "index.html", study.reports])
        # Model cards and scores in the history of these runs were computed from the child's data too.
        for scope in ("scale", "study"):
            for run_id in instance.get_run_ids(dg.RunsFilter(job_name=JOBS[scope].name)):
                instance.delete_run(run_id)
        for spelling in {child_id, *(child_of(each) for each in theirs)}:
            erase_child(study, instance, spelling)
    return inputs
