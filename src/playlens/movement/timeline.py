"""Places rows on a session's clock: on a steady grid, and within segments."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from playlens.movement.series import Floats, Indices
from playlens.tables.movement import CAPTURE_SOURCE

LONGEST_STEP = 1.75  # usual steps between two rows; a longer one is a gap
NEVER_A_GAP_S = 0.09  # at 20 Hz, rows from a video of 25 frames a second are one frame apart or two


@dataclass(frozen=True)
class Span:
    segment_no: int
    start_s: float
    end_s: float

    def frames(self, rate_hz: float) -> slice:
        """On a grid that starts at the session's zero."""
        return slice(max(round(self.start_s * rate_hz), 0), max(round(self.end_s * rate_hz), 0))


def spans(segments: pl.DataFrame, last_s: float) -> Iterator[Span]:
    """The segments that have a place on the clock. One with no end runs to `last_s`."""
    for number, start_s, end_s in segments.sort("segment_no").select("segment_no", "start_s", "end_s").iter_rows():
        if start_s is not None and (end_s := last_s if end_s is None else end_s) > start_s:
            yield Span(number, start_s, end_s)


def last_moment(*frames: pl.DataFrame) -> float:
    return max((float(rows["t_s"].to_numpy().max()) for rows in frames if rows.height), default=0.0)


def _longest_step(usual_s: float) -> float:
    return max(LONGEST_STEP * usual_s, NEVER_A_GAP_S)


def usual_rate(t_s: Floats) -> float:
    """Of sorted times, gaps aside. A mean, since frames picked from a video alternate between two steps."""
    steps = np.diff(t_s)
    steps = steps[steps > 0]
    return float(1 / steps[steps <= _longest_step(np.quantile(steps, 0.25))].mean()) if len(steps) else np.nan


def resample(t_s: Floats, values: Floats, grid: Floats, rate_hz: float) -> Floats:
    """Values [..., row] at the grid's times, by straight lines between rows but never across a gap.

    `rate_hz` is that of the rows. Beside a gap, a row speaks for half a step.
    """
    after = np.minimum(np.searchsorted(t_s, grid), len(t_s) - 1)
    before = np.maximum(after - 1, 0)
    step = t_s[after] - t_s[before]
    progress = (grid - t_s[before]) / np.where(step > 0, step, np.nan)
    joined = (progress >= 0) & (progress <= 1) & (step <= _longest_step(1 / rate_hz))
    between = values[..., before] + np.where(joined, progress, np.nan) * (values[..., after] - values[..., before])
    nearest: Indices = np.where(np.abs(grid - t_s[before]) < np.abs(t_s[after] - grid), before, after)
    held = np.where(np.abs(t_s[nearest] - grid) <= 0.5 / rate_hz, values[..., nearest], np.nan)
    return np.where(np.isnan(between), held, between)


def by_kind(rows: pl.DataFrame, role: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A person's rows from capture, and those from cameras. The two are not on one scale, so are never pooled."""
    own, is_captured = rows.filter(pl.col("role") == role), pl.col("source") == CAPTURE_SOURCE
    return own.filter(is_captured), own.filter(~is_captured)


def capture_serves(captured: Floats, filmed: Floats) -> bool:
    """Whether capture speaks for a stretch of one series: it does unless the cameras saw over twice as much."""
    return bool(2 * np.isfinite(captured).sum() >= max(np.isfinite(filmed).sum(), 1))


def on_grid(rows: pl.DataFrame, columns: list[str], rate_hz: float, last_s: float) -> Floats:
    """One person's columns as [column, frame] from the session's zero: the mean over the sources that see them."""
    grid = np.arange(round(last_s * rate_hz) + 1) / rate_hz
    total, count = np.zeros((2, len(columns), len(grid)))
    for part in rows.sort("source", "t_s").partition_by("source"):
        t_s = part["t_s"].to_numpy()
        if (own_rate := usual_rate(t_s)) > 1.5 * rate_hz:
            # Means, so that what is faster than the grid does not alias.
            part = part.group_by((pl.col("t_s") * rate_hz + 0.499).floor() / rate_hz, maintain_order=True).agg(
                pl.col(columns).mean()
            )
            t_s, own_rate = part["t_s"].to_numpy(), rate_hz
        values = resample(t_s, part.select(columns).to_numpy().astype(float).T, grid, own_rate)
        total += np.nan_to_num(values)
        count += ~np.isnan(values)
    return total / np.where(count, count, np.nan)
