"""Finds the labelled clips of a study: clips/<label>/[<group>/]<capture file>."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from playlens.problems import Problem
from playlens.readers.folder import CAPTURE_SUFFIXES, plain_name, visible_entries

FOLDER = "clips"


@dataclass(frozen=True)
class Clip:
    path: Path
    label: str
    group: str  # the person or action that validation keeps together: the sub-folder, or the first part of the name


def _possible_children(path: Path, label_folder: Path) -> list[str]:
    """Whose clip this may be: its sub-folder, and every beginning of its name that ends at a sign."""
    stem = plain_name(path.stem)
    beginnings = [stem[: sign.start()] for sign in re.finditer(r"[\W_]", stem) if sign.start()]
    return [stem, *beginnings, *([] if path.parent == label_folder else [plain_name(path.parent.name)])]


def _files(root: Path) -> Iterator[tuple[Path, Path]]:
    """Each with its label's folder."""
    for folder in visible_entries(root / FOLDER):
        for entry in visible_entries(folder) if folder.is_dir() else [folder]:
            yield from ((path, folder) for path in (visible_entries(entry) if entry.is_dir() else [entry]))


def clips_of(root: Path, is_child: Callable[[str], bool]) -> list[Path]:
    return [path for path, folder in _files(root) if any(map(is_child, _possible_children(path, folder)))]


def find_clips(root: Path, is_forgotten: Callable[[str], bool] = lambda _: False) -> tuple[list[Clip], list[Problem]]:
    """The clips in name order, and what else lies among them. A forgotten child's files are in neither."""
    found, problems = [], []
    try:
        forgotten = set(clips_of(root, is_forgotten))
        for path, folder in (each for each in _files(root) if each[0] not in forgotten):
            if path == folder or path.suffix.lower() not in CAPTURE_SUFFIXES:
                cause = f"was left out; a labelled clip is a motion-capture file in {FOLDER}/<label>/"
                problems.append(Problem(path, cause, severity="warn"))
            else:
                found.append((path, folder))
    except OSError as error:
        problems.append(Problem(Path(error.filename or root), f"cannot be listed: {error.strerror}", severity="warn"))
    return _grouped(found), problems


def _grouped(found: Sequence[tuple[Path, Path]]) -> list[Clip]:
    """A beginning that all names share, such as the study's, tells no group from another."""
    parts = {path: plain_name(path.stem).casefold().split("_") for path, folder in found if path.parent == folder}
    shared = sum(1 for _ in takewhile(lambda words: len(set(words)) == 1, zip(*parts.values(), strict=False)))
    groups = {path: "".join(words[shared : shared + 1]) for path, words in parts.items()}
    return [
        Clip(path, plain_name(folder.name), groups.get(path, plain_name(path.parent.name).casefold()))
        for path, folder in found
    ]
