"""Filters and windows for series with gaps. Time is the last axis, NaN is a gap, and nothing reaches across one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.signal import firwin, oaconvolve

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

SHORTEST_RUN_S = 0.35


def norm(vectors: Floats) -> Floats:
    """Lengths of [..., axis, time]."""
    return np.sqrt(dot(vectors, vectors))


def dot(first: Floats, second: Floats) -> Floats:
    return np.einsum("...at,...at->...t", first, second)


def ratio(above: Floats, below: Floats, least: Floats | float = 1e-12) -> Floats:
    """NaN where the divisor is too small to mean anything."""
    return above / np.where(below > least, below, np.nan)


@dataclass(frozen=True)
class Runs:
    """The unbroken stretches of a series: each starts at a frame and stops before another."""

    starts: Indices
    stops: Indices
    n_frames: int

    @classmethod
    def of(cls, present: Flags, shortest: int = 1) -> "Runs":
        edges = np.flatnonzero(np.diff(present, prepend=False, append=False))
        starts, stops = edges[::2], edges[1::2]
        long_enough = stops - starts >= shortest
        return cls(starts[long_enough], stops[long_enough], len(present))

    def widened(self, margin: int) -> tuple[Indices, Indices]:
        """The frames of every run with a margin on both sides, laid end to end, and the run of each."""
        lengths = self.stops - self.starts + 2 * margin
        run = np.repeat(np.arange(len(lengths)), lengths)
        return np.arange(len(run)) + (self.starts - margin - np.cumsum(lengths) + lengths)[run], run

    @cached_property
    def members(self) -> tuple[Indices, Indices]:
        return self.widened(0)

    def spread(self, values: Floats) -> Floats:
        """From a value for each frame within a run to the whole series."""
        if values.shape[-1] == self.n_frames:
            return values
        whole = np.full((*values.shape[:-1], self.n_frames), np.nan)
        whole[..., self.members[0]] = values
        return whole


@dataclass(frozen=True)
class Windows:
    """Windows centred on frames and cut at gaps: each starts at a frame and stops before another."""

    starts: Indices
    stops: Indices
    of_frame: Indices  # the window that speaks for each frame, or -1

    @classmethod
    def around(cls, present: Flags, length: float, shortest: float, hop: int = 1) -> "Windows":
        runs = Runs.of(present, max(round(shortest), 3))
        frames, run = runs.members
        opens_hop = (frames - runs.starts[run]) % hop == 0
        of_frame = np.full(len(present), -1)
        of_frame[frames] = np.cumsum(opens_hop) - 1
        run = run[opens_hop]
        centres = np.minimum(frames[opens_hop] + hop // 2, runs.stops[run] - 1)
        half = round(length / 2)
        starts, stops = np.maximum(centres - half, runs.starts[run]), np.minimum(centres + half + 1, runs.stops[run])
        return cls(starts, stops, of_frame)

    def integrals(self, values: Floats) -> Floats:
        """Sums by the trapezoid rule, which spans the same time at any rate."""
        known = np.nan_to_num(values)
        running = np.cumsum(known) - known / 2
        return np.maximum(running[self.stops - 1] - running[self.starts], 0)

    def gather(self, values: Floats, step: int, which: slice) -> tuple[Floats, Flags]:
        """Every step-th value as [..., window, sample] with zeros after a window's end, and where it holds values."""
        starts, stops = self.starts[which], self.stops[which]
        frames = starts[:, None] + np.arange(0, (self.stops - self.starts).max(), step)
        inside = frames < stops[:, None]
        return np.where(inside, values[..., np.minimum(frames, values.shape[-1] - 1)], 0), inside

    def by_frame(self, values: Floats) -> Floats:
        return np.append(values, np.nan)[self.of_frame]


def low_pass(series: Floats, rate_hz: float, cutoff_hz: float, derivatives: int = 0) -> list[Floats]:
    """The filtered [axis, time] series, then its derivatives in time.

    Each run is continued by its point reflection, which keeps place and speed at its ends. All runs are then
    filtered in one call, with margins wider than the filter.
    """
    runs = Runs.of(~np.isnan(series[0]), max(round(SHORTEST_RUN_S * rate_hz), 3))
    if not len(runs.starts):
        return [np.full_like(series, np.nan) for _ in range(derivatives + 1)]
    cutoff_hz = min(cutoff_hz, 0.4 * rate_hz)
    reach = round(2 * rate_hz / cutoff_hz)
    frames, run = runs.widened(reach + 2 * derivatives)
    first, last = runs.starts[run], runs.stops[run] - 1
    edge = np.clip(frames, first, last)
    inside = np.flatnonzero(frames == edge)
    margin = np.flatnonzero(frames != edge)
    padded = series.take(edge, axis=-1)
    padded[:, margin] = 2 * padded[:, margin] - series[:, _reflected(frames[margin], first[margin], last[margin])]
    stages = [oaconvolve(padded, firwin(2 * reach + 1, cutoff_hz, fs=rate_hz)[None], mode="same", axes=-1)]
    for _ in range(derivatives):
        stages.append(_derivative(stages[-1], rate_hz))
    return [runs.spread(stage.take(inside, axis=-1)) for stage in stages]


def _reflected(frames: Indices, first: Indices, last: Indices) -> Indices:
    return np.clip(np.where(frames < first, 2 * first - frames, 2 * last - frames), first, last)


def _derivative(series: Floats, rate_hz: float) -> Floats:
    """By five points: at 5 Hz, three would lose a quarter of a movement of 1 Hz."""
    slope = np.zeros_like(series)
    slope[:, 2:-2] = (8 * (series[:, 3:-1] - series[:, 1:-3]) - (series[:, 4:] - series[:, :-4])) * (rate_hz / 12)
    return slope
