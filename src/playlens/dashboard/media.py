"""Pictures, video and reports. A request names a session and a camera, and never a file."""

import io
import math
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from flask import Flask, Response, abort, request, send_file
from PIL import Image

from playlens.dashboard.recordings import camera_files, plays_in_browsers
from playlens.dashboard.visit import wording
from playlens.exports.report import render_report
from playlens.hashing import value_hash
from playlens.presenting.queries import fetch, reading
from playlens.problems import PlaylensError
from playlens.store.manifests import content_hash
from playlens.study import Study
from playlens.tables.video import SKELETON_TRACKS

LONGEST_CLIP_S = 30
CLIPS_KEPT = 20
_STILL_PX, _CLIP_PX = 1280, 960
_PIECE_BYTES = 4 * 2**20
_making_clip = threading.Lock()  # a browser asks for one clip several times over


class Footage(NamedTuple):
    paths: list[Path]
    offset_s: float
    tracks: pl.DataFrame  # empty unless skeletons were asked for


def _seconds(name: str) -> float:
    value = request.args.get(name, math.nan, type=float)
    return value if math.isfinite(value) else abort(400)


def _footage(study: Study, start_s: float, end_s: float) -> Footage:
    which = {"session": request.args["session"], "camera": request.args["camera"]}
    where = "WHERE session_id = $session AND camera = $camera"
    with reading(study) as db:
        video = fetch(db, f"FROM videos {where} AND $t < offset_s + duration_s", t=start_s, **which)
        if video.is_empty() or not (paths := camera_files(study, which["session"]).get(which["camera"])):
            abort(404)
        tracks = SKELETON_TRACKS.empty()
        if request.args.get("skeletons"):
            query = f"FROM skeleton_tracks {where} AND t_s BETWEEN $start AND $end ORDER BY t_s, role, tracklet"
            tracks = SKELETON_TRACKS.conform(fetch(db, query, start=start_s - 1, end=end_s + 1, **which))
    return Footage(paths, video["offset_s"][0], tracks)


def _close_up(picture: Image.Image, top_left: np.ndarray, bottom_right: np.ndarray) -> Image.Image:
    """The part around two corners, which are shares of the picture's sides, in the picture's own shape."""
    share = np.clip(1.35 * max(bottom_right - top_left), 0.5, 1)
    start = np.clip((top_left + bottom_right - share) / 2, 0, 1 - share)
    return picture.crop((*start * picture.size, *(start + share) * picture.size))


def _still(study: Study) -> Response:
    from playlens.readers.video import read_frames
    from playlens.video.overlay import draw

    t_s = _seconds("t")
    footage = _footage(study, t_s, t_s)
    # The nearest moment that has skeletons, so that they lie on the bodies.
    t_s = min(footage.tracks["t_s"], key=lambda each: abs(each - t_s), default=t_s)
    own_s = max(0.0, t_s - footage.offset_s)
    _, rgb = next(read_frames(footage.paths, own_s, own_s + 2), None) or abort(404)
    picture = Image.fromarray(draw(rgb, footage.tracks, t_s, blur_faces=False, max_side=_STILL_PX))
    if request.args.get("close") and (people := footage.tracks.filter(t_s=t_s)).height:
        boxes = people.select("x0", "y0", "x1", "y1").to_numpy().reshape(-1, 2) / rgb.shape[1::-1]
        picture = _close_up(picture, boxes.min(axis=0), boxes.max(axis=0))
    content = io.BytesIO()
    picture.save(content, "JPEG", quality=85)
    return Response(content.getvalue(), mimetype="image/jpeg")


def _clip(study: Study) -> Response:
    from playlens.video.overlay import render_clip

    start_s, end_s = _seconds("start"), _seconds("end")
    if not 0 < end_s - start_s <= LONGEST_CLIP_S + 1:
        abort(400)
    footage = _footage(study, start_s, end_s)
    files = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in footage.paths]
    folder = study.cache / "clips"
    path = folder / f"{value_hash(files, footage.offset_s, start_s, end_s, content_hash(footage.tracks))}.mp4"
    with _making_clip:
        if not path.exists():
            for old in sorted(folder.glob("*.mp4"), key=lambda clip: clip.stat().st_mtime)[: 1 - CLIPS_KEPT]:
                old.unlink(missing_ok=True)
            render_clip(*footage, start_s, end_s, path, blur_faces=False, sound=True, max_side=_CLIP_PX)
        return send_file(path, "video/mp4")


def _recording(study: Study) -> Response:
    paths, place = _footage(study, -math.inf, math.inf).paths, request.args.get("part", -1, type=int)
    if not (0 <= place < len(paths) and plays_in_browsers(study, paths[place])):
        abort(404)
    # A browser asks for all the rest of a file, then reads it at the pace of playing, which would hold a thread.
    if (asked := request.range) and len(asked.ranges) == 1 and (first := asked.ranges[0][0]) >= 0:
        stop = min(asked.ranges[0][1] or math.inf, first + _PIECE_BYTES)
        request.environ["HTTP_RANGE"] = f"bytes={first}-{stop - 1}"
    return send_file(paths[place], "video/mp4")


def _report(study: Study) -> str:
    with reading(study) as db:
        return render_report(db, request.args["session"], wording().language)


def register(server: Flask, study: Study) -> None:
    views: dict[str, Callable[[Study], Response | str]] = {
        "/still": _still,
        "/clip": _clip,
        "/recording": _recording,
        "/report": _report,
    }
    for path, view in views.items():
        server.add_url_rule(path, view.__name__, view, defaults={"study": study})

    @server.errorhandler(PlaylensError)
    def explain(error: PlaylensError) -> Response:
        return Response(study.shorten(error), 404, mimetype="text/plain")
