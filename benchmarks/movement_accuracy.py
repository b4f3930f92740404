"""Checks the movement features, the emotion classifier and synchrony against real recordings.

    python benchmarks/movement_accuracy.py DATA

DATA holds motion/kinect/ and motion/qualisys/ (PyEyesWeb's trials), motion/styles/ (the Bandai Namco Research
Motion Dataset 1), synchrony/ (rMEA's example dyads, with its results in expected.csv) and video/dancer.avi (from the
Musical Gestures Toolbox). It takes about a minute.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
from scipy.signal import lfilter

from playlens import measure_synchrony, movement_features
from playlens.movement.codebook import feature_series
from playlens.movement.training import score_learners
from playlens.running.batch import run_study
from playlens.study import Study
from playlens.tables.video import JOINTS


def trials(motion: Path) -> None:
    found = {
        f"{path.parent.name} {path.stem}": movement_features(path)
        for system in ("kinect", "qualisys")
        for path in sorted((motion / system).glob("*.tsv"))
    }
    swing = pl.col("contraction").quantile(0.95) - pl.col("contraction").quantile(0.05)
    means = pl.col("smoothness", "fluidity", "spectral_arc_length", "symmetry").mean()
    print(pl.concat(rows.select(pl.lit(name).alias("trial"), means, swing=swing) for name, rows in found.items()))
    print("Kinect against Qualisys, which recorded the same performances")
    print(
        pl.concat(
            _agreement(found[f"kinect {path.stem}"], found[f"qualisys {path.stem}"]).with_columns(
                trial=pl.lit(path.stem)
            )
            for path in sorted((motion / "qualisys").glob("*.tsv"))
            if f"kinect {path.stem}" in found
        )
    )


def _agreement(kinect: pl.DataFrame, qualisys: pl.DataFrame) -> pl.DataFrame:
    names = ["kinetic_energy", "contraction", "symmetry", "leaning", "directness", "fluidity", "periodicity"]
    first, second = (
        rows.unpivot(names, index="t_s", variable_name="feature", value_name=system)
        for system, rows in (("kinect", kinect), ("qualisys", qualisys))
    )
    both = first.join(second, ["t_s", "feature"], maintain_order="left").drop_nulls()
    return both.group_by("feature", maintain_order=True).agg(
        pl.mean("kinect", "qualisys"), r=pl.corr("kinect", "qualisys")
    )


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


def dancer(video: Path) -> None:
    """Through the whole pipeline, since the silhouette comes from the pass over the video."""
    with tempfile.TemporaryDirectory() as folder:
        study = Study(Path(folder))
        (session := study.sessions / "D" / "1").mkdir(parents=True)
        shutil.copyfile(video, session / video.name)
        run_study(study)
        with duckdb.connect(study.warehouse.resolve(), read_only=True) as db:
            rows = db.execute(
                "select contraction_2d, keypoints, body_px from movement join skeleton_tracks using (role, t_s) "
                "where contraction_2d is not null"
            ).fetchall()
    closed, keypoints, body_px = map(np.array, zip(*rows, strict=True))
    across = dict(zip(JOINTS, keypoints[..., 0].T / body_px, strict=True))
    middle = (across["left_shoulder"] + across["right_shoulder"]) / 2
    spread = np.abs(across["left_wrist"] - middle) + np.abs(across["right_wrist"] - middle)
    print(
        f"dancer's contraction_2d: {closed[spread > 0.6].mean():.2f} with arms out, {closed[spread < 0.3].mean():.2f} "
        f"with arms in, r = {np.corrcoef(closed, spread)[0, 1]:.2f} with their spread over {len(rows)} frames"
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
    planted = [(pairs[i][0], pairs[i - 1][1], lag) for i in range(len(pairs)) for lag in (-100, -30, 10, 55)]
    leads = [
        measure_synchrony(patient, other + np.roll(patient, lag) * other.std() / patient.std(), 25, surrogates=0).lead_s
        for patient, other, lag in planted
    ]
    found = sum(round(lead_s * 25) == lag for lead_s, (*_, lag) in zip(leads, planted, strict=True))
    print(f"a patient's movement added, with a lag, to a stranger's: exact lag in {found} of {len(planted)}")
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
    dancer(data / "video" / "dancer.avi")
