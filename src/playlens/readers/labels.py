"""cpti.csv: clinicians' scores."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

import polars as pl

from playlens.problems import InputError, Problem
from playlens.readers.cells import caseless, choice, fold, is_missing, number, spellings, whole_number
from playlens.readers.ids import SEGMENT_HEADERS, SESSION_HEADERS, IsForgotten, SessionFinder
from playlens.readers.sheets import Row, Sheet, read_sheet
from playlens.tables.inputs import CPTI_LABELS, TOP_SCORE
from playlens.tables.schema import SCALES

LABEL_SCHEMA = pl.Schema({**CPTI_LABELS.schema, "line": pl.Int32()})

_TURKISH = {
    "anger": "öfke kızgınlık",
    "anxiety": "kaygı endişe",
    "fear": "korku",
    "boredom": "sıkıntı sıkılma",
    "pleasure": "haz keyif",
    "sadness": "üzüntü",
    "shame": "utanç",
    "guilt": "suçluluk",
    "microsphere": "mikrosfer",
    "macrosphere": "makrosfer",
}
_SCALES = spellings({s: f"affect_{s} {s}_affect cpti_{s} sphere_{s} {s}_score {_TURKISH[s]}" for s in SCALES})
_COLUMNS = _SCALES | spellings(
    {
        **SESSION_HEADERS,
        "segment": SEGMENT_HEADERS,
        "rater": "rater_id coder scorer puanlayıcı kodlayıcı değerlendirici",
        "scale": "ölçek",
        "score": "puan",
    }
)


def _score(cell: str) -> float:
    score = 0.0 if fold(cell) in ("none", "yok") else number(cell)
    if not 0 <= score <= TOP_SCORE:
        raise ValueError(f"is outside the scale of 0 to {TOP_SCORE}")
    return score


def _scores(sheet: Sheet, rows: list[tuple[Row, str]], column: str) -> pl.Series:
    """A long column holds a dozen different cells, so each is read once. Bad ones are reported every time."""
    known: dict[str, float | None] = {"": None}
    for cell in {row.cells[column] for row, _ in rows}:
        with suppress(ValueError):
            known[cell] = _score(cell)
    scores = [
        known[cell] if (cell := row.cells[column]) in known else sheet.take(row, column, _score, session_id)
        for row, session_id in rows
    ]
    return pl.Series(column, scores, pl.Float64)


def _labels(sheet: Sheet, rows: list[tuple[Row, str]], scored: pl.DataFrame, scales: list[str]) -> pl.DataFrame:
    """From a column per scale or, failing that, from the columns scale and score."""
    if scales:
        wide = scored.with_columns(_scores(sheet, rows, scale) for scale in scales)
        return wide.unpivot(scales, index=scored.columns, variable_name="scale", value_name="score")
    named = [sheet.take(row, "scale", lambda cell: choice(cell, _SCALES), owner, needed=True) for row, owner in rows]
    return scored.with_columns(pl.Series("scale", named, pl.String), _scores(sheet, rows, "score"))


def _without_conflicts(sheet: Sheet, labels: pl.DataFrame) -> pl.DataFrame:
    """A score given twice counts once. Of two different ones neither is known to be right, so both go."""
    key = CPTI_LABELS.key
    repeated = labels.filter(labels.select(key).is_duplicated())
    conflicts = repeated.filter(pl.col("score").n_unique().over(key) > 1)
    for (session_id, segment_no, scale, _), rows in conflicts.group_by(key, maintain_order=True):
        given = " and ".join(f"{score:g} on line {line}" for score, line in rows.select("score", "line").rows()[:5])
        cause = f"segment {segment_no} has different {scale} scores from one rater: {given}"
        sheet.note(rows["line"][-1], cause, session_id)
    if repeated.is_empty():
        return labels
    return labels.join(conflicts, on=key, how="anti", nulls_equal=True).sort("line").unique(key, keep="first")


def read_labels(
    path: Path | None, session_ids: Iterable[str], is_forgotten: IsForgotten | None = None
) -> tuple[pl.DataFrame, list[Problem]]:
    """A row per session, segment, scale and rater, with the line that it came from."""
    if path is None:
        return pl.DataFrame(schema=LABEL_SCHEMA), []
    sheet = read_sheet(path, _COLUMNS, ("child or session_id", "session or session_id", "segment"))
    scales = [scale for scale in SCALES if scale in sheet.headers]
    if not scales and not {"scale", "score"} <= sheet.headers.keys():
        raise InputError(path, f"the header names none of the scales {', '.join(SCALES)}", sheet.header_line)
    finder = SessionFinder(session_ids, is_forgotten)
    raters: dict[str, str] = {}
    rows, scored = [], []
    for row in sheet.rows:
        if (session_id := finder.find(sheet, row)) is None:
            continue
        if (segment_no := sheet.take(row, "segment", whole_number, session_id, needed=True)) is None:
            continue
        typed = row.cells.get("rater", "")
        # NA may well be someone's initials.
        rater = None if is_missing(typed) and typed != "NA" else raters.setdefault(caseless(typed), typed)
        rows.append((row, session_id))
        scored.append((session_id, segment_no, rater, row.line))
    schema = {name: dtype for name, dtype in LABEL_SCHEMA.items() if name not in ("scale", "score")}
    labels = _labels(sheet, rows, pl.DataFrame(scored, schema=schema, orient="row"), scales)
    labels = _without_conflicts(sheet, labels.drop_nulls(["scale", "score"]).select(LABEL_SCHEMA.names()))
    return labels.sort(CPTI_LABELS.key), sorted(sheet.problems, key=lambda problem: problem.line or 0)


def fit_labels(labels: pl.DataFrame, segment_nos: Collection[int], path: Path) -> tuple[pl.DataFrame, list[Problem]]:
    """One session's labels, less those for segments that it does not have."""
    known = pl.col("segment_no").is_in(list(segment_nos))
    strays = labels.filter(~known).select("line", "session_id", "segment_no").unique().sort("line")
    has = ", ".join(map(str, sorted(segment_nos))) or "none"
    problems = [
        Problem(path, f"session {session_id} has no segment {segment_no}; it has {has}", line, session_id=session_id)
        for line, session_id, segment_no in strays.rows()
    ]
    return labels.filter(known), problems
