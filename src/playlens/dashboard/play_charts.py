"""The charts of one play."""

import polars as pl

from playlens.dashboard import charts
from playlens.dashboard.charts import Spec
from playlens.dashboard.parts import Part
from playlens.presenting.labels import tick_times
from playlens.presenting.palette import ALERT, INK, ROLE_COLOURS, RULE
from playlens.presenting.play import Lane, Play
from playlens.presenting.wording import Wording
from playlens.readers.times import clock
from playlens.tables.schema import PEOPLE

_QUOTED_LETTERS = 70
_QUADRANTS = {"tense": (-1, 1), "excited": (1, 1), "gloomy": (-1, -1), "calm": (1, -1)}


def _around_zero(reach: float) -> Spec:
    return {"range": [-1.08 * reach, 1.08 * reach], "tickvals": [-reach, 0, reach]}


def _lane_panel(say: Wording, lane: Lane, timed: bool) -> tuple[str, list[Spec], Spec]:
    traces = []
    for role, points in lane.points.items():
        labels = [clock(t_s) if timed else str(t_s) for t_s in points["t_s"]]
        if not lane.joined:
            quotes = (text[:_QUOTED_LETTERS] + "…" * (len(text) > _QUOTED_LETTERS) for text in points["text"])
            labels = [f"{label} · {charts.plain(quote)}" for label, quote in zip(labels, quotes, strict=True)]
        trace = charts.role_trace(
            say, role, 3 if lane.joined else 6, mode="lines+markers" if lane.joined else "markers"
        )
        if lane.joined:  # the line shows a run of points, so only those that stand alone need a marker
            alone = points["value"].shift(1).is_null() & points["value"].shift(-1).is_null()
            trace["marker"] |= {"size": (4 * alone.cast(pl.Int8)).to_list(), "line": {"width": 0}, "opacity": 1}
        values = {"x": points["t_s"].round(2).to_list(), "y": points["value"].round(3).to_list(), "text": labels}
        traces.append(trace | values | {"hovertemplate": f"%{{text}}<br>{say.term(role)}: %{{y:.2f}}<extra></extra>"})
    return lane.title, traces, _around_zero(lane.top) if lane.signed else {"rangemode": "tozero", "nticks": 3}


def _band(start_s: float, end_s: float, colour: str, **more: object) -> Spec:
    corners = {"x0": start_s, "x1": end_s, "y0": 0, "y1": 1, "xref": "x", "yref": "paper"}
    return (
        corners | {"type": "rect", "layer": "below", "fillcolor": colour, "opacity": 0.09, "line": {"width": 0}} | more
    )


