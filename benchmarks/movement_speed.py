"""Times movement features and synchrony on a 50-minute session, made by repeating short recordings.

    python benchmarks/movement_speed.py DATA

DATA is as for movement_accuracy.py. The long files take 500 MB of temporary space.
"""

import argparse
import re
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import polars as pl

from playlens import measure_synchrony, movement_features
from playlens.config.movement import CaptureSettings, MovementSettings
from playlens.movement.dyad import session_synchrony
from playlens.movement.session import session_movement
from playlens.readers.capture import read_capture
from playlens.tables.video import FACE_AFFECT, SILHOUETTES

SECONDS = 3000


def timed(name: str, work: Callable[[], object]) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    print(f"{name}: {time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU)", flush=True)


def long_tsv(source: Path, out: Path) -> Path:
    lines = source.read_text().splitlines()
    first = next(number for number, line in enumerate(lines, 1) if line.startswith("Frame\t"))
    rows = islice(cycle(line.split("\t", 2)[2] for line in lines[first:]), SECONDS * 100)
    with out.open("w") as file:
        file.writelines(f"{line}\n" for line in lines[:first])
        file.writelines(f"{frame + 1}\t{frame / 100:.2f}\t{row}\n" for frame, row in enumerate(rows))
    return out


def long_bvh(source: Path, out: Path) -> Path:
    header, rows = re.split(r"Frames:.*\nFrame Time:.*\n", source.read_text())
    frames = "\n".join(islice(cycle(rows.strip().splitlines()), SECONDS * 30))
    out.write_text(f"{header}Frames: {SECONDS * 30}\nFrame Time: 0.0333333\n{frames}\n")
    return out


def simulated_tracks(source: Path) -> pl.DataFrame:
    """Two people before two cameras at 5 Hz, from a capture seen head-on, with a tenth of the joints hidden."""
    random = np.random.default_rng(0)
    points = read_capture(source, CaptureSettings()).points[[0] * 4 + list(range(13)), :2, ::20].transpose(2, 0, 1)
    parts = []
    for camera in ("cam1", "cam2"):
        for tracklet, role in enumerate(("child", "therapist")):
            placed = np.resize(points, (SECONDS * 5, 17, 2)) * (0.1, -0.1) + (400 + 400 * tracklet, 600)
            placed += random.normal(size=placed.shape)
            keypoints = np.dstack([placed, random.random((len(placed), 17)) > 0.1])
            box = dict(
                zip(("x0", "y0", "x1", "y1"), np.hstack([placed.min(axis=1), placed.max(axis=1)]).T, strict=True)
            )
            rows = pl.DataFrame({"t_s": np.arange(len(placed)) / 5, "keypoints": keypoints, **box})
            parts.append(rows.with_columns(camera=pl.lit(camera), role=pl.lit(role), tracklet=tracklet, body_px=170.0))
    return pl.concat(parts)


def main(data: Path) -> None:
    qualisys = data / "motion/qualisys/trial12.tsv"
    movement_features(qualisys)  # so that imports are not timed
    with tempfile.TemporaryDirectory() as folder:
        for name, lengthen, source in (
            ("Qualisys TSV, 41 markers at 100 Hz", long_tsv, qualisys),
            ("Kinect TSV, 25 joints at 100 Hz", long_tsv, data / "motion/kinect/trial12.tsv"),
            ("BVH, 22 joints at 30 Hz", long_bvh, min((data / "motion/styles").glob("*dance*.bvh"))),
        ):
            path = lengthen(source, Path(folder) / f"long{source.suffix}")
            timed(f"features with reading, {name}", partial(movement_features, path))

    tracks, settings = simulated_tracks(qualisys), MovementSettings()
    videos = pl.DataFrame({"camera": ["cam1", "cam2"], "width": 1280, "height": 720})
    from_video = partial(session_movement, {}, tracks, SILHOUETTES.empty(), videos, settings)
    timed("features, two people before two cameras", from_video)
    segments = pl.DataFrame({"segment_no": [1], "start_s": [0.0], "end_s": [float(SECONDS)]})
    inputs = (from_video()[0], FACE_AFFECT.empty(), tracks, segments, settings.synchrony)
    timed("synchrony of that session, 200 surrogates", partial(session_synchrony, *inputs))

    pair = np.random.default_rng(0).normal(size=(2, SECONDS * 25))
    timed("measure_synchrony at 25 Hz, 200 surrogates", partial(measure_synchrony, *pair, 25))
    pair[:, np.arange(SECONDS * 25) % 1700 < 200] = np.nan
    timed("the same with gaps", partial(measure_synchrony, *pair, 25))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
