"""The spells in which child and therapist may be confused, one at a time."""

import json
import time
from typing import Any

import polars as pl
from dash import Dash, Input, dcc, html, set_props

from playlens.dashboard import grid, parts, reviews
from playlens.dashboard.media import LONGEST_CLIP_S
from playlens.dashboard.parts import Part
from playlens.dashboard.recordings import camera_files
from playlens.dashboard.visit import Visit, address, wording
from playlens.presenting import cautions
from playlens.presenting.queries import Row
from playlens.presenting.wording import Wording
from playlens.problems import PlaylensError
from playlens.readers.times import clock
from playlens.store.reading import connect
from playlens.study import Study
from playlens.tables.schema import PEOPLE

_SPELL_KEY = ("session_id", "camera", "start_s", "reason")
_SHARES = (0.15, 0.5, 0.85)


def _where(spell: Row) -> str:
    return f"{spell['session_id']} · {spell['camera']} · {clock(max(0, spell['start_s']))}–{clock(spell['end_s'])}"


def _address(spell: Row) -> str:
    return address("/review", session=spell["session_id"], camera=spell["camera"], start=spell["start_s"])


def _button(label: str, kind: str = "", **decision: object) -> Part:
    return html.Button(label, className=f"decide {kind}", value=json.dumps(decision))


def _telling_moments(visit: Visit, spell: Row) -> list[float]:
    """Three times across the spell. In a whole recording, they are among those at which most people have a label."""
    spread = [spell["start_s"] + share * (spell["end_s"] - spell["start_s"]) for share in _SHARES]
    if spell["reason"] != reviews.WHOLE_CAMERA:
        return spread
    seen = visit.fetch(
        """SELECT t_s, count(*) FILTER (role != 'other') AS people FROM skeleton_tracks
           WHERE session_id = $session_id AND camera = $camera AND t_s BETWEEN $start_s AND $end_s GROUP BY ALL""",
        **{name: spell[name] for name in ("session_id", "camera", "start_s", "end_s")},
    )
    times = seen.filter(pl.col("people") == pl.col("people").max())["t_s"].sort()
    return [times[int(share * len(times))] for share in _SHARES] if len(times) else spread


def _pictures(visit: Visit, spell: Row) -> list[Part]:
    say = visit.say
    if spell["camera"] not in camera_files(visit.study, spell["session_id"]):
        return [parts.nothing(cautions.video_gone(say))]
    which = {"session": spell["session_id"], "camera": spell["camera"], "skeletons": 1}
    moments, stills = _telling_moments(visit, spell), []
    for t_s in moments:
        source, time_shown = address("/still", **which, t=f"{t_s:.2f}"), clock(max(0, t_s))
        picture = html.A(html.Img(src=f"{source}&close=1", alt=time_shown), href=source, target="_blank")
        stills.append(html.Figure([picture, html.Figcaption(time_shown)]))
    start_s = spell["start_s"] if spell["end_s"] - spell["start_s"] <= LONGEST_CLIP_S else moments[0]
    end_s = min(spell["end_s"], start_s + LONGEST_CLIP_S)
    clip = address("/clip", **which, start=f"{start_s:.2f}", end=f"{end_s:.2f}")
    video = html.Details([html.Summary(say("Watch the clip")), html.Video(src=clip, controls=True, preload="none")])
    # The pictures' own labels are English.
    legend = html.Div([parts.role_label(say, role) for role in PEOPLE], className="legend")
    return [html.Div(stills, className="stills"), legend, video]


def _place(visit: Visit, queue: pl.DataFrame) -> int:
    """Among the open spells, the one that the address names, or the next if that has been answered."""
    of_session = pl.col("session_id") == visit.asked.get("session", "")
    rows = queue.with_columns(open_before=(~pl.col("waiting")).cum_sum().shift(fill_value=0)).filter(of_session)
    asked = address("/review", **{name: visit.asked.get(name) for name in ("session", "camera", "start")})
    named = [spell for spell in rows.to_dicts() if _address(spell) == asked] or rows.to_dicts()
    return named[0]["open_before"] if named else 0


