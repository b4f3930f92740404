"""What the readers of all motion-capture formats have in common."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from playlens.problems import InputError
from playlens.readers.cells import shown

LIMIT_MB = 1000
LIMIT_FRAMES = 1_500_000  # two hours at 200 Hz
RATES_HZ = (4, 2000)
METRES_PER_UNIT = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}
_MISSING = ["", "NaN", "nan", "NAN", "NULL", "null", "NA", "N/A", "n/a", "#N/A", "-"]


@dataclass(frozen=True)
class MarkerSource:
    """A file whose header has been read. Most markers are never needed, so positions are read on request."""

    names: Sequence[str]
    # From indices into `names` to positions [frame, marker, axis], NaN where unseen, and the rate in Hz.
    read: Callable[[Sequence[int]], tuple[NDArray[np.float32], float]]
    unit: str | None = None
    promised_frames: int | None = None


def refuse_past_limit(path: Path, frames: float) -> None:
    if frames > LIMIT_FRAMES:
        raise InputError(path, f"spans {frames:,.0f} frames, more than the limit of {LIMIT_FRAMES:,}")


@dataclass(frozen=True)
class NumberBlock:
    """The rows of numbers under a header."""

    path: Path
    text: str
    first_line: int
    separator: str | None  # None: any run of blanks
    width: int

    def read(self, columns: Sequence[int]) -> NDArray[np.float64]:
        """Those columns as [row, column], with NaN for an empty cell."""
        text = self._whole_rows()
        refuse_past_limit(self.path, text.count("\n"))
        if not text or text.isspace():
            raise InputError(self.path, "has no frames under its header")
        try:
            return self._parse(text, columns)
        except (ValueError, pl.exceptions.PolarsError) as error:
            raise self._first_fault(text, columns) from error

    def _whole_rows(self) -> str:
        text = self.text.replace("−", "-")
        # Beside decimal points, a comma would separate thousands.
        if self.separator != "," and "." not in text:
            text = text.replace(",", ".")
        # A recording that was cut off ends inside a row, and perhaps inside a number.
        last_row = text.rfind("\n") + 1
        return text if len(text[last_row:].split(self.separator)) >= self.width else text[:last_row]

    def _parse(self, text: str, columns: Sequence[int]) -> NDArray[np.float64]:
        if self.separator is None:
            numbers = np.loadtxt(io.BytesIO(text.encode()), ndmin=2, comments=None)
            if numbers.shape[1] != self.width:
                raise ValueError
            return numbers[:, columns]
        # A header of our own fixes the width, whatever the first row holds.
        names = [str(column) for column in range(self.width)]
        frame = pl.read_csv(
            f"{self.separator.join(names)}\n{text.replace(' ', '')}".encode(),
            separator=self.separator,
            columns=[names[column] for column in sorted(set(columns))],
            schema_overrides=dict.fromkeys(names, pl.Float64),
            null_values=_MISSING,
            truncate_ragged_lines=True,
        )
        return frame[[names[column] for column in columns]].to_numpy()

    def _first_fault(self, text: str, columns: Sequence[int]) -> InputError:
        for line_no, line in enumerate(text.split("\n"), self.first_line):
            cells = [cell.strip(' "') for cell in line.split(self.separator)]
            if self.separator is None and cells and len(cells) != self.width:
                return InputError(self.path, f"has {len(cells)} numbers where {self.width} are expected", line_no)
            for column in columns if self.separator else range(len(cells)):
                if column < len(cells) and cells[column] not in _MISSING and not _is_plain(cells[column]):
                    cause = f"{shown(cells[column])} in column {column + 1} is not a plain number"
                    return InputError(self.path, cause, line_no)
        return InputError(self.path, "has rows that are not numbers; export it again")


def _is_plain(cell: str) -> bool:
    return is_number(cell) and "," not in cell


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?", cell) is not None
