"""A session's inputs as they stand now, with the remembered ones in place of those that have vanished."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from playlens.planning.shared_rows import SharedRows
from playlens.problems import InputError
from playlens.readers.folder import SessionFiles
from playlens.store.manifests import Partition, child_of

KEPT_DETAILS = "session.toml"  # copied into the store, as its offsets and hints outlive the folder


@dataclass
class SessionInputs:
    files: SessionFiles
    values: dict[str, Any] = field(default_factory=dict)  # kind -> what its fingerprint is made of; falsy if absent
    vanished_cameras: set[str] = field(default_factory=set)
    frozen: set[str] = field(default_factory=set)  # kinds that cannot be read again, so their results stand


def input_paths(files: SessionFiles) -> list[Path]:
    single = [path for path in (files.details, files.transcript, files.segments) if path]
    parts = [part for parts in files.cameras.values() for part in parts]
    return [*parts, *files.openpose.values(), *files.captures.values(), *single]


def missing_folder(sessions: Path, session_id: str) -> SessionFiles:
    child_id, number = child_of(session_id), session_id.rpartition("-")[2]
    return SessionFiles(sessions / child_id / number, child_id, int(number))


def _name(path: Path, files: SessionFiles) -> str:
    return str(path).removeprefix(f"{files.folder}{os.sep}").replace(os.sep, "/")


def is_archived(files: SessionFiles, partition: Partition) -> bool:
    """Whether the folder, or a video that was processed, is gone. Judged by names, so no file is read."""
    remembered = partition.manifest.inputs
    if not input_paths(files):
        return not files.folder.is_dir() or any(remembered.get(kind) for kind in _FILE_KINDS)
    present = {_name(part, files) for parts in files.cameras.values() for part in parts}
    return any(name not in present for parts in (remembered.get("cameras") or {}).values() for name, _ in parts)


_FILE_KINDS = ("cameras", "openpose", "captures", "transcript", "segments", "details")


def _vanished(remembered: dict[str, list], present: dict[str, list]) -> set[str]:
    """Cameras that lost files and gained none. One that was renamed or replaced has not vanished."""
    hashes = {content for parts in present.values() for _, content in parts}
    return {
        camera
        for camera, parts in remembered.items()
        if any(content not in hashes for _, content in parts)
        and {name for name, _ in present.get(camera, [])} < {name for name, _ in parts}
    }


def take_stock(
    files: SessionFiles, partition: Partition, content_of: Callable[[Path], str], shared: dict[str, SharedRows]
) -> SessionInputs:
    def described(path: Path) -> list[str]:
        try:
            return [_name(path, files), content_of(path)]
        except InputError as error:  # the step that reads the file will fail by name
            return [_name(path, files), error.problem.cause]

    remembered = partition.manifest.inputs
    values: dict[str, Any] = {
        "folder": [[_name(problem.path, files), problem.cause] for problem in files.problems],
        "cameras": {camera: [described(part) for part in parts] for camera, parts in files.cameras.items()},
        "openpose": {camera: described(folder) for camera, folder in files.openpose.items()},
        "captures": {role: described(path) for role, path in files.captures.items()},
        "transcript": files.transcript and described(files.transcript),
        "segments": files.segments and described(files.segments),
        "details": files.details and described(files.details),
    }
    inputs = SessionInputs(files, values, _vanished(remembered.get("cameras") or {}, values["cameras"]))

    if inputs.vanished_cameras or not input_paths(files):
        inputs.frozen = {kind for kind in _FILE_KINDS if remembered.get(kind) and not values[kind]}
        values["cameras"] |= {camera: remembered["cameras"][camera] for camera in inputs.vanished_cameras}
        values |= {kind: remembered[kind] for kind in inputs.frozen}
        present = {camera: parts for camera, parts in files.cameras.items() if camera not in inputs.vanished_cameras}
        details = partition.folder / KEPT_DETAILS if "details" in inputs.frozen else files.details
        inputs.files = replace(files, cameras=present, details=details)
        inputs.frozen.discard("details")

    for kind, rows in shared.items():
        values[kind] = remembered.get(kind) if rows.unreadable else rows.hashes.get(files.session_id)
        if rows.unreadable and values[kind]:
            inputs.frozen.add(kind)
    return inputs
