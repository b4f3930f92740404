"""Finds a study's sessions and sorts their files by kind, without opening any."""

import os
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from playlens.problems import InputError, Problem, Severity

VIDEO_SUFFIXES = {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".mts", ".m2ts", ".ts", ".mpg", ".mpeg", ".webm", ".wmv"}
SHEET_SUFFIXES = {".csv", ".xlsx"}
TRANSCRIPT_SUFFIXES = {".txt", ".docx", ".srt", ".vtt", ".cha", ".eaf", ".textgrid", *SHEET_SUFFIXES}
CAPTURE_SUFFIXES = {".c3d", ".bvh", ".trc", ".tsv"}
_SYSTEM_NAMES = {"thumbs.db", "desktop.ini", "__macosx", "@eadir", "icon\r"}


@dataclass
class SessionFiles:
    folder: Path
    child_id: str
    session_no: int
    cameras: dict[str, list[Path]] = field(default_factory=dict)  # in name order, and so are a camera's parts
    openpose: dict[str, Path] = field(default_factory=dict)  # camera -> its <camera>_json folder
    captures: dict[str, Path] = field(default_factory=dict)  # by role
    transcript: Path | None = None
    segments: Path | None = None
    details: Path | None = None
    problems: list[Problem] = field(default_factory=list)

    @property
    def session_id(self) -> str:
        return f"{self.child_id}-{self.session_no}"

    def note(self, path: Path, cause: str, severity: Severity = "error") -> None:
        self.problems.append(Problem(path, cause, severity=severity, session_id=self.session_id))


def plain_name(name: str) -> str:
    # macOS spells Ç as two code points, and the session's id must not depend on that.
    return unicodedata.normalize("NFC", name).strip()


def _folded(name: str) -> str:
    return plain_name(name).replace("İ", "i").lower()


def _name_order(path: Path) -> list[str]:
    """part2 comes before part10."""
    return [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", _folded(path.name))]


def visible_entries(folder: Path) -> list[Path]:
    """A folder's entries in name order, less what operating systems and editors leave behind."""
    try:
        names = os.listdir(folder)  # noqa: PTH208 (several times faster than iterdir over thousands of sessions)
    except (FileNotFoundError, NotADirectoryError):
        return []
    kept = (name for name in names if not name.startswith((".", "~$")) and name.lower() not in _SYSTEM_NAMES)
    return sorted((folder / name for name in kept), key=_name_order)


def find_sheet(folder: Path, stem: str) -> Path | None:
    """The folder's <stem>.csv or <stem>.xlsx, in any letter case."""
    found = [p for p in visible_entries(folder) if _folded(p.stem) == stem and p.suffix.lower() in SHEET_SUFFIXES]
    if len(found) > 1:
        raise InputError(found[1], f"{found[0].name} is here too, and they may disagree; keep one")
    return found[0] if found else None


def _claim(files: SessionFiles, taken: Path | None, path: Path) -> Path:
    if taken:
        files.note(path, f"{taken.name} serves the same purpose, and they may disagree; keep one")
    return taken or path


def _add_camera(files: SessionFiles, name: str, parts: list[Path]) -> None:
    if name in files.cameras:
        files.note(parts[0], f"there is another camera named {name}; rename or remove one")
    files.cameras.setdefault(name, parts)


def _sort_entry(files: SessionFiles, path: Path) -> None:
    stem, suffix = _folded(path.stem), path.suffix.lower()
    unknown = []
    if suffix in VIDEO_SUFFIXES:
        _add_camera(files, plain_name(path.stem), [path])
    elif stem == "transcript" and suffix in TRANSCRIPT_SUFFIXES:
        files.transcript = _claim(files, files.transcript, path)
    elif stem == "segments" and suffix in SHEET_SUFFIXES:
        files.segments = _claim(files, files.segments, path)
    elif (stem, suffix) == ("session", ".toml"):
        files.details = _claim(files, files.details, path)
    elif stem in ("child", "therapist") and suffix in CAPTURE_SUFFIXES:
        files.captures[stem] = _claim(files, files.captures.get(stem), path)
    elif not path.is_dir():
        unknown = [path]
    elif path.name.lower().endswith("_json"):
        files.openpose[plain_name(path.name[: -len("_json")])] = path
    else:
        inside = visible_entries(path)
        if parts := [part for part in inside if part.suffix.lower() in VIDEO_SUFFIXES]:
            _add_camera(files, plain_name(path.name), parts)
        unknown = [part for part in inside if part not in parts] if parts else [path]
    for stray in unknown:
        files.note(stray, "not a file that playlens reads, so it was left out", "warn")


def read_session_folder(folder: Path) -> SessionFiles:
    files = SessionFiles(folder, plain_name(folder.parent.name), int(folder.name))
    try:
        for path in visible_entries(folder):
            _sort_entry(files, path)
    except OSError as error:
        files.note(Path(error.filename or folder), f"cannot be listed: {error.strerror}")
    return files


def find_sessions(sessions: Path, child_id: str | None = None) -> tuple[dict[str, SessionFiles], list[Problem]]:
    """Every sessions/<child>/<n>/ by id, and whatever lies there that is not one."""
    found: dict[str, SessionFiles] = {}
    strays = []
    for child in visible_entries(sessions):
        if child_id not in (None, plain_name(child.name)):
            continue
        try:
            folders = visible_entries(child) if child.is_dir() else [child]
        except OSError as error:
            strays.append(Problem(child, f"cannot be listed: {error.strerror}"))
            continue
        for folder in folders:
            if folder == child or not (re.fullmatch(r"\s*[0-9]{1,9}\s*", folder.name) and folder.is_dir()):
                cause = "not a session, so it was left out; a session is a folder sessions/<child>/<number>/"
                strays.append(Problem(folder, cause, severity="warn"))
                continue
            files = read_session_folder(folder)
            if (first := found.setdefault(files.session_id, files)) is not files:
                first.note(folder, f"this folder and {first.folder.name} are both session {files.session_id}; keep one")
    return found, strays
