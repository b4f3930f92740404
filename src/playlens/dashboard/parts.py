"""The pieces that pages are made of. Text goes in as children, which Dash never reads as HTML or Markdown."""

from collections.abc import Mapping
from typing import Any

from dash import dcc, html

from playlens.presenting.palette import ROLE_COLOURS
from playlens.presenting.wording import Wording

Part = Any  # a component, a text, or None for nothing


def heading(title: str, lead: Part = None, *actions: Part) -> Part:
    words = html.Div([html.H1(title), html.P(lead, className="quiet")])
    return html.Div([words, html.Div(list(actions), className="actions")], className="heading")


def card(title: str, *body: Part, note: str | None = None) -> Part:
    return html.Section([html.H2(title), note and html.P(note, className="note"), *body], className="card")


def columns(*parts: Part, kind: str = "even") -> Part:
    return html.Div([part for part in parts if part is not None], className=f"columns {kind}")


def notice(*text: Part, kind: str = "caution") -> Part:
    return html.P(list(text), className=f"notice {kind}", role="status")


def simulated_notice(text: str | None) -> Part:
    return text and notice(text, kind="simulated")


def role_label(say: Wording, role: str) -> Part:
    mark = html.Span("● " if role == "child" else "■ ", style={"color": ROLE_COLOURS[role]})
    return html.B([mark, say.term(role)], className="role")


def nothing(text: str) -> Part:
    """In place of a chart or a table: why it is absent, and what to do."""
    return html.P(text, className="nothing")


def empty_page(title: str, advice: str) -> Part:
    return html.Div([html.H1(title), html.P(advice)], className="empty")


def no_sessions(say: Wording) -> Part:
    advice = say(
        "Copy a session's videos and transcript into the study, in a folder such as sessions/C01/1/. "
        "Under playlens up it is processed by itself; otherwise run playlens run. It will then appear here."
    )
    return empty_page(say("No sessions yet"), advice)


def not_found(say: Wording, name: str) -> Part:
    advice = say("It may have been removed. Choose another under Children.")
    return empty_page(say("{name} is not in this study", name=name), advice)


def facts(values: Mapping[str, object]) -> Part:
    return html.Dl(
        [html.Div([html.Dt(name), html.Dd(str(value))]) for name, value in values.items()], className="facts"
    )


def _control_id(parameter: str, value: str | None, clears: str) -> dict[str, str]:
    # The script compares a control with the value that it was drawn with, and puts a change into the address.
    return {"parameter": parameter, "drawn": (value or "").encode().hex(), "clears": clears}


def picker(
    say: Wording,
    label: str,
    parameter: str,
    options: Mapping[str, str],
    value: str | None,
    everything: str | None = None,
    clears: str = "",
) -> Part:
    """`everything` names the option of picking nothing. `clears` lists the parameters that a new pick makes void."""
    offered = {"": everything, **options} if everything else options
    dropdown = dcc.Dropdown(
        [{"label": text, "value": key} for key, text in offered.items()],
        value or "",
        id=_control_id(parameter, value, clears),
        clearable=False,
        searchable=len(offered) > 12,
        maxHeight=340,
        labels={"search": say("Search"), "no_options_found": say("Nothing matches")},
    )
    return html.Label([html.Span(label), dropdown], className=f"control {parameter}")


def day_picker(label: str, parameter: str, value: str | None) -> Part:
    # The browser's own date field, which speaks the user's language. Dash passes the type on.
    kind: Any = "date"
    field = dcc.Input(value or "", id=_control_id(parameter, value, ""), type=kind, debounce=0.7)
    return html.Label([html.Span(label), field], className=f"control {parameter}")


def controls(*parts: Part) -> Part:
    return html.Div(list(parts), className="controls")
