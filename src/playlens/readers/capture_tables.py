"""Reads marker tables: TRC, and TSV from Qualisys or Kinect.

The TRC library splits rows at any blank, so that a marker's empty cells shift all later markers, and it
cannot read the comma-separated form. Both formats are a short header over a table, and Polars reads that.
"""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from playlens.problems import InputError
from playlens.readers.capture_source import LIMIT_MB, MarkerSource, NumberBlock, is_number, refuse_past_limit
from playlens.readers.cells import fold, number, shown
from playlens.readers.text import read_text

_HEADER_CHARACTERS = 200_000
_AXIS_COLUMN = re.compile(r"(.+?)[ _.:-]*([xyz])", re.IGNORECASE)
_FRAME_NAMES = ("frame", "frames", "frameno", "framenumber")
_TIME_NAMES = ("time", "times", "timestamp", "seconds")


@dataclass
class _Layout:
    columns: dict[str, list[int]] = field(default_factory=dict)  # of each marker's x, y and z
    frame_column: int | None = None
    time_column: int | None = None
    facts: dict[str, str] = field(default_factory=dict)


def read_marker_table(path: Path) -> MarkerSource:
    text = read_text(path, limit_mb=LIMIT_MB)
    lines = text[:_HEADER_CHARACTERS].split("\n")
    counts = {sign: sum(line.count(sign) for line in lines[:30]) for sign in "\t;,"}
    # A comma comes last, since it may be the decimal sign between other separators.
    separator = next((sign for sign, count in counts.items() if count > max(counts[","] / 2, 8)), None)
    header, first_row = _split_header(path, lines, separator)
    layout = _layout(path, header, first_row)
    clocks = [column for column in (layout.frame_column, layout.time_column) if column is not None]
    width = max(max(columns) for columns in (clocks or [0], *layout.columns.values())) + 1
    start = sum(len(line) + 1 for line in lines[: len(header)])
    block = NumberBlock(path, text[start:], len(header) + 1, separator, width)
    names = list(layout.columns)
    stated_rate = _fact(path, layout, "datarate", "frequency")
    promised = _fact(path, layout, "numframes", "noofframes")

    def read(markers: Sequence[int]) -> tuple[NDArray[np.float32], float]:
        numbers = block.read([*clocks, *(column for marker in markers for column in layout.columns[names[marker]])])
        rows = np.flatnonzero(np.isfinite(numbers[:, 0])) if clocks else np.arange(len(numbers))
        if not len(rows):
            raise InputError(path, "has no frames under its header")
        slots, rate_hz = _place_in_time(block, layout, rows, numbers[rows, : len(clocks)], stated_rate)
        points = np.full((slots[-1] + 1, len(markers), 3), np.nan, np.float32)
        with np.errstate(over="ignore"):
            points[slots] = numbers[:, len(clocks) :].astype(np.float32)[rows].reshape(len(rows), -1, 3)
        return points, rate_hz

    return MarkerSource(names, read, layout.facts.get("units"), round(promised) if promised else None)


def _split_header(path: Path, lines: Sequence[str], separator: str | None) -> tuple[list[list[str]], list[str]]:
    """The header's rows, and the first row of numbers."""
    header: list[list[str]] = []
    for line in lines:
        cells = [
            cell.strip() for cell in (next(csv.reader([line], delimiter=separator), []) if separator else line.split())
        ]
        follows_trc_keys = any("datarate" in map(fold, row) for row in [row for row in header if any(row)][-1:])
        numbers = sum(map(is_number, cells))
        if not follows_trc_keys and len(cells) >= 6 and numbers >= 2 and (is_number(cells[0]) or not cells[0]):
            return header, cells
        header.append(cells)
    raise InputError(path, "has no rows of marker positions; export it as TRC, or as TSV with 3D data and its header")