def timeline(say: Wording, play: Play, lanes: list[Lane], watched_s: float | None) -> Part:
    ticks = tick_times(*play.span)
    x_axis = {"range": play.span, "tickvals": list(ticks), "ticktext": [clock(t_s) for t_s in ticks], "zeroline": False}
    pauses = play.segments.filter(pl.col("kind") != "play").drop_nulls("start_s")
    bands = []
    for spans, colour, name in ((pauses, INK, say("Not play")), (play.doubtful_spells, ALERT, say("To review"))):
        within = spans.with_columns(pl.col("end_s").fill_null(play.span[1]))
        within = within.filter(pl.col("end_s") > play.span[0], pl.col("start_s") < play.span[1])
        for n, (start_s, end_s) in enumerate(within.select("start_s", "end_s").iter_rows()):
            bands.append(_band(start_s, end_s, colour, name=name, showlegend=n == 0))
    # The script moves this first shape to the moment that is being watched.
    marker = _band(watched_s or 0, watched_s or 0, INK, type="line", layer="above", visible=watched_s is not None)
    marker |= {"opacity": 1, "line": {"width": 1.5, "color": INK}}
    contents = [_lane_panel(say, lane, timed=True) for lane in lanes]
    behaviour: Spec = {"shapes": [marker, *bands], "clickanywhere": True, "dragmode": False}
    return charts.panels(say, "timeline", contents, x_axis, panel_px=max(125, 380 // len(lanes)), **behaviour)


def untimed_words(say: Wording, lanes: list[Lane]) -> Part:
    x_axis = {"title": {"text": say("Turn")}, "zeroline": False}
    return charts.panels(say, "untimed", [_lane_panel(say, lane, timed=False) for lane in lanes], x_axis, panel_px=150)


def _affect_points(say: Wording, play: Play, role: str) -> list[Spec]:
    traces = []
    for source, rows, look in (
        (say("Face"), play.stepped(play.faces, role, "valence", "arousal"), {"symbol": "circle", "opacity": 0.45}),
        (say("Words"), play.turns.filter(role=role).drop_nulls("valence"), {"symbol": "x-thin-open", "opacity": 0.9}),
    ):
        trace = {
            "name": source,
            "legendgroup": source,
            "mode": "markers",
            "marker": look | {"size": 6, "color": ROLE_COLOURS[role]},
            "x": rows["valence"].round(3).to_list(),
            "y": rows["arousal"].round(3).to_list(),
            "text": ["" if t_s is None else clock(t_s) for t_s in rows["t_s"]],
            "customdata": rows["t_s"].round(2).to_list(),
            "hovertemplate": "%{text}<extra></extra>",
        }
        traces += [trace] if rows.height else []
    return traces


def circumplex(say: Wording, play: Play) -> Part:
    """A circle for each person."""
    traces, notes, circles, axes = [], [], [], {}
    side = _around_zero(1) | {"constrain": "domain", "showgrid": False, "showticklabels": False}
    for n, role, domain in zip(("", "2"), PEOPLE, ([0, 0.47], [0.53, 1]), strict=True):
        x, y, within = f"x{n}", f"y{n}", {"xref": f"x{n}", "yref": f"y{n}"}
        traces += [trace | {"xaxis": x, "yaxis": y} for trace in _affect_points(say, play, role)]
        across, up = {"text": say("unpleasant ← valence → pleasant")}, {"text": say("calm ← arousal → excited")}
        axes[f"xaxis{n}"] = charts.axis(**side, domain=domain, anchor=y, title=across)
        axes[f"yaxis{n}"] = charts.axis(**side, anchor=x, scaleanchor=x, title=None if n else up)
        corners = {"x0": -1, "y0": -1, "x1": 1, "y1": 1}
        circles.append(within | corners | {"type": "circle", "layer": "below", "line": {"color": RULE}})
        notes.append(charts.panel_title(say.term(role), n))
        notes += [
            within | {"x": 0.88 * right, "y": 0.97 * top, "text": say.term(quadrant), "showarrow": False}
            for quadrant, (right, top) in _QUADRANTS.items()
        ]
    margin = {"l": 24, "r": 8, "t": 44, "b": 24}
    return charts.chart(say, "circumplex", traces, 350, shapes=circles, annotations=notes, margin=margin, **axes)


def expressions(say: Wording, play: Play) -> Part:
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": say.term(role),
            "y": [say.term(emotion) for emotion in shares],
            "x": list(shares.values()),
            "text": [say.share(share) for share in shares.values()],
            "textposition": "outside",
            "cliponaxis": False,
            "constraintext": "none",
            "hoverinfo": "skip",
            "marker": {
                "color": ROLE_COLOURS[role],
                "pattern": {"shape": "" if role == "child" else "/", "solidity": 0.7},
            },
        }
        for role in PEOPLE
        if (shares := play.emotion_shares(role))
    ]
    y_axis = charts.axis(autorange="reversed", ticksuffix="  ", showgrid=False)
    x_axis = charts.axis(range=[0, 1.12], visible=False)
    return charts.chart(say, "expressions", traces, 310, xaxis=x_axis, yaxis=y_axis, bargap=0.25)