def _question(visit: Visit, spells: pl.DataFrame, place: int) -> Part:
    say, place = visit.say, place % spells.height
    previous, spell, following = (spells.row((place + step) % spells.height, named=True) for step in (-1, 0, 1))
    reasons = {
        "roles_unclear": say(
            "The two are told apart, but which is the child? Your answer holds for the whole recording."
        ),
        "identity_unclear": say("Somebody here looks like both of them, or like neither."),
        "close_contact": say("The two are so close together that they may have been confused."),
    }
    key = [spell[name] for name in _SPELL_KEY]
    answers = [
        _button(say("The labels are right"), "primary", action="confirm", spell=key),
        _button(say("Swap child and therapist"), "primary", action="swap", spell=key),
        _button(say("Leave this spell out"), action="ignore", spell=key)
        if spell["reason"] != reviews.WHOLE_CAMERA
        else None,
    ]
    steps = [
        dcc.Link("‹ " + say("Previous"), _address(previous), className="button"),
        html.Span(f"{place + 1} / {spells.height}"),
        dcc.Link(say("Next") + " ›", _address(following), className="button"),
    ]
    bar = html.Div(
        [html.Div(answers, className="actions"), html.Div(steps, className="actions")], className="transport"
    )
    return parts.card(_where(spell), *_pictures(visit, spell), bar, note=reasons[spell["reason"]])


def _queue_card(say: Wording, spells: pl.DataFrame) -> Part:
    spells = spells.head(grid.MOST_ROWS + 1)
    rows = spells.with_columns(pl.Series(grid.GO, [_address(spell) for spell in spells.to_dicts()]))
    columns = [
        grid.link("session_id", say("Session")),
        grid.text("camera", say("Camera")),
        *(
            grid.number(field, title, valueFormatter={"function": "formatClock(params.value)"})
            for field, title in (("start_s", say("From")), ("end_s", say("To")))
        ),
        grid.text("reason", say("Reason"), 200),
        grid.share("confidence", say("Confidence")),
    ]
    return parts.card(say("To review"), grid.table(say, "review", grid.named(say, rows, "reason"), columns))


def render(visit: Visit) -> Part:
    say, decided = visit.say, reviews.decisions(visit.study, visit.db)
    queue = reviews.queue(visit.db, decided)
    spells, waiting = queue.filter(~pl.col("waiting")), queue["waiting"].sum()
    news: list[Part] = []
    if decided.height:
        last = decided.row(-1, named=True)
        news += [say("Last answer: {action}, {where}.", action=say.term(last["action"]), where=_where(last)), " "]
        news += [_button(say("Undo"), undo=last["line"]), " "]
    if waiting:
        wait = say(
            "Spells waiting for their session to be rebuilt: {count}. That happens by itself under playlens up; "
            "otherwise run playlens run.",
            count=waiting,
        )
        news.append(wait)
    done = parts.empty_page(
        say("Nothing to review"), say("When playlens is unsure who is who, the spell will appear here.")
    )
    return [
        parts.heading(say("Review"), say("Are the labels on the right people? Each answer is saved to reviews.csv.")),
        parts.simulated_notice(cautions.simulation(say, spells.unique("session_id")["simulated"])),
        dcc.Store(id="decision"),
        html.Div(id="refusal"),
        *([_question(visit, spells, _place(visit, queue))] if spells.height else [done]),
        parts.notice(*news, kind="news") if news else None,
        _queue_card(say, spells) if spells.height else None,
    ]


def _decide(study: Study, decision: dict[str, Any]) -> None:
    """Does nothing when the page was out of date, so that a second click or tab never swaps twice."""
    with reviews.lock(study), connect(study) as db:
        decided = reviews.decisions(study, db)
        if "undo" in decision:
            if decided.height and decided["line"][-1] == decision["undo"]:
                reviews.take_back(study, decision["undo"])
            return
        spells = reviews.queue(db, decided).filter(
            waiting=False, **dict(zip(_SPELL_KEY, decision["spell"], strict=True))
        )
        if spells.height and decision["action"] in reviews.ACTIONS:
            reviews.append(study, spells.row(0, named=True), decision["action"])


def register(app: Dash, study: Study) -> None:
    @app.callback(Input("decision", "data"))
    def decide(decision: dict[str, Any] | None) -> None:
        try:
            if decision:
                _decide(study, decision)
                set_props("decided", {"data": time.time()})
        except (PlaylensError, OSError) as error:
            refusal = wording()("The answer was not saved. {cause}", cause=study.shorten(error))
            set_props("refusal", {"children": parts.notice(refusal)})
