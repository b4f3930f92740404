"""corrections.csv and reviews.csv: where people overrule or confirm who is who."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import polars as pl

from playlens.problems import Problem
from playlens.readers.cells import choice, fold, is_missing, shown, spellings
from playlens.readers.folder import VIDEO_SUFFIXES
from playlens.readers.ids import SESSION_HEADERS, IsForgotten, Names, SessionFinder
from playlens.readers.sheets import read_sheet
from playlens.readers.times import SPAN_HEADERS, Time, clock, excel_doubt, honest_end, read_time

CORRECTION_SCHEMA = pl.Schema(
    {
        "session_id": pl.String,
        "camera": pl.String,  # NULL: every camera
        "start_s": pl.Float64,
        "end_s": pl.Float64,
        "action": pl.String,
        "file": pl.String,  # its name alone, so that a study can move
        "line": pl.Int32,
        # The other reading of Excel's times, which `fit_corrections` settles.
        "start_if_minutes": pl.Float64,
        "end_if_minutes": pl.Float64,
        "doubtful": pl.Boolean,
    }
)

_ACTIONS = spellings({"swap": "değiştir takas", "ignore": "yoksay atla", "confirm": "onayla onay"})
_COLUMNS = spellings({**SESSION_HEADERS, **SPAN_HEADERS, "camera": "cam kamera", "action": "işlem eylem"})


def _read_file(path: Path, finder: SessionFinder) -> tuple[list[tuple], list[Problem]]:
    sheet = read_sheet(path, _COLUMNS, ("session_id or session", "start", "end", "action"))
    found = []
    for row in sheet.rows:
        if (session_id := finder.find(sheet, row)) is None:
            continue
        action = sheet.take(row, "action", lambda cell: choice(cell, _ACTIONS), session_id, needed=True)
        start, end = (sheet.take(row, column, read_time, session_id, needed=True) for column in ("start", "end"))
        if not (action and start and end):
            continue
        if end.seconds <= start.seconds and end.if_minutes <= start.if_minutes:
            sheet.note(row.line, "end is not after start", session_id)
            continue
        typed = row.cells.get("camera", "")
        camera = None if is_missing(typed) or fold(typed) in ("", "all", "both", "hepsi", "tumu") else typed
        # One time with seconds shows that the row was typed in full.
        doubtful = end.from_excel and end.if_minutes != end.seconds and start.if_minutes * 60 == start.seconds
        where, other_reading = (path.name, row.line), (start.if_minutes, end.if_minutes, doubtful)
        found.append((session_id, camera, start.seconds, end.seconds, action, *where, *other_reading))
    return found, sheet.problems


def read_corrections(
    paths: Iterable[Path | None], session_ids: Iterable[str], is_forgotten: IsForgotten | None = None
) -> tuple[pl.DataFrame, list[Problem]]:
    """The files' rows in the order in which they apply: later rows win, and reviews come last."""
    finder = SessionFinder(session_ids, is_forgotten)
    rows, problems = [], []
    for path in sorted(filter(None, paths), key=lambda path: fold(path.stem) == "reviews"):
        found, faults = _read_file(path, finder)
        rows += found
        problems += faults
    return pl.DataFrame(rows, schema=CORRECTION_SCHEMA, orient="row"), problems


def _camera(typed: str | None, cameras: Collection[str]) -> str | None:
    if typed is None or typed in cameras:
        return typed
    camera = Names(cameras).match(Path(typed).stem if Path(typed).suffix.lower() in VIDEO_SUFFIXES else typed)
    if camera not in cameras:
        raise ValueError(f"the session has no camera {shown(typed)}; it has {', '.join(cameras) or 'none'}")
    return camera


def _span(row: dict[str, Any], duration_s: float) -> tuple[float, float]:
    readings = dict.fromkeys([(row["start_s"], row["end_s"]), (row["start_if_minutes"], row["end_if_minutes"])])
    fitting = [
        (start, end) for start, end in readings if start < min(end, duration_s) and end <= honest_end(duration_s)
    ]
    if not fitting:
        span = f"{clock(row['start_s'])} to {clock(row['end_s'])}"
        raise ValueError(f"{span} is not within the recording, which ends at {clock(duration_s)}")
    # Text such as 00:50:00 that overshoots a little was more likely typed so than made by Excel of 0:50.
    overshoots = not row["doubtful"] and fitting[0][1] != row["end_s"] and row["end_s"] < min(3600, 2 * duration_s)
    if (row["doubtful"] and len(fitting) > 1) or overshoots:
        raise ValueError(f"end {excel_doubt(Time(row['end_s'], row['end_if_minutes']))}")
    return fitting[0][0], min(fitting[0][1], duration_s)


def fit_corrections(
    corrections: pl.DataFrame, duration_s: float, cameras: Collection[str]
) -> tuple[pl.DataFrame, list[Problem]]:
    """One session's corrections, in order, with their cameras' true names and times that lie within the recording."""
    kept, problems = [], []
    for row in corrections.iter_rows(named=True):
        try:
            start_s, end_s = _span(row, duration_s)
            kept.append(row | {"camera": _camera(row["camera"], cameras), "start_s": start_s, "end_s": end_s})
        except ValueError as error:
            problems.append(Problem(Path(row["file"]), str(error), row["line"], session_id=row["session_id"]))
    return pl.DataFrame(kept, schema=CORRECTION_SCHEMA), problems