def _layout(path: Path, header: Sequence[list[str]], first_row: list[str]) -> _Layout:
    layout = _Layout()
    rows = [row for row in header if any(row)]
    listed: list[str] = []
    for row, below in zip(rows, [*rows[1:], []], strict=False):
        keys = [fold(cell) for cell in row]
        if "datarate" in keys:
            layout.facts.update(zip(keys, below, strict=False))
        elif keys[0] == "markernames":
            listed = [name for name in row[1:] if name]
        elif "datarate" in layout.facts and keys[0] in _FRAME_NAMES:
            listed = [name for name in row[2:] if name]
            axes = sum(bool(re.fullmatch(r"[xyz]\d+", fold(cell))) for cell in rows[-1])
            if 0 < axes < 3 * len(listed):
                raise InputError(path, f"lists {len(listed)} markers over only {axes} columns; each needs three")
            layout.frame_column, layout.time_column = 0, 1
            return _in_order(path, layout, listed, 2)
        elif columns := _named_columns(path, row):
            layout.columns = columns
            layout.frame_column = next((keys.index(name) for name in _FRAME_NAMES if name in keys), None)
            layout.time_column = next((keys.index(name) for name in _TIME_NAMES if name in keys), None)
            return layout
        elif len(row) > 1:
            layout.facts[keys[0]] = row[1]
    if not listed:
        raise InputError(path, "names no markers; export it with its header, which lists them")
    # Qualisys can leave out the row of column names, and the frame and time columns too.
    leading = max(place for place, cell in enumerate(first_row, 1) if cell) - 3 * len(listed)
    if leading not in (0, 2):
        raise InputError(path, f"lists {len(listed)} markers, which its columns do not match", len(header) + 1)
    if leading:
        layout.frame_column, layout.time_column = 0, 1
    return _in_order(path, layout, listed, leading)


def _in_order(path: Path, layout: _Layout, names: Sequence[str], first_column: int) -> _Layout:
    if not names or len(set(names)) < len(names):
        raise InputError(path, "names no markers, or names one twice; give each marker a name of its own")
    layout.columns = {name: [first_column + 3 * i + axis for axis in range(3)] for i, name in enumerate(names)}
    return layout


def _named_columns(path: Path, row: Sequence[str]) -> dict[str, list[int]]:
    """The markers of a row such as: Frame, Time, head X, head Y, head Z."""
    found: dict[str, dict[str, list[int]]] = {}
    for column, cell in enumerate(row):
        if match := _AXIS_COLUMN.fullmatch(cell):
            found.setdefault(match[1], {}).setdefault(match[2].lower(), []).append(column)
    whole = {
        name: [column for axis in "xyz" for column in axes[axis]] for name, axes in found.items() if len(axes) == 3
    }
    if len(found) > 2 and (partial := [name for name, axes in found.items() if len(axes) == 2]):
        raise InputError(path, f"has only two of the columns X, Y and Z for the marker {shown(partial[0])}")
    for name, columns in whole.items():
        if len(columns) > 3:
            raise InputError(path, f"has more than one set of columns for the marker {shown(name)}; keep one")
    return whole


def _fact(path: Path, layout: _Layout, *keys: str) -> float | None:
    stated = next((layout.facts[key] for key in keys if layout.facts.get(key)), None)
    try:
        return None if stated is None else number(stated)
    except ValueError as error:
        raise InputError(path, f"{shown(stated or '')} in its header is not a number") from error


def _place_in_time(
    block: NumberBlock, layout: _Layout, rows: NDArray[np.intp], clocks: NDArray[np.float64], rate_hz: float | None
) -> tuple[NDArray[np.intp], float]:
    """Each row's frame, counted from the first, so that rows left out of the file become a gap. And the rate."""
    steps = np.diff(clocks[:, 0]) if clocks.size else np.ones(len(rows) - 1)
    if not (steps > 0).all():
        line = block.first_line + int(rows[np.argmin(steps > 0) + 1])
        raise InputError(block.path, "its frame or time does not come after that of the row above", line)
    if len(steps):
        by_time = layout.frame_column is None and layout.time_column is not None
        steps = np.maximum(np.round(steps / (1 / rate_hz if by_time and rate_hz else np.median(steps))), 1)
    refuse_past_limit(block.path, steps.sum())
    slots = np.concatenate([[0], np.cumsum(steps)]).astype(np.intp)
    timed = np.flatnonzero(np.isfinite(clocks[:, -1])) if layout.time_column is not None else slots[:0]
    span_s = clocks[timed[-1], -1] - clocks[timed[0], -1] if len(timed) else 0
    timed_rate_hz = float((slots[timed[-1]] - slots[timed[0]]) / span_s) if span_s > 0 else None
    # A table that was thinned to every other row keeps its header, but its times tell.
    if timed_rate_hz and (not rate_hz or 1.5 < rate_hz / timed_rate_hz < 50):
        rate_hz = timed_rate_hz
    if not rate_hz:
        raise InputError(block.path, "states no frequency and has no Time column; export it with its header")
    return slots, rate_hz
