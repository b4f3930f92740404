"""Plotly figures, as plain dictionaries: building them from its classes would take most of a page's second."""

from collections.abc import Sequence
from html import escape
from typing import Any

from dash import dcc

from playlens.dashboard.parts import Part
from playlens.presenting.palette import INK, MUTED, ROLE_COLOURS, RULE
from playlens.presenting.wording import Wording

Spec = dict[str, Any]
FONT = '-apple-system, "Segoe UI", Roboto, Arial, sans-serif'
_ROLE_SYMBOLS = {"child": "circle", "therapist": "square"}
_CONFIG: Any = {
    "displaylogo": False,
    "showSendToCloud": False,  # Plotly offers to upload a chart unless told not to
    "modeBarButtons": [["resetScale2d", "toImage"]],
    "showTips": False,
}


def plain(text: object) -> str:
    """Plotly reads some HTML in its labels, so users' text goes through here."""
    return escape(str(text), quote=False)


def axis(**more: object) -> Spec:
    return {
        "gridcolor": RULE,
        "zerolinecolor": "#b9c2ca",
        "automargin": True,
        "fixedrange": True,
        "ticklabelstandoff": 4,
    } | more


def role_trace(say: Wording, role: str, size: int = 5, **more: object) -> Spec:
    colour = ROLE_COLOURS[role]
    return {
        "name": say.term(role),
        "legendgroup": role,
        "marker": {"color": colour, "size": size, "symbol": _ROLE_SYMBOLS[role]},
        "line": {"color": colour, "width": 2 if role == "child" else 1.2},
    } | more


def panel_title(title: str, n: object) -> Spec:
    """`n` is what follows x and y in the names of the panel's axes."""
    corner = {"x": 0, "y": 1, "xref": f"x{n} domain", "yref": f"y{n} domain", "xanchor": "left", "yanchor": "bottom"}
    return corner | {"text": title, "showarrow": False, "font": {"color": INK, "size": 13, "weight": 600}}


def chart(say: Wording, name: str, traces: Sequence[Spec], height: int, **layout: object) -> Part:
    """A click on a point whose `customdata` is an address or a time leads there."""
    listed = set()
    for trace in traces:
        trace.setdefault("showlegend", trace.get("name") not in listed)
        listed.add(trace.get("name"))
    common = {
        "font": {"family": FONT, "size": 12, "color": MUTED},
        "template": {"layout": {name: {"title": {"font": {"size": 12}, "standoff": 4}} for name in ("xaxis", "yaxis")}},
        "margin": {"l": 8, "r": 12, "t": 30, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yref": "container", "yanchor": "top", "font": {"color": INK}},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "white", "font": {"color": INK}, "align": "left"},
        "separators": ",." if say.decimal_comma else ".,",
    }
    figure = {"data": list(traces), "layout": common | layout}
    return dcc.Graph(
        id={"chart": name}, figure=figure, config=_CONFIG, style={"height": height}, className=f"chart {name}"
    )


def panels(
    say: Wording,
    name: str,
    contents: Sequence[tuple[str, list[Spec], Spec]],
    x_axis: Spec,
    across: int = 1,
    panel_px: int = 190,
    **layout: object,
) -> Part:
    """Small charts that share their x axis. Each content is a title, its traces and its y axis."""
    down = -(-len(contents) // across)
    traces, titles, axes = [], [], Spec()
    gap = (34 if across == 1 else 62) / panel_px
    for place, (title, own, y_axis) in enumerate(contents, 1):
        n = "" if place == 1 else place
        is_lowest = place > len(contents) - across
        traces += [trace | {"xaxis": f"x{n}", "yaxis": f"y{n}"} for trace in own]
        shared = x_axis if is_lowest else x_axis | {"title": None, "showticklabels": across > 1}
        axes |= {f"xaxis{n}": axis(**shared, matches="x" if n else None), f"yaxis{n}": axis(**y_axis)}
        titles.append(panel_title(title, n))
    grid = {"rows": down, "columns": across, "pattern": "independent", "xgap": 0.04 * across, "ygap": gap}
    margin = {"l": 36, "r": 12, "t": 58, "b": 30}
    return chart(
        say, name, traces, down * panel_px + 70, grid=grid, annotations=titles, margin=margin, **axes, **layout
    )
