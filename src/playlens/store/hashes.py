"""Content hashes of users' files, cached by size and times so that a video is read for its hash once."""

import os
from pathlib import Path

from playlens.hashing import file_hash, value_hash
from playlens.problems import InputError
from playlens.store.files import read_json, write_json


def file_state(path: Path) -> list[int]:
    """What changes when a file, or any file in a folder, is written to."""
    status = path.stat()
    inside = [entry.stat() for entry in os.scandir(path)] if path.is_dir() else [status]
    latest = max((max(each.st_mtime_ns, each.st_ctime_ns) for each in inside), default=0)
    return [sum(each.st_size for each in inside), status.st_mtime_ns, latest]


def path_hash(path: Path) -> str:
    if path.is_dir():
        return value_hash([(file.name, file_hash(file)) for file in sorted(path.iterdir()) if file.is_file()])
    return file_hash(path)


class HashCache:
    def __init__(self, file: Path, root: Path) -> None:
        self._file, self._root = file, f"{root}{os.sep}"
        self._known: dict[str, list] = read_json(file, {})
        self._changed = False

    def name(self, path: Path) -> str:
        """The path within the study, which stays the same when the study moves."""
        return str(path).removeprefix(self._root).replace(os.sep, "/")

    def is_current(self, path: Path, state: list[int]) -> bool:
        return self._known.get(self.name(path), [None])[0] == state

    def __call__(self, path: Path) -> str:
        try:
            if not self.is_current(path, state := file_state(path)):
                self._known[self.name(path)] = [state, path_hash(path)]
                self._changed = True
        except OSError as error:
            raise InputError(path, f"cannot be read: {error.strerror}") from error
        return self._known[self.name(path)][1]

    def save(self) -> None:
        if self._changed:
            write_json(self._file, self._known)
            self._changed = False
