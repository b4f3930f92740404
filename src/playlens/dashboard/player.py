"""The video beside the timeline. What browsers cannot play is made into a short clip around each moment."""

import math
from typing import Any

import polars as pl
from dash import Dash, Input, Output, State, dcc, html

from playlens.dashboard.parts import Part, card, nothing, notice
from playlens.dashboard.recordings import camera_files, playable_part
from playlens.dashboard.visit import Visit, address, wording
from playlens.presenting import cautions
from playlens.presenting.play import Play
from playlens.presenting.wording import Wording
from playlens.problems import PlaylensError
from playlens.readers.times import clock
from playlens.study import Study

BEFORE_S, AFTER_S = 3, 7


def _video(say: Wording, source: str, poster: str | None, zero_s: float) -> list[Part]:
    """`zero_s` is the session's time at the video's start, by which the script moves the timeline's marker."""
    zero: dict[str, Any] = {"data-zero": zero_s}
    return [
        html.Video(src=source, poster=poster, controls=True, autoPlay=True, key=source, **zero),
        notice(say("The recording cannot be read at this moment."), kind="unplayable"),
    ]


def _clip(say: Wording, which: dict[str, Any], camera: dict[str, Any], t_s: float) -> list[Part]:
    start_s, end_s = max(camera["start"], t_s - BEFORE_S), min(camera["end"], t_s + AFTER_S)
    source = address("/clip", **which, start=f"{start_s:.2f}", end=f"{end_s:.2f}")
    length_s = BEFORE_S + AFTER_S
    earlier, later = (
        html.Button(label, className="seek", value=f"{to_s:.2f}", disabled=not camera["start"] <= to_s < camera["end"])
        for label, to_s in (("‹ " + say("Earlier"), t_s - length_s), (say("Later") + " ›", t_s + length_s))
    )
    caption = html.Span(f"{camera['camera']} · {clock(max(0, start_s))}–{clock(end_s)}", className="caption")
    return [
        *_video(say, source, address("/still", **which, t=f"{t_s:.2f}"), start_s),
        html.Div([earlier, caption, later], className="transport"),
    ]


def _screen(study: Study, t_s: float | None, skeletons: bool, watching: dict[str, Any]) -> list[Part]:
    say = wording()
    if t_s is None:
        return [html.Div(say("Click a moment on the timeline, a word or a line of the transcript."), className="blank")]
    camera = next((each for each in watching["cameras"] if each["start"] <= t_s < each["end"]), None)
    if camera is None:
        return [html.Div(say("Nothing was recorded at {time}.", time=clock(t_s)), className="blank")]
    which = {"session": watching["session"], "camera": camera["camera"]}
    if skeletons:
        return _clip(say, which | {"skeletons": 1}, camera, t_s)
    try:
        paths = camera_files(study, which["session"]).get(which["camera"], [])
        part = playable_part(study, paths, t_s - camera["start"])
    except PlaylensError as error:
        return [html.Div(study.shorten(error), className="blank")]
    if part is None:
        return _clip(say, which, camera, t_s)
    zero_s = camera["start"] + part[1]
    source = address("/recording", **which, part=part[0]) + f"#t={max(0, t_s - BEFORE_S - zero_s):.2f}"
    caption = html.Span(f"{camera['camera']} · {clock(t_s)}", className="caption")
    return [*_video(say, source, None, zero_s), html.Div(caption, className="transport")]


def asked_time(visit: Visit) -> float | None:
    try:
        t_s = float(visit.asked.get("t", ""))
    except ValueError:
        return None
    return t_s if math.isfinite(t_s) and t_s >= 0 else None


def panel(visit: Visit, play: Play) -> Part:
    say, t_s = visit.say, asked_time(visit)
    cameras = list(camera_files(visit.study, play.session_id))
    if play.videos.is_empty():
        unprocessed = say("The video has not been processed. The page Study lists what failed.")
        absent = say("This session has no video. Copy it into the session's folder.")
        return card(say("Video"), nothing(unprocessed if cameras else absent))
    videos = play.videos.filter(pl.col("camera").is_in(cameras))
    videos = videos.filter(camera=play.camera) if play.camera else videos
    if videos.is_empty():
        return card(say("Video"), nothing(cautions.video_gone(say)))
    spans = videos.select("camera", start="offset_s", end=pl.col("offset_s") + pl.col("duration_s"))
    watching = {"session": play.session_id, "cameras": spans.to_dicts()}
    return card(
        say("Video"),
        dcc.Store(id="watching", data=watching),
        dcc.Store(id="moment", data=t_s),
        html.Div(_screen(visit.study, t_s, False, watching), id="screen"),
        dcc.Checklist([say("Mark child and therapist")], [], id="skeletons"),
    )


def register(app: Dash, study: Study) -> None:
    @app.callback(
        Output("screen", "children"), Input("moment", "data"), Input("skeletons", "value"), State("watching", "data")
    )
    def watch(t_s: float | None, skeletons: list[str], watching: dict[str, Any]) -> list[Part]:
        return _screen(study, t_s, bool(skeletons), watching)
