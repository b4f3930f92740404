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
_SAMPLE = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


def _halved(plane: Pixels) -> Pixels:
    even = plane[: len(plane) // 2 * 2, : plane.shape[1] // 2 * 2]
    return np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))


def _shrunk(plane: Pixels, size: tuple[int, int]) -> Pixels:
    # Halving has a fast path in OpenCV; averaging over any other area is ten times slower.
    while plane.shape[1] >= 2 * size[0] and len(plane) >= 2 * size[1]:
        plane = _halved(plane)
    return np.asarray(cv2.resize(plane, size))


def warp(image: Pixels, to_image: NDArray[np.float64], size: tuple[int, int]) -> Pixels:
    """A view of `size` whose pixels `to_image` places in the image. Beyond the image its edge is repeated."""
    return np.asarray(cv2.warpAffine(image, to_image, size, flags=_SAMPLE, borderMode=cv2.BORDER_REPLICATE))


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
        planes = []
        for plane, cells in zip(frame.planes, (2, 1, 1), strict=True):
            rows = np.frombuffer(plane, np.uint8, plane.line_size * plane.height).reshape(plane.height, -1)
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
        step = px_per_cell / 2**halvings
        x, y = (corner / 2**halvings + (step - 1) / 2 for corner in (left, top))
        return warp(self._level(halvings), np.array([[step, 0, x], [0, step, y]]), size)

    def small(self, size: tuple[int, int]) -> Pixels:
        """The whole picture in YUV."""
        luma = self._level(max(int(math.log2(self.width / size[0])), 0))
        return np.asarray(cv2.merge([_shrunk(plane, size) for plane in (luma, *self.planes[1:])]))

    def region(self, x0: float, y0: float, x1: float, y1: float) -> tuple[Pixels, int, int]:
        """The part of a box that lies in the picture, in RGB, and where its corner is. Never empty."""
        y, u, v = self.planes
        left, top = min(max(int(x0) // 2, 0), u.shape[1] - 1), min(max(int(y0) // 2, 0), len(u) - 1)
        right, bottom = max(int(x1) // 2 + 1, left + 1), max(int(y1) // 2 + 1, top + 1)
        chroma = cv2.merge([plane[top:bottom, left:right] for plane in (u, v)])
        luma = y[2 * top : 2 * bottom, 2 * left : 2 * right]
        return np.asarray(cv2.cvtColorTwoPlane(luma, chroma, cv2.COLOR_YUV2RGB_NV12)), 2 * left, 2 * top

    def rgb(self) -> Pixels:
        return self.region(0, 0, self.width, self.height)[0]

    def colours_at(self, points: NDArray[np.float64]) -> Pixels:
        """Y, U and V under points of any shape that ends in x and y."""
        _, u, v = self.planes
        x = np.clip(points[..., 0] / 2, 0, u.shape[1] - 1).astype(int)
        y = np.clip(points[..., 1] / 2, 0, len(u) - 1).astype(int)
        return np.stack([self._level(1)[y, x], u[y, x], v[y, x]], axis=-1)
