"""The Dash app: a frame around one page at a time. All of a page's state is in its address."""

import hashlib
import logging
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import duckdb
from dash import ALL, ClientsideFunction, Dash, Input, Output, State, ctx, dcc, html, no_update
from flask import Flask
from plotly.io.json import to_json_plotly

from playlens.dashboard import grid, media, player
from playlens.dashboard.guard import guard
from playlens.dashboard.pages import child, children, play, review
from playlens.dashboard.pages import study as study_page
from playlens.dashboard.parts import Part, empty_page, no_sessions
from playlens.dashboard.visit import Visit, wording
from playlens.presenting import cautions
from playlens.presenting.wording import LANGUAGES
from playlens.problems import PlaylensError
from playlens.store.reading import connect, current_edition
from playlens.study import Study

PAGES = {"/": children, "/child": child, "/play": play, "/review": review, "/study": study_page}
POLL_MS = 3000


def _edition(study: Study) -> str:
    try:
        return current_edition(study).name
    except PlaylensError:
        return ""


def _frame(study: Study) -> Part:
    say = wording()
    names = (say("Children"), say("One child"), say("One play"), say("Review"), say("Study"))
    languages = [
        html.Button(name, lang=code, className="language", disabled=code == say.language)
        for code, name in LANGUAGES.items()
    ]
    header = [
        html.Span([html.Img(src="/assets/mark.svg", alt=""), "playlens"], className="brand"),
        html.Nav([dcc.Link(name, path, id=f"to{path}") for path, name in zip(PAGES, names, strict=True)]),
        html.Span(study.root.name, className="quiet study-name"),
        html.Div(languages),
    ]
    return html.Div(
        [
            dcc.Location(id="location", refresh="callback-nav"),
            dcc.Interval(id="poll", interval=POLL_MS),
            dcc.Store(id="edition", data=_edition(study)),
            *(dcc.Store(id=name) for name in ("decided", "digest")),
            html.Header(header),
            html.Main(id="page"),
            html.Footer(cautions.research_only(say)),
        ],
        id="frame",
        lang=say.language,
    )


def render(study: Study, path: str, query: str) -> Part:
    say = wording()
    if path not in PAGES:
        return empty_page(say("There is no such page"), say("Choose one from the menu above."))
    if not _edition(study):
        return no_sessions(say)
    try:
        with connect(study) as db:
            return PAGES[path].render(Visit(study, db, say, dict(parse_qsl(query.lstrip("?")))))
    except PlaylensError as error:
        return empty_page(say("This page cannot be shown"), study.shorten(error))
    except duckdb.Error as error:
        logging.getLogger(__name__).warning("The warehouse could not be read: %s", error)
        advice = say("The warehouse cannot be read, as after a move or an upgrade. Run playlens run to renew it.")
        return empty_page(say("This page cannot be shown"), advice)


def _register(app: Dash, study: Study) -> None:
    @app.callback(Output("edition", "data"), Input("poll", "n_intervals"), State("edition", "data"))
    def look_for_news(_polls: int, known: str) -> Any:
        return no_update if (edition := _edition(study)) == known else edition

    @app.callback(
        Output("page", "children"),
        Output("digest", "data"),
        Input("location", "pathname"),
        Input("location", "search"),
        Input("edition", "data"),
        Input("decided", "data"),
        State("digest", "data"),
        prevent_initial_call=False,
    )
    def show(path: str | None, query: str | None, _edition: str, _decided: object, shown: str | None) -> tuple:
        page = render(study, path or "/", query or "")
        digest = hashlib.sha256(to_json_plotly(page).encode()).hexdigest()
        # News about other sessions must not interrupt somebody who is reading or watching.
        if digest == shown and ctx.triggered_id == "edition":
            return no_update, no_update
        shows: dict[str, Any] = {"data-path": path}
        return html.Div(page, key=digest, **shows), digest

    control = {"parameter": ALL, "drawn": ALL, "clears": ALL}
    for function, *arguments in (
        ("pick", Input(control, "value"), State(control, "id")),
        ("clickChart", Input({"chart": ALL}, "clickData")),
        ("arrive", Input("digest", "data")),
    ):
        app.clientside_callback(ClientsideFunction("playlens", function), *arguments)


def create_app(study: Study, token: str) -> Flask:
    server = Flask(__name__, static_folder=None)
    # The guard comes first, so that nothing of Dash's runs for a stranger.
    guard(server, token, lambda: app.csp_hashes())
    media.register(server, study)
    app: Dash = Dash(
        server=server,  # type: ignore[arg-type]
        title="playlens",
        update_title=None,
        assets_folder=str(Path(__file__).with_name("static")),
        suppress_callback_exceptions=True,
        prevent_initial_callbacks=True,
        add_log_handler=False,
        # Each of these could otherwise be switched by an environment variable.
        serve_locally=True,
        enable_mcp=False,
        shared_storage=None,
    )
    app.enable_dev_tools(debug=False, dev_tools_ui=False, dev_tools_disable_version_check=True)
    app.layout = lambda: _frame(study)
    _register(app, study)
    grid.register(app)
    player.register(app, study)
    review.register(app, study)
    return server
