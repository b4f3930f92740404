"""Finds the labelled clips of a study: clips/<label>/[<group>/]<capture file>."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from playlens.problems import Problem
from playlens.readers.folder import CAPTURE_SUFFIXES, visible_entries

FOLDER = "clips"


@dataclass(frozen=True)
class Clip:
    path: Path
    label: str
    group: str  # the person or action that validation keeps together: the sub-folder, or the first part of the name


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()


def _possible_children(path: Path, label_folder: Path) -> list[str]:
    """Whose clip this may be: its sub-folder, and every beginning of its name that ends at a sign."""
    stem = _plain(path.stem)
    beginnings = [stem[: sign.start()] for sign in re.finditer(r"[\W_]", stem) if sign.start()]
    return [stem, *beginnings, *([] if path.parent == label_folder else [_plain(path.parent.name)])]


def find_clips(root: Path, is_forgotten: Callable[[str], bool] = lambda _: False) -> tuple[list[Clip], list[Problem]]:
    """The clips in name order, and what else lies among them. A forgotten child's files are in neither."""
    found, problems = [], []
    try:
        for folder in visible_entries(root / FOLDER):
            entries = visible_entries(folder) if folder.is_dir() else [folder]
            for path in (path for entry in entries for path in (visible_entries(entry) if entry.is_dir() else [entry])):
                if any(map(is_forgotten, _possible_children(path, folder))):
                    continue
                if path == folder or path.suffix.lower() not in CAPTURE_SUFFIXES:
                    cause = f"was left out; a labelled clip is a motion-capture file in {FOLDER}/<label>/"
                    problems.append(Problem(path, cause, severity="warn"))
                    continue
                found.append((path, folder))
    except OSError as error:
        problems.append(Problem(Path(error.filename or root), f"cannot be listed: {error.strerror}", severity="warn"))
    return _grouped(found), problems


def _grouped(found: Sequence[tuple[Path, Path]]) -> list[Clip]:
    """A beginning that all names share, such as the study's, tells no group from another."""
    parts = {path: _plain(path.stem).casefold().split("_") for path, folder in found if path.parent == folder}
    shared = sum(1 for _ in takewhile(lambda words: len(set(words)) == 1, zip(*parts.values(), strict=False)))
    groups = {path: "".join(words[shared : shared + 1]) for path, words in parts.items()}
    return [
        Clip(path, _plain(folder.name), groups.get(path, _plain(path.parent.name).casefold())) for path, folder in found
    ]
