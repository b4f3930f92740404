"""reviews.csv: the one file of the user's that playlens writes."""

import csv
import io
import math
from pathlib import Path

import polars as pl
from filelock import BaseFileLock, FileLock

from playlens.exports.spreadsheets import FORMULA_STARTS
from playlens.presenting.queries import Connection, Row, fetch
from playlens.problems import InputError
from playlens.readers.cells import spellings
from playlens.readers.corrections import read_corrections
from playlens.readers.folder import find_sheet
from playlens.readers.sheets import read_sheet
from playlens.readers.text import read_text
from playlens.store.files import write_bytes
from playlens.study import Study

ACTIONS = ("confirm", "swap", "ignore")
WHOLE_CAMERA = "roles_unclear"
_FIELDS = ("session_id", "camera", "start", "end", "action")


def lock(study: Study) -> BaseFileLock:
    return FileLock(study.home / "reviews.lock")


def decisions(study: Study, db: Connection) -> pl.DataFrame:
    session_ids = fetch(db, "SELECT session_id FROM sessions")["session_id"]
    return read_corrections([find_sheet(study.root, "reviews")], session_ids)[0]


def queue(db: Connection, decided: pl.DataFrame) -> pl.DataFrame:
    """The review queue, with `waiting` true where a decision has yet to reach the warehouse.

    A decision about a whole camera may turn every label of its session, so that session's other spells wait too.
    """
    db.register("decided", decided.to_arrow())
    return fetch(
        db,
        f"""
        WITH spells AS (
            SELECT *, EXISTS (
                FROM decided d WHERE d.session_id = q.session_id AND coalesce(d.camera, q.camera) = q.camera
                AND d.start_s <= greatest(q.start_s, 0) AND d.end_s >= q.end_s
            ) AS answered FROM review_queue q
        )
        SELECT session_id, camera, start_s, end_s, reason, confidence, simulated,
               answered OR bool_or(answered AND reason = '{WHOLE_CAMERA}') OVER (PARTITION BY session_id) AS waiting
        FROM spells JOIN sessions USING (session_id)
        ORDER BY child_id, session_no, reason != '{WHOLE_CAMERA}', start_s, camera, reason""",
    )


def _file(study: Study) -> Path:
    path = find_sheet(study.root, "reviews") or study.root / "reviews.csv"
    if path.suffix.lower() != ".csv":
        raise InputError(path, "cannot be added to; save it as reviews.csv and remove the workbook")
    return path


def _save(path: Path, text: str) -> None:
    write_bytes(path, text.replace("\n", "\r\n").encode("utf-8-sig"))


def append(study: Study, spell: Row, action: str) -> None:
    """Follows the file's own separator and columns, since somebody may have saved it from Excel."""
    path = _file(study)
    if not (path.exists() and read_text(path).strip()):
        _save(path, ",".join(_FIELDS) + "\n")
    text, sheet = read_text(path), read_sheet(path, spellings(dict.fromkeys(_FIELDS, "")), _FIELDS)
    header = text.split("\n")[sheet.header_line - 1]
    separator = max(",;\t|", key=header.count)
    # Rounded outwards, so that the row covers the spell.
    span = (max(0, math.floor(100 * spell["start_s"])) / 100, math.floor(100 * spell["end_s"] + 1) / 100)
    # Behind a space Excel sees no formula, and the reader drops the space.
    names = (f" {name}" if name.startswith(FORMULA_STARTS) else name for name in (spell["session_id"], spell["camera"]))
    cells = dict(zip(map(sheet.headers.get, _FIELDS), (*names, *(f"{t_s:.2f}" for t_s in span), action), strict=True))
    row = io.StringIO()
    columns = next(csv.reader([header], delimiter=separator, skipinitialspace=True))
    csv.writer(row, delimiter=separator, lineterminator="\n").writerow(cells.get(name.strip()) for name in columns)
    _save(path, text.rstrip("\n") + "\n" + row.getvalue())


def take_back(study: Study, line: int) -> None:
    path = _file(study)
    lines = read_text(path).split("\n")
    _save(path, "\n".join(lines[: line - 1] + lines[line:]))
