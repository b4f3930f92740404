"""A small picture of a head, by which it is known again while it has only shifted."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from playlens.face.crops import Square
from playlens.readers.video_picture import Picture, Pixels
from playlens.video.body import Floats

_CELLS, _MARGIN = 24, 8
_ALIKE = 0.9  # correlation; a head that turns or tilts by more than a few degrees falls below it


def _between_cells(before: float, at: float, after: float) -> float:
    """Where the parabola through three neighbours peaks, from the middle one."""
    return (after - before) / max(2 * (2 * at - before - after), 1e-9)


@dataclass(frozen=True)
class Glimpse:
    corner: Floats
    cell_px: float
    cells: Pixels

    @classmethod
    def of(cls, picture: Picture, square: Square) -> Self:
        corner, cell_px = square.centre - square.side / 2, square.side / _CELLS
        return cls(corner, cell_px, picture.grey(corner[0], corner[1], cell_px, (_CELLS, _CELLS)))

    def shift(self, picture: Picture, guess: Floats) -> Floats | None:
        """How far it has moved, in pixels. None if nothing near the guess looks the same."""
        left, top = self.corner + guess - _MARGIN * self.cell_px
        around = picture.grey(left, top, self.cell_px, (_CELLS + 2 * _MARGIN,) * 2)
        likeness = cv2.matchTemplate(around, self.cells, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(likeness)
        if best < _ALIKE or not (0 < x < 2 * _MARGIN and 0 < y < 2 * _MARGIN):
            return None
        finer = (
            _between_cells(*likeness[y, x - 1 : x + 2].tolist()),
            _between_cells(*likeness[y - 1 : y + 2, x].tolist()),
        )
        return guess + (np.array([x, y]) + finer - _MARGIN) * self.cell_px
