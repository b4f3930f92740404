"""The learned dictionary of each feature, and the codes of any stretch of movement over them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view

from playlens.movement.dictionaries import encode
from playlens.movement.series import Floats
from playlens.movement.timeline import PAIR, best_sources, last_moment, on_grid, spans
from playlens.tables.movement import MOVEMENT_CODES, MOVEMENT_MODEL, SUMMARY_FEATURES

RATE_HZ = 10.0
# These span orders of magnitude, so their logarithm is coded, from this much above zero.
_LOGARITHMIC = {"kinetic_energy": 1e-3, "speed": 1e-2, "fluidity": 1e-3, "impulsiveness": 1e-2}


def feature_series(rows: pl.DataFrame) -> dict[str, Floats]:
    """One person's features on the grid that dictionaries are learned on."""
    names = [name for name in SUMMARY_FEATURES if name in rows.columns]
    rows = rows if "source" in rows.columns else rows.with_columns(source=pl.lit(""))
    series = dict(zip(names, on_grid(rows, names, RATE_HZ, last_moment(rows)), strict=True))
    return {
        name: np.log(values + _LOGARITHMIC[name]) if name in _LOGARITHMIC else values for name, values in series.items()
    }


def whole_windows(series: Floats, length: int, hop: int = 1) -> Floats:
    if len(series) < length:
        return np.empty((0, length))
    windows = sliding_window_view(series, length)[::hop]
    return windows[~np.isnan(windows).any(axis=1)]


@dataclass(frozen=True)
class Dictionary:
    centre: float
    scale: float
    penalty: float
    atoms: Floats  # [atom, sample]

    def pooled_codes(self, stretches: Sequence[Floats]) -> Floats:
        """The mean code of each stretch's windows, as [stretch, atom]. NaN for a stretch with none."""
        codes = encode((np.vstack(stretches) - self.centre) / self.scale, self.atoms, self.penalty)
        parts = np.split(codes, np.cumsum([len(windows) for windows in stretches])[:-1])
        return np.array([part.mean(axis=0) if len(part) else np.full(len(self.atoms), np.nan) for part in parts])


def to_table(dictionaries: Mapping[str, Dictionary]) -> pl.DataFrame:
    rows = [(name, each.centre, each.scale, each.penalty, each.atoms.tolist()) for name, each in dictionaries.items()]
    return pl.DataFrame(rows, schema=MOVEMENT_MODEL.schema, orient="row")


def from_table(table: pl.DataFrame) -> dict[str, Dictionary]:
    return {name: Dictionary(*scaling, np.array(atoms)) for name, *scaling, atoms in table.iter_rows()}


def session_codes(
    movement: pl.DataFrame, segments: pl.DataFrame, dictionaries: Mapping[str, Dictionary]
) -> pl.DataFrame:
    found = []
    for role in PAIR if dictionaries else ():
        series = feature_series(best_sources(movement, role))
        for span in spans(segments, last_moment(movement)):
            frames = span.frames(RATE_HZ)
            for name, dictionary in dictionaries.items():
                length = dictionary.atoms.shape[1]
                hop = max(length // 2, 1)
                if len(windows := whole_windows(series[name][frames], length, hop)):
                    coverage = min((hop * (len(windows) - 1) + length) / (frames.stop - frames.start), 1)
                    found += [
                        (None, span.segment_no, f"{role}_{name}_atom{atom:02}", value, coverage)
                        for atom, value in enumerate(dictionary.pooled_codes([windows])[0].tolist())
                    ]
    return pl.DataFrame(found, schema=MOVEMENT_CODES.schema, orient="row")
