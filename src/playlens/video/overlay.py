"""Draws skeletons and roles on a camera's pictures, and writes them as a clip."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
import polars as pl
from av.container import OutputContainer

from playlens.problems import PlaylensError
from playlens.readers.video import probe, read_frames, read_sound
from playlens.readers.video_picture import Pixels
from playlens.store.files import replacing
from playlens.tables.video import SEEN
from playlens.video.body import BONES, HEAD

# Okabe and Ito's colours, which colour-blind viewers tell apart.
COLOURS = {"child": (86, 180, 233), "therapist": (230, 159, 0), "other": (190, 190, 190)}
_MAX_FPS, _SOUND_HZ = 30, 48_000
_SHOWN_S, _BLURRED_S = 0.3, 0.7  # a head is blurred wherever it was or will be within this time
_HEAD_REACH = 0.12  # body lengths


def _blur(rgb: Pixels, box: Sequence[float], cells: int) -> None:
    x0, y0, x1, y1 = box
    region = rgb[max(int(y0), 0) : max(int(y1), 0), max(int(x0), 0) : max(int(x1), 0)]
    if region.size:
        coarse = cv2.resize(region, (cells, cells), interpolation=cv2.INTER_AREA)
        region[:] = cv2.resize(coarse, region.shape[1::-1], interpolation=cv2.INTER_CUBIC)


def _blur_around(rgb: Pixels, rows: pl.DataFrame, zoom: float) -> None:
    """Whoever has no skeleton may still be in the picture, anywhere."""
    sharp = rgb.copy()
    is_complete = rows.height and {"child", "therapist"} <= set(rows["role"])
    _blur(rgb, (0, 0, rgb.shape[1], len(rgb)), cells=48 if is_complete else 24)
    for row in rows.iter_rows(named=True):
        x0, y0, x1, y1 = (max(round(row[edge] * zoom), 0) for edge in ("x0", "y0", "x1", "y1"))
        rgb[y0:y1, x0:x1] = sharp[y0:y1, x0:x1]


def _blur_heads(rgb: Pixels, rows: pl.DataFrame, zoom: float) -> None:
    _blur_around(rgb, rows, zoom)
    for _, own in rows.group_by("role", "tracklet"):
        heads = own["keypoints"].to_numpy()[:, HEAD, :2] * zoom
        if np.isnan(heads).all():
            heads = (
                own.select("x0", "y0", "x1", pl.col("y0") + pl.col("body_px") / 5).to_numpy().reshape(-1, 2, 2) * zoom
            )
        widths = np.fmax.reduce(heads[..., 0], axis=1) - np.fmin.reduce(heads[..., 0], axis=1)
        reach = np.nanmax([*widths * 0.8, *own["body_px"].to_numpy() * _HEAD_REACH * zoom])
        _blur(rgb, (*np.nanmin(heads, axis=(0, 1)) - reach, *np.nanmax(heads, axis=(0, 1)) + reach), cells=4)


def _draw_person(rgb: Pixels, row: dict, zoom: float) -> None:
    colour, weight = COLOURS[row["role"]], max(round(len(rgb) / 300), 1)
    joints = np.array(row["keypoints"], float)
    bones = joints[BONES]
    lines = (bones[bones[..., 2].min(axis=1) >= SEEN, :, :2] * zoom).round().astype(np.int32)
    cv2.polylines(rgb, list(lines), False, colour, weight, cv2.LINE_AA)
    x0, y0, x1, y1 = (round(row[edge] * zoom) for edge in ("x0", "y0", "x1", "y1"))
    cv2.rectangle(rgb, (x0, y0), (x1, y1), colour, 1)
    label, size = f"{row['role']} {row['role_confidence']:.2f}", 0.3 * weight + 0.1
    (width, height), below = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
    x, y = max(x0, 0), max(y0, height + below)
    cv2.rectangle(rgb, (x, y - height - below), (x + width, y), colour, -1)
    cv2.putText(rgb, label, (x, y - below), cv2.FONT_HERSHEY_SIMPLEX, size, (0, 0, 0), 1, cv2.LINE_AA)


def draw(rgb: Pixels, tracks: pl.DataFrame, t_s: float, blur_faces: bool = True, max_side: int = 1280) -> Pixels:
    """A picture with the moment of one camera's `skeleton_tracks` that is nearest to `t_s` on the session's clock."""
    zoom = min(max_side / max(rgb.shape), 1)
    size = (max(int(rgb.shape[1] * zoom) // 2 * 2, 2), max(int(len(rgb) * zoom) // 2 * 2, 2))
    rgb = np.asarray(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA))
    away = (pl.col("t_s") - t_s).abs()
    near = tracks.filter(away <= _BLURRED_S) if tracks.height else tracks
    if near.height:
        near = near.with_columns(pl.col("keypoints").cast(pl.Array(pl.Float32, (17, 3))))
    if blur_faces:
        _blur_heads(rgb, near, zoom)
    if near.height:
        for row in near.filter(away <= _SHOWN_S, pl.col("t_s") == pl.col("t_s").get(away.arg_min())).to_dicts():
            _draw_person(rgb, row, zoom)
    return rgb


def _add_sound(clip: OutputContainer, samples: np.ndarray) -> list[av.Packet]:
    stream = clip.add_stream("aac", rate=_SOUND_HZ, layout="mono")
    frame = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
    frame.sample_rate, frame.pts = _SOUND_HZ, 0
    return [*stream.encode(frame), *stream.encode()]


def render_clip(
    paths: Sequence[Path],
    offset_s: float,
    tracks: pl.DataFrame,
    start_s: float,
    end_s: float,
    out: Path,
    blur_faces: bool = True,
    sound: bool = False,
    max_side: int = 1280,
) -> None:
    """Writes an MP4 that browsers play, between two times on the session's clock."""
    recording = probe(paths)
    first_s, last_s = max(start_s - offset_s, 0), min(end_s - offset_s, recording.duration_s)
    fps = min(max(round(recording.fps), 1), _MAX_FPS)
    samples = read_sound(recording, first_s, last_s, _SOUND_HZ) if sound and first_s < last_s else None
    with replacing(out) as scratch, av.open(str(scratch), "w", "mp4", options={"movflags": "faststart"}) as clip:
        stream = clip.add_stream("libx264", rate=fps, options={"preset": "veryfast", "crf": "23"})
        waiting = [] if samples is None else _add_sound(clip, samples)
        stream.cctx.time_base = stream.time_base = Fraction(1, 1000)
        written = 0
        for written, (t_s, rgb) in enumerate(read_frames(paths, first_s, last_s, _MAX_FPS), 1):
            frame = av.VideoFrame.from_ndarray(draw(rgb, tracks, t_s + offset_s, blur_faces, max_side), "rgb24")
            if written == 1:
                stream.cctx.width, stream.cctx.height = frame.width, frame.height
            frame.pts, frame.time_base = max(round((t_s - first_s) * 1000), 0), Fraction(1, 1000)
            clip.mux(stream.encode(frame))
        if not written:
            raise PlaylensError(f"{paths[0].name} has no picture between {start_s:g} and {end_s:g} s.")
        clip.mux([*stream.encode(), *waiting])
