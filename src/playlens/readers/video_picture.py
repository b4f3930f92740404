"""A decoded frame as it is displayed, converted piece by piece as it is asked for."""

import math
from functools import cached_property

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter
from numpy.typing import NDArray

from playlens.readers.video_probe import Part

Pixels = NDArray[np.uint8]
_BLACK = (16, 128, 128)
_BT601 = np.array([[1.164, 0, 1.596], [1.164, -0.392, -0.813], [1.164, 2.017, 0]])
_TO_RGB = np.column_stack([_BT601, -_BT601 @ _BLACK])
_SAMPLE = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


def _halved(plane: Pixels) -> Pixels:
    even = plane[: len(plane) // 2 * 2, : plane.shape[1] // 2 * 2]
    return np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))


def _shrunk(plane: Pixels, size: tuple[int, int]) -> Pixels:
    # Halving has a fast path in OpenCV; averaging over any other area is ten times slower.
    while plane.shape[1] >= 2 * size[0] and len(plane) >= 2 * size[1]:
        plane = _halved(plane)
    return np.asarray(cv2.resize(plane, size))


def _corner(left: float, top: float) -> NDArray[np.float64]:
    return np.array([[0, 0, left], [0, 0, top]])


class Picture:
    def __init__(
        self, t_s: float, frame: av.VideoFrame, part: Part, size: tuple[int, int], reformatter: VideoReformatter
    ) -> None:
        self.t_s = t_s
        self.width, self.height = size
        self._frame, self._part, self._reformatter = frame, part, reformatter
        self._levels: list[Pixels] = []

    @cached_property
    def planes(self) -> list[Pixels]:
        """Y at the displayed size, less an odd row or column, then U and V at half of that."""
        frame = self._frame
        if frame.format.name != "yuv420p" or frame.color_range == ColorRange.JPEG:
            frame = self._reformatter.reformat(
                frame, format="yuv420p", src_color_range=frame.color_range, dst_color_range=ColorRange.MPEG, threads=1
            )
        planes: list[Pixels] = []
        for plane, cells in zip(frame.planes, (2, 1, 1), strict=True):
            rows = np.asarray(plane, np.uint8)[: plane.line_size * plane.height].reshape(plane.height, -1)
            # One field is a clean moment; two together comb wherever anything moves.
            pixels = np.rot90(rows[:: 2 if self._part.interlaced else 1, : plane.width], self._part.quarter_turns)
            wanted = (self.width // 2 * cells, self.height // 2 * cells)
            same = pixels.shape[::-1] == wanted and not self._part.quarter_turns
            planes.append(pixels if same else np.asarray(cv2.resize(np.ascontiguousarray(pixels), wanted)))
        return planes

    def _level(self, halvings: int) -> Pixels:
        self._levels = self._levels or [self.planes[0]]
        while len(self._levels) <= halvings:
            self._levels.append(_halved(self._levels[-1]))
        return self._levels[halvings]

    def grey(self, left: float, top: float, px_per_cell: float, size: tuple[int, int]) -> Pixels:
        """A window of brightness, `size` cells large, with its corner at (left, top)."""
        halvings = min(max(int(math.log2(px_per_cell) + 0.25), 0), int(math.log2(min(self.width, self.height))) - 1)
        if len(self._levels) > halvings:
            plane, x0, y0 = self._levels[halvings], 0, 0
        else:  # halving the whole picture would cost more than its few windows do
            unit, luma = 2**halvings, self.planes[0]
            x0, y0 = (
                int(min(max(edge // unit - 1, 0), side // unit - 2)) * unit
                for edge, side in zip((left, top), luma.shape[::-1], strict=True)
            )
            width, height = (math.ceil(cells * px_per_cell) + 4 * unit for cells in size)
            plane = luma[y0 : y0 + height, x0 : x0 + width]
            for _ in range(halvings):
                plane = _halved(plane)
        step = px_per_cell / 2**halvings
        x, y = (corner / 2**halvings + (step - 1) / 2 for corner in (left - x0, top - y0))
        placing = np.array([[step, 0, x], [0, step, y]])
        return np.asarray(cv2.warpAffine(plane, placing, size, None, _SAMPLE, cv2.BORDER_REPLICATE))

    def small(self, size: tuple[int, int]) -> Pixels:
        """The whole picture in YUV."""
        luma = self._level(max(int(math.log2(self.width / size[0])), 0))
        return np.asarray(cv2.merge([_shrunk(plane, size) for plane in (luma, *self.planes[1:])]))

    def _chroma_window(self, x0: float, y0: float, x1: float, y1: float) -> tuple[slice, slice]:
        """The rows and columns of U and V that a box covers. Never empty."""
        left, top = min(max(int(x0) // 2, 0), self.width // 2 - 1), min(max(int(y0) // 2, 0), self.height // 2 - 1)
        return slice(top, max(int(y1) // 2, top) + 1), slice(left, max(int(x1) // 2, left) + 1)

    def region(self, x0: float, y0: float, x1: float, y1: float) -> tuple[Pixels, int, int]:
        """The part of a box that lies in the picture, in RGB, and where its corner is."""
        rows, columns = self._chroma_window(x0, y0, x1, y1)
        chroma = cv2.merge([plane[rows, columns] for plane in self.planes[1:]])
        luma = self.planes[0][2 * rows.start : 2 * rows.stop, 2 * columns.start : 2 * columns.stop]
        return np.asarray(cv2.cvtColorTwoPlane(luma, chroma, cv2.COLOR_YUV2RGB_NV12)), 2 * columns.start, 2 * rows.start

    def view(self, to_picture: NDArray[np.float64], side: int) -> Pixels:
        """A square in RGB whose pixels `to_picture` places in the picture. Beyond the picture it is black."""
        corners = np.array([[0, 0, 1], [side, 0, 1], [0, side, 1], [side, side, 1]]) @ to_picture.T
        (x0, y0), (x1, y1) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        step = math.hypot(*to_picture[0, :2])
        if step < 1.7:
            rgb, left, top = self.region(x0, y0, x1, y1)
            return np.asarray(cv2.warpAffine(rgb, to_picture - _corner(left, top), (side, side), flags=_SAMPLE))
        # Seen from this far, the halved picture holds all the detail, and only the view needs converting.
        rows, columns = self._chroma_window(x0, y0, x1, y1)
        yuv = cv2.merge([plane[rows, columns] for plane in (self._level(1), *self.planes[1:])])
        local = (to_picture - _corner(2 * columns.start + 0.5, 2 * rows.start + 0.5)) / 2
        while (step := step / 2) > 2.5 and min(yuv.shape[:2]) > 8:
            yuv, local = cv2.pyrDown(yuv), local / 2
        yuv = cv2.warpAffine(yuv, local, (side, side), flags=_SAMPLE, borderValue=_BLACK)
        return np.asarray(cv2.transform(yuv, _TO_RGB))

    def rgb(self) -> Pixels:
        return self.region(0, 0, self.width, self.height)[0]

    def colours_at(self, points: NDArray[np.float64]) -> Pixels:
        """Y, U and V under points of any shape that ends in x and y."""
        _, u, v = self.planes
        x = np.clip(points[..., 0] / 2, 0, u.shape[1] - 1).astype(int)
        y = np.clip(points[..., 1] / 2, 0, len(u) - 1).astype(int)
        return np.stack([self._level(1)[y, x], u[y, x], v[y, x]], axis=-1)
