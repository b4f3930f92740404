"""Finds the table in a CSV file or workbook, as people save it."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from playlens.problems import InputError, Problem, Severity
from playlens.readers.cells import fold, is_missing, shown
from playlens.readers.grids import Garbled, Grid, Line, read_grids

T = TypeVar("T")
_HEADER_WITHIN = 50  # lines that are not empty
_WORD = re.compile(r"[^\W_]")
_REMARKS = re.compile(r"(not|notlar|notes?|comments?|remarks?|aciklama|yorum|index|unnamed\d+)")


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by column; one that the file lacks is absent, an empty one is ""


@dataclass
class Sheet:
    path: Path
    header_line: int
    headers: dict[str, str]  # each column that was found, with its header as typed
    rows: list[Row] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    private: bool = False  # cells may hold what was said, so messages do not quote them

    def note(self, line: int, cause: str, session_id: str | None = None, severity: Severity = "error") -> None:
        self.problems.append(Problem(self.path, cause, line, severity, session_id))

    def take(
        self, row: Row, column: str, read: Callable[[str], T], session_id: str | None = None, needed: bool = False
    ) -> T | None:
        """The cell's value. None when it is empty or bad; a bad one is noted, and so is an empty one that is needed."""
        cell = row.cells.get(column, "")
        if is_missing(cell):
            if needed:
                self.note(row.line, f"{column} is empty", session_id)
            return None
        try:
            return read(cell)
        except ValueError as error:
            self.note(row.line, f"{column} {error}" if self.private else f"{column} {shown(cell)} {error}", session_id)
            return None


class _Header(NamedTuple):
    grid: Grid
    line: int
    typed: list[str]
    names: list[str | None]
    below: list[Line]  # lines already drawn from the grid


def _column_name(header: str, columns: Mapping[str, str]) -> str | None:
    # A unit may follow the name, as in "Anger (0-5)".
    return columns.get(fold(header)) or columns.get(fold(re.sub(r"[(\[].*", "", header[:100])))


def _lacking(names: Sequence[str | None], required: Sequence[str]) -> list[str]:
    return [need for need in required if not set(need.split(" or ")) & set(names)]


def _best_header(grid: Grid, columns: Mapping[str, str], required: Sequence[str]) -> _Header | None:
    top = list(islice((line for line in grid.lines if any(line[1])), _HEADER_WITHIN))
    headers = [
        _Header(grid, line, cells, [_column_name(cell, columns) for cell in cells], top[n + 1 :])
        for n, (line, cells) in enumerate(top)
    ]
    return min(headers, key=lambda header: _rank(header, required), default=None)


def _rank(header: _Header, required: Sequence[str]) -> tuple[int, int]:
    return len(_lacking(header.names, required)), -len(set(header.names) - {None})


def _find_header(path: Path, columns: Mapping[str, str], required: Sequence[str]) -> _Header:
    found = [header for grid in read_grids(path) if (header := _best_header(grid, columns, required))]
    needed = ", ".join(need.partition(" or ")[0] for need in required)
    if not found:
        raise InputError(path, f"is empty; it needs a header row with {needed}")
    best = min(found, key=lambda header: _rank(header, required))
    if lacking := _lacking(best.names, required):
        if not any(best.names):
            raise InputError(path, f"has no header row with the columns {needed}")
        raise InputError(path, f"the header has no column {', '.join(lacking)}", best.line)
    tables = [header for header in found if header.grid.tab and header.below and not _lacking(header.names, required)]
    named = [header for header in tables if fold(header.grid.tab or "") == fold(path.stem)]
    if len(named or tables) > 1:
        tabs = ", ".join(header.grid.tab or "" for header in tables)
        raise InputError(path, f"the sheets {tabs} each hold such a table; join them, or name one {path.stem}")
    return (named or tables or [best])[0]


def read_sheet(
    path: Path, columns: Mapping[str, str], required: Sequence[str], name_unknown: bool = True, private: bool = False
) -> Sheet:
    """The table under the header that has the required columns.

    `columns` leads from folded headers to column names (see `cells.spellings`). An entry of `required` may be
    "a or b". Other columns are left out, and named in a warning if `name_unknown`.
    """
    header = _find_header(path, columns, required)
    places = {name: n for n, name in enumerate(header.names) if name}
    for name, count in Counter(filter(None, header.names)).items():
        if count > 1:
            twins = " and ".join(shown(typed) for typed, n in zip(header.typed, header.names, strict=True) if n == name)
            raise InputError(path, f"the columns {twins} are both {name}; keep one", header.line)
    sheet = Sheet(path, header.line, {name: header.typed[n] for name, n in places.items()}, private=private)
    lines = [line for line in (*header.below, *header.grid.lines) if _has_content(line[1]) and line[1] != header.typed]
    _fill(sheet, header, places, lines)
    if name_unknown:
        _name_unknown_columns(sheet, header, lines)
    return sheet


def _has_content(cells: list[str]) -> bool:
    """Not so a comment, or a row that is empty or a rule of dashes."""
    return isinstance(cells, Garbled) or (bool(_WORD.search("".join(cells))) and not cells[0].startswith("# "))


def _fill(sheet: Sheet, header: _Header, places: Mapping[str, int], lines: list[Line]) -> None:
    width = len(header.typed)
    # Some programs end each row with a separator. A row that alone is longer has a separator inside a cell.
    usual = max(width, min((len(cells) for _, cells in lines if len(cells) > 1), default=0))
    for line, cells in lines:
        if isinstance(cells, Garbled):
            sheet.note(line, "has a quotation mark that is never closed, or a cell that is far too long")
            continue
        if len(cells) > usual or (len(cells) > width and any(cells[width:])):
            cause = f"has {len(cells)} cells under a header of {width}; put quotation marks around a cell with a comma"
            sheet.note(line, cause)
            continue
        cells += [""] * (width - len(cells))
        sheet.rows.append(Row(line, {name: cells[n] for name, n in places.items()}))


def _name_unknown_columns(sheet: Sheet, header: _Header, lines: list[Line]) -> None:
    for n, (typed, name) in enumerate(zip(header.typed, header.names, strict=True)):
        # A first column without a header is the row numbers of pandas or R.
        if name or _REMARKS.fullmatch(fold(typed)) or (n == 0 and not typed):
            continue
        if any(n < len(cells) and cells[n] for _, cells in lines):
            what = f"column {shown(typed)} is not known" if typed else f"column {n + 1} has no header"
            sheet.note(header.line, f"{what}, so it was left out", severity="warn")
