"""The video beside the timeline. Each moment is made into a short clip, so any format plays."""

import math
from typing import Any

import polars as pl
from dash import Dash, Input, Output, State, dcc, html

from playlens.dashboard.media import camera_files
from playlens.dashboard.parts import Part, card, nothing
from playlens.dashboard.visit import Visit, address, wording
from playlens.presenting.play import Play
from playlens.presenting.wording import Wording
from playlens.readers.times import clock

BEFORE_S, AFTER_S = 2, 10


def _screen(say: Wording, t_s: float | None, skeletons: bool, watching: dict[str, Any]) -> list[Part]:
    if t_s is None:
        return [html.Div(say("Click a moment on the timeline, a word or a line of the transcript."), className="blank")]
    camera = next((each for each in watching["cameras"] if each["start"] <= t_s < each["end"]), None)
    if camera is None:
        return [html.Div(say("Nothing was recorded at {time}.", time=clock(t_s)), className="blank")]
    which = {"session": watching["session"], "camera": camera["camera"], "skeletons": 1 if skeletons else None}
    start_s, end_s = max(camera["start"], t_s - BEFORE_S), min(camera["end"], t_s + AFTER_S)
    source = address("/clip", **which, start=f"{start_s:.2f}", end=f"{end_s:.2f}")
    poster = address("/still", **which, t=f"{t_s:.2f}")
    length_s = BEFORE_S + AFTER_S
    earlier, later = (
        html.Button(label, className="seek", value=f"{to_s:.2f}", disabled=not camera["start"] <= to_s < camera["end"])
        for label, to_s in (("‹ " + say("Earlier"), t_s - length_s), (say("Later") + " ›", t_s + length_s))
    )
    caption = html.Span(f"{camera['camera']} · {clock(start_s)}–{clock(end_s)}")
    return [
        html.Video(src=source, poster=poster, controls=True, autoPlay=True, key=source),
        html.P(say("The recording cannot be read at this moment."), className="notice caution unplayable"),
        html.Div([earlier, caption, later], className="transport"),
    ]


def asked_time(visit: Visit) -> float | None:
    try:
        t_s = float(visit.asked.get("t", ""))
    except ValueError:
        return None
    return t_s if math.isfinite(t_s) else None


def panel(visit: Visit, play: Play) -> Part:
    say, t_s = visit.say, asked_time(visit)
    if play.videos.is_empty():
        return card(say("Video"), nothing(say("This session has no video. Copy it into the session's folder.")))
    videos = play.videos.filter(pl.col("camera").is_in(list(camera_files(visit.study, play.session_id))))
    videos = videos.filter(camera=play.camera) if play.camera else videos
    if videos.is_empty():
        return card(say("Video"), nothing(say("The video is no longer in the session's folder. Put it back to watch.")))
    spans = videos.select("camera", start="offset_s", end=pl.col("offset_s") + pl.col("duration_s"))
    watching = {"session": play.session_id, "cameras": spans.to_dicts()}
    return card(
        say("Video"),
        dcc.Store(id="watching", data=watching),
        dcc.Store(id="moment", data=t_s),
        html.Div(_screen(say, t_s, False, watching), id="screen"),
        dcc.Checklist([say("Show who was taken for whom")], [], id="skeletons"),
    )


def register(app: Dash) -> None:
    @app.callback(
        Output("screen", "children"), Input("moment", "data"), Input("skeletons", "value"), State("watching", "data")
    )
    def watch(t_s: float | None, skeletons: list[str], watching: dict[str, Any]) -> list[Part]:
        return _screen(wording(), t_s, bool(skeletons), watching)
