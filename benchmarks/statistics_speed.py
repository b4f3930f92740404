"""Times features, `playlens.evaluate`, the study's tables and prediction, on simulated data and one core.

python benchmarks/statistics_speed.py
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import polars as pl

import playlens
from playlens.config.learning import LearningSettings
from playlens.learning.cohort import Cohort
from playlens.learning.correlations import correlate
from playlens.learning.deployment import predict, train
from playlens.learning.diagnosis import predict_diagnoses
from playlens.learning.grid import score_grid
from playlens.tables.movement import SUMMARY_FEATURES
from playlens.tables.schema import SCALES

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.cohorts import feature_table, study_tables, summarise, table

SETTINGS = LearningSettings()


@contextmanager
def timed(what: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    print(f"{what}: {time.perf_counter() - wall:.2f} s, {time.process_time() - cpu:.2f} s of CPU", flush=True)


def long_session() -> dict[str, pl.DataFrame]:
    rng, t_s = np.random.default_rng(0), np.arange(0, 3000, 0.2)

    def filmed(name: str, times: np.ndarray, signals: tuple[str, ...], **fixed: object) -> pl.DataFrame:
        values = {signal: rng.random(len(times)) for signal in signals}
        return pl.concat(
            table(name, t_s=times + offset_s, camera=camera, source=camera, role=role, **values, **fixed)
            for camera, offset_s in (("cam1", 0), ("cam2", 0.07))
            for role in ("child", "therapist")
        )

    return {
        "segments": table("segments", segment_no=[1, 2], kind="play", start_s=[0, 1500], end_s=[1500, 3000]),
        "face_affect": filmed("face_affect", t_s[::2], ("valence", "arousal", "size_px"), emotion="happy"),
        "flow": filmed("flow", t_s, ("flow_x", "flow_y", "magnitude", "speed")),
        "movement": filmed("movement", t_s, SUMMARY_FEATURES),
    }


def main() -> None:
    session = long_session()
    with timed("features of 50 minutes from two cameras"):
        summarise(**session)
    with timed("evaluate on 150 rows and 40 features, imports included"):
        playlens.evaluate(feature_table(0, 0.5, children=50, rows=(3, 3)), "score")

    sessions, children, labels, features = study_tables(0, children=52, sessions=6, video=True, scales=SCALES)
    by_scale = {scale: labels.filter(scale=scale) for scale in SCALES}
    with timed("the grid: 52 children, 312 segments, ten scales"):
        for scale, scores in by_scale.items():
            score_grid(scale, Cohort.of_scale(sessions, scores, features, SETTINGS), SETTINGS)
    with timed("ten regressors"):
        trained = [train(scale, sessions, scores, features, SETTINGS, "") for scale, scores in by_scale.items()]
    with timed("correlations and diagnosis"):
        for scale, scores in by_scale.items():
            correlate(scale, Cohort.of_scale(sessions, scores, features, SETTINGS))
        predict_diagnoses(sessions, children, labels, features, SETTINGS)

    sessions, features = (
        pl.concat(rows.with_columns(pl.col("session_id") + "+" * copy) for copy in range(10))
        for rows in (sessions, features)
    )
    summaries, weights = pl.concat(each.summary for each in trained), pl.concat(each.weights for each in trained)
    with timed(f"predicting ten scales for {sessions.height:,} sessions"):
        predict(sessions, features, summaries, weights, SETTINGS)
    with timed("diagnosis among those sessions"):
        predict_diagnoses(sessions, children, labels, features, SETTINGS)


if __name__ == "__main__":
    main()
