"""Makes what several cameras saw of one person at one moment count once."""

from dataclasses import dataclass

import numpy as np
import polars as pl

LONGEST_PERIOD_S = 1.0


@dataclass(frozen=True)
class Moments:
    rows: pl.DataFrame  # in time order
    period_s: float  # the time that one row stands for

    def between(self, start_s: float, end_s: float) -> "Moments":
        first, last = np.searchsorted(self.rows["t_s"].to_numpy(), [start_s, end_s])
        return Moments(self.rows[int(first) : int(last)], self.period_s)


def _period_s(times: list[np.ndarray]) -> float:
    """The usual step between rows. Faces come and go, so most longer steps are gaps."""
    steps = np.concatenate([np.diff(each) for each in times])
    steps = steps[(steps > 0) & (steps <= LONGEST_PERIOD_S)]
    return float(steps[steps < 1.5 * np.quantile(steps, 0.1)].mean()) if len(steps) else LONGEST_PERIOD_S / 2


def _snap(times: np.ndarray, known: np.ndarray, reach_s: float) -> np.ndarray:
    """Each time, or the known moment within reach of it."""
    nearest = known[np.searchsorted((known[:-1] + known[1:]) / 2, times)]
    return np.where(np.abs(nearest - times) <= reach_s, nearest, times)


def once_per_moment(rows: pl.DataFrame, source: str, quality: pl.Expr) -> Moments:
    """Keeps the row of highest quality, and among equals that of the source that saw the most."""
    if rows.is_empty():
        return Moments(rows, LONGEST_PERIOD_S)
    views = sorted(rows.sort("t_s").partition_by(source), key=lambda view: (-view.height, view[source][0]))
    times = [view["t_s"].to_numpy() for view in views]
    period_s = _period_s(times)
    if len(views) == 1:
        return Moments(views[0], period_s)
    # Cameras do not sample on one grid, so a moment reaches half a step either way.
    for later in range(1, len(times)):
        times[later] = _snap(times[later], np.unique(np.concatenate(times[:later])), 0.55 * period_s)
    pooled = pl.concat(views).with_columns(t_s=np.concatenate(times))
    best_first = pooled.sort("t_s", quality, descending=[False, True], nulls_last=True, maintain_order=True)
    return Moments(best_first.filter(pl.col("t_s").is_first_distinct()), period_s)
