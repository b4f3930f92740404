"""Checks the movement features, the emotion classifier and synchrony against real recordings.

    python benchmarks/movement_accuracy.py DATA

DATA holds motion/kinect/ and motion/qualisys/ (PyEyesWeb's trials), motion/styles/ (the Bandai Namco Research
Motion Dataset 1) and synchrony/ (rMEA's example dyads, with its results in expected.csv).
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from scipy.signal import lfilter

from playlens import measure_synchrony, movement_features
from playlens.movement.codebook import feature_series
from playlens.movement.training import score_learners


def trials(motion: Path) -> None:
    found = {
        f"{path.parent.name} {path.stem}": movement_features(path)
        for system in ("kinect", "qualisys")
        for path in sorted((motion / system).glob("*.tsv"))
    }
    swing = pl.col("contraction").quantile(0.95) - pl.col("contraction").quantile(0.05)
    means = pl.col("smoothness", "fluidity", "spectral_arc_length", "symmetry").mean()
    print(pl.concat(rows.select(pl.lit(name).alias("trial"), means, swing=swing) for name, rows in found.items()))


def styles(folder: Path) -> None:
    paths = sorted(folder.glob("*.bvh"))
    clips = [movement_features(path) for path in paths]
    actions, labels = np.array([path.stem.split("_")[1:3] for path in paths]).T
    means = pl.concat(clip.select(pl.col("kinetic_energy", "contraction", "impulsiveness").mean()) for clip in clips)
    means = means.with_columns(action=actions, style=labels)
    print(means.drop("action").group_by("style").mean().sort("style"))
    print(means.group_by("action").agg(pl.mean("impulsiveness")).sort("impulsiveness", descending=True))

    series = [feature_series(clip) for clip in clips]
    for trio in (("happy", "sad", "angry"), ("active", "childish", "tired")):
        takes = np.flatnonzero(np.isin(labels, trio))
        scores = pl.concat(
            score_learners([series[take] for take in takes], labels[takes], actions[takes], seed) for seed in range(5)
        )
        accuracy = pl.col("accuracy")
        print(f"{', '.join(trio)}: {len(takes)} takes, leaving one action out, five seeds")
        print(
            scores.group_by("learner", maintain_order=True).agg(
                mean=accuracy.mean(), low=accuracy.min(), high=accuracy.max()
            )
        )


def dyads(folder: Path) -> None:
    expected = pl.read_csv(folder / "expected.csv")
    pairs = [np.loadtxt(folder / name, skiprows=1).T for name in expected["file"]]
    real = [measure_synchrony(*pair, rate_hz=25) for pair in pairs]
    signed = [measure_synchrony(*pair, 25, 5, 30, 10, absolute=False, surrogates=0) for pair in pairs]
    errors = np.array([each.strength for each in (*real, *signed)]) - [
        *expected["abs_60_30"],
        *expected["signed_30_10"],
    ]
    print(f"largest difference from rMEA: {np.abs(errors).max():.1e}")
    report("real dyads", [each.surrogate_z for each in real])
    strangers = [(pairs[i][0], pairs[(i + shift) % len(pairs)][1]) for i in range(len(pairs)) for shift in range(1, 6)]
    report(
        "patient and another dyad's therapist",
        [measure_synchrony(*pair, 25, surrogates=50).surrogate_z for pair in strangers],
    )


def simulated_nulls() -> None:
    random = np.random.default_rng(1)

    def drifting(minutes: float, memory: float) -> np.ndarray:
        return lfilter([1], [1, -memory], random.normal(size=(2, round(minutes * 300)))) * np.sqrt(1 - memory**2)

    cases = {
        "2 minutes": lambda: drifting(2, 0.8),
        "20 minutes": lambda: drifting(20, 0.8),
        "20 minutes, slowly drifting": lambda: drifting(20, 0.995),
        "20 minutes, 30% of it lost to both": lambda: np.where(drifting(20, 0.99)[0] > 0.52, np.nan, drifting(20, 0.8)),
        "20 minutes, each seen 40% of the time": lambda: np.where(
            drifting(20, 0.95) > -0.25, np.nan, drifting(20, 0.95)
        ),
    }
    for name, make in cases.items():
        scores = [measure_synchrony(*make(), rate_hz=5, surrogates=50).surrogate_z for _ in range(100)]
        report(f"simulated and independent, {name}", scores)


def report(name: str, z: list[float]) -> None:
    print(f"{name}: z = {np.mean(z):+.2f}, sd {np.std(z):.2f}, above 2 in {np.sum(np.array(z) > 2)} of {len(z)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    pl.Config(tbl_rows=30, float_precision=3, tbl_hide_column_data_types=True, tbl_hide_dataframe_shape=True)
    trials(data / "motion")
    styles(data / "motion" / "styles")
    dyads(data / "synchrony")
    simulated_nulls()
