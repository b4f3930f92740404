"""The learned dictionary of each feature, and the codes of any stretch of movement over them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view

from playlens.movement.dictionaries import encode
from playlens.movement.series import Floats
from playlens.movement.timeline import by_kind, capture_serves, last_moment, on_grid, spans
from playlens.tables.movement import INTERCEPT, MOVEMENT_CODES, MOVEMENT_MODEL, SUMMARY_FEATURES
from playlens.tables.schema import PEOPLE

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
    return {
        name: Dictionary(centre, scale, penalty, np.array(atoms))
        for name, centre, scale, penalty, atoms in table.iter_rows()
    }


def atom_names(feature: str, n_atoms: int) -> list[str]:
    return [f"{feature}_atom{atom:02}" for atom in range(n_atoms)]


def label_scores(codes: Mapping[str, float], weights: pl.DataFrame) -> dict[str, float]:
    """The stored SVM's decision for each label. An atom that has no code counts for nothing."""
    known = {**codes, INTERCEPT: 1.0}
    code = pl.col("atom").replace_strict(known, default=None, return_dtype=pl.Float64)
    scores = weights.group_by("label", maintain_order=True).agg((pl.col("weight") * (code - pl.col("usual"))).sum())
    return dict(scores.iter_rows())


def session_codes(
    movement: pl.DataFrame, segments: pl.DataFrame, model: pl.DataFrame, weights: pl.DataFrame
) -> pl.DataFrame:
    dictionaries = from_table(model)
    found = []
    for role in PEOPLE if dictionaries else ():
        captured, filmed = map(feature_series, by_kind(movement, role))
        for span in spans(segments, last_moment(movement)):
            frames = span.frames(RATE_HZ)
            in_3d = capture_serves(captured["speed"][frames], filmed["speed"][frames])
            codes, coverages = _segment_codes(captured if in_3d else filmed, frames, dictionaries)
            rows = [(name, codes[name], coverages[name]) for name in codes]
            # The SVM has seen only capture. Video shows less of any movement, and it would call nearly all of it sad.
            if codes and in_3d:
                # Features that are not seen at all count against the coverage of a score.
                seen = sum(coverages.values()) / sum(len(each.atoms) for each in dictionaries.values())
                rows += [(f"score_{label}", score, seen) for label, score in label_scores(codes, weights).items()]
            found += [(None, span.segment_no, f"{role}_{name}", *values) for name, *values in rows]
    return pl.DataFrame(found, schema=MOVEMENT_CODES.schema, orient="row")


def _segment_codes(
    series: Mapping[str, Floats], frames: slice, dictionaries: Mapping[str, Dictionary]
) -> tuple[dict[str, float], dict[str, float]]:
    codes: dict[str, float] = {}
    coverages: dict[str, float] = {}
    for feature, dictionary in dictionaries.items():
        n_atoms, length = dictionary.atoms.shape
        hop = max(length // 2, 1)
        if len(windows := whole_windows(series[feature][frames], length, hop)):
            names = atom_names(feature, n_atoms)
            codes.update(zip(names, dictionary.pooled_codes([windows])[0].tolist(), strict=True))
            coverage = min((hop * (len(windows) - 1) + length) / (frames.stop - frames.start), 1)
            coverages.update(dict.fromkeys(names, coverage))
    return codes, coverages
