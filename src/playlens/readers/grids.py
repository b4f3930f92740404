"""The rows of a CSV file or workbook as text, before anything is known about their meaning."""

import csv
import datetime as dt
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from playlens.problems import InputError
from playlens.readers.text import read_lines, read_office_file
from playlens.readers.times import ExcelTime

MOST_CELLS = 5_000_000
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u00ad]")
_ODD_SPACE = re.compile("[\u00a0\u2007\u2009\u202f\u3000]")

Line = tuple[int, list[str]]


class Garbled(list[str]):
    """A line that cannot be split into cells."""


@dataclass
class Grid:
    lines: Iterator[Line]  # with their numbers as the user's editor shows them
    tab: str | None = None  # the worksheet's name


def tidy(text: str) -> str:
    """Without the characters that come with pasting and cannot be seen."""
    if not text.isprintable():
        text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", text).strip()


def _excel_time(span: dt.timedelta) -> ExcelTime:
    minutes, seconds = divmod(round(span.total_seconds(), 3), 60)
    return ExcelTime(f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000"))


def _as_text(cell: object) -> str:
    match cell:
        case str():
            return tidy(cell)
        case float():
            return f"{cell:.15g}"
        case dt.timedelta():
            return _excel_time(cell)
        case dt.time():
            return _excel_time(dt.datetime.combine(dt.date.min, cell) - dt.datetime.min)
        case dt.date():
            moment = cell if isinstance(cell, dt.datetime) else dt.datetime.combine(cell, dt.time())
            # From 24:00 on, a time spills over into the first days of Excel's calendar.
            return _excel_time(moment - dt.datetime(1899, 12, 31)) if cell.year <= 1900 else str(moment.date())
    return str(getattr(cell, "value", cell))  # an error such as #REF!


def _worksheet_lines(sheet: CalamineSheet) -> Iterator[Line]:
    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[_as_text(cell) for cell in row] for row in cells]
    # A cell merged downwards, such as a child's name beside several segments, holds for each of its rows.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and any(row):
                row[left] = rows[top][left]
    yield from enumerate(rows, 1)


def _worksheets(path: Path) -> list[Grid]:
    content = read_office_file(path)
    try:
        workbook = CalamineWorkbook.from_filelike(content)
        sheets = [
            workbook.get_sheet_by_name(tab.name, load_merged_cells=True)
            for tab in workbook.sheets_metadata
            if tab.typ == SheetTypeEnum.WorkSheet and tab.visible == SheetVisibleEnum.Visible
        ]
    except Exception as error:
        raise InputError(path, "is not a workbook that can be read; open it in Excel and save it again") from error
    for sheet in sheets:
        if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MOST_CELLS:
            raise InputError(path, f"sheet {sheet.name} spans more than the limit of {MOST_CELLS:,} cells")
    return [Grid(_worksheet_lines(sheet), sheet.name) for sheet in sheets if sheet.end]


def _csv_lines(lines: list[str], separator: str) -> Iterator[Line]:
    def split(start: int, stop: int, strict: bool) -> Any:
        part = map(lines.__getitem__, range(start, stop))
        return csv.reader(part, delimiter=separator, skipinitialspace=True, strict=strict)

    at = 0
    while at < len(lines):
        first, reader = at, split(at, len(lines), strict=False)
        try:
            for cells in reader:
                # A quotation mark left open swallows the rows below, and only the strict reader objects.
                if (following := first + reader.line_num) > at + 1:
                    next(split(at, following, strict=True))
                yield at + 1, [tidy(cell) for cell in cells]
                at = following
        except csv.Error:
            at += 1
            yield at, Garbled(["?"])


def read_grids(path: Path) -> list[Grid]:
    """Each worksheet of a workbook, or a text file split by each separator in use. The header decides among them."""
    if path.suffix.lower() == ".xlsx":
        return _worksheets(path)
    lines = [f"{line}\n" for line in read_lines(path)]
    return [Grid(_csv_lines(lines, separator)) for separator in ",;\t|"]
