"""One session or segment, moment by moment."""

import polars as pl
from dash import dcc, html

from playlens.dashboard import grid, parts, play_charts, player
from playlens.dashboard.parts import Part
from playlens.dashboard.visit import Visit, address
from playlens.presenting import cautions, labels
from playlens.presenting.palette import ESTIMATE, UNTRUSTED
from playlens.presenting.peaks import peaks
from playlens.presenting.play import Play
from playlens.presenting.queries import Row, guesswork_scales, in_scale_order
from playlens.presenting.wording import Wording
from playlens.readers.times import clock
from playlens.tables.schema import PEOPLE


def _choose(visit: Visit, everyone: pl.DataFrame, child_id: str) -> tuple[Play, list[Part]]:
    """The play that the address names, or else the child's latest, and the controls that choose another."""
    say, children = visit.say, {each: each for each in everyone["child_id"]}
    sessions = {
        session_id: str(number) + (f" · {say.day(day)}" if day else "")
        for session_id, number, day in everyone.filter(child_id=child_id)[
            "session_id", "session_no", "session_date"
        ].rows()
    }
    play = Play(visit.db, visit.choice("session", sessions) or list(sessions)[-1])
    segments = {str(segment["segment_no"]): labels.segment_label(say, segment) for segment in play.segments.to_dicts()}
    cameras = {camera: camera for camera in play.videos["camera"]}
    segment = visit.choice("segment", segments)
    play.segment_no, play.camera = None if segment is None else int(segment), visit.choice("camera", cameras)
    return play, [
        parts.picker(say, say("Child"), "child", children, child_id, clears="session segment camera t"),
        parts.picker(say, say("Session"), "session", sessions, play.session_id, clears="segment camera t"),
        parts.picker(say, say("Segment"), "segment", segments, segment, say("The whole session"), clears="t"),
        parts.picker(say, say("Camera"), "camera", cameras, play.camera, say("All")) if cameras else None,
    ]


def _moment(content: list[Part], t_s: float | None) -> Part:
    if t_s is None:
        return html.Span(content, className="chip")
    return html.Button(content, className="chip seek", value=f"{t_s:.2f}", title=clock(t_s))


def _timeline(say: Wording, play: Play, t_s: float | None) -> Part:
    lanes = play.lanes(say)
    untimed = [] if play.turns["t_s"].count() else play.word_lanes(say, "utterance_no")
    body = [play_charts.timeline(say, play, lanes, t_s)] if lanes else []
    if found := peaks(say, play):
        moments = [_moment([name, html.Small(f" {clock(at_s)}")], at_s) for name, at_s in found.items()]
        body.append(html.Div([html.B(say("The child's peaks")), *moments], className="peaks"))
    if untimed:
        reason = say("The transcript has no times, so its turns are shown in order.")
        body += [html.P(reason, className="note"), play_charts.untimed_words(say, untimed)]
    note = cautions.timeline_key(say)
    if play.step_s > 1 and any(lane.joined for lane in lanes):
        note += " " + say("Lines are means over {seconds} s.", seconds=play.step_s)
    advice = say("Nothing was observed here. Choose another segment, or add video or a transcript to the session.")
    return parts.card(say("Timeline"), *body or [parts.nothing(advice)], note=note if body else None)


def _transcript(say: Wording, play: Play) -> Part:
    if play.turns.is_empty():
        return parts.card(
            say("Transcript"),
            parts.nothing(
                say("Nothing was transcribed here. A transcript goes in the session's folder, as transcript.txt.")
            ),
        )
    times = pl.Series("time", [None if t_s is None else clock(t_s) for t_s in play.turns["t_s"]], pl.String)
    rows = play.turns.with_columns(times, pl.col("t_s").alias(grid.GO), simulated=play.session["simulated"])
    columns = [
        grid.fixed(grid.link("time", say("Time"), 76, sortable=False)),
        grid.fixed(grid.text("role", say("Speaker"), 100)),
        grid.prose("text", say("Said"), 160),
        *(grid.download_only(signal, say.term(signal)) for signal in ("valence", "arousal")),
    ]
    return parts.card(say("Transcript"), grid.table(say, "transcript", grid.named(say, rows, "role"), columns, 7))


def _word(say: Wording, word: Row) -> Part:
    times = f" ×{word['times']}" if word["times"] > 1 else ""
    return _moment([labels.word_label(say, word), html.Small(f" {say.number(word['value'], 2)}{times}")], word["t_s"])


def _words(say: Wording, play: Play) -> Part:
    kinds, found = labels.word_lists(say), 0
    cells: list[Part] = [html.Span(), *(html.B(title) for title, *_ in kinds)]
    for role in PEOPLE:
        lists = [play.extreme_words(role, signal, highest) for _, signal, highest in kinds]
        cells.append(parts.role_label(say, role))
        cells += [html.Div([_word(say, word) for word in words] or "–") for words in lists]
        found += sum(map(len, lists))
    body = html.Div(cells, className="words") if found else parts.nothing(say("No word here is in the lexicon."))
    return parts.card(say("Highest and lowest words"), body) if play.turns.height else None


def _scores(say: Wording, play: Play) -> Part:
    if play.scores.is_empty():
        return parts.card(say("CPTI scores"), parts.nothing(cautions.no_scores(say)))
    order = pl.col("scale").cast(pl.Enum(in_scale_order(play.scores["scale"])))
    rows = play.scores.sort("segment_no", order).with_columns(pl.col("simulated").fill_null(play.session["simulated"]))
    rows = rows.with_columns(verdict=pl.Series([cautions.verdict(say, beats) for beats in rows["beats_baseline"]]))
    colours = {"trusted": ESTIMATE, "untrusted": UNTRUSTED}
    columns = [
        grid.number("segment_no", say("Segment")),
        grid.text("scale", say("Scale")),
        {"headerName": "0 – 5", "width": 230, "cellRenderer": "Score", "cellRendererParams": colours, "filter": False},
        grid.number("score", say("Clinicians' scores"), 1),
        grid.number("predicted", say("Estimate"), 1),
        grid.number("lower", say("90% interval from"), 1),
        grid.number("upper", say("90% interval to"), 1),
        grid.text("verdict", say("The model is"), 200),
    ]
    guesswork = guesswork_scales(play.scores)
    caution = parts.notice(cautions.guesswork(say, guesswork)) if guesswork else None
    table = grid.table(say, "scores", grid.named(say, rows, "scale"), columns)
    return parts.card(say("CPTI scores"), caution, table, note=cautions.score_key(say))


def _synchrony(say: Wording, play: Play) -> Part:
    found = {
        f"{say('Segment {number}', number=row['segment_no'])} · {say.term(row['signal'])}": cautions.synchrony(say, row)
        for row in play.synchrony.to_dicts()
    }
    return parts.card(say("Synchrony"), parts.facts(found)) if found else None


def render(visit: Visit) -> Part:
    say = visit.say
    everyone = visit.fetch("FROM sessions ORDER BY child_id, session_no")
    if everyone.is_empty():
        return parts.no_sessions(say)
    kind = "session" if "session" in visit.asked else "child"
    wanted = visit.asked.get(kind, everyone["child_id"][0])
    if (found := everyone.filter(pl.col(f"{kind}_id") == wanted)).is_empty():
        return parts.not_found(say, wanted)
    play, controls = _choose(visit, everyone, found["child_id"][0])
    session, spells = play.session, play.doubtful_spells.height
    actions = [
        dcc.Link(say("Across treatment"), address("/child", child=session["child_id"]), className="button"),
        html.A(say("Report"), href=address("/report", session=play.session_id), target="_blank", className="button"),
    ]
    to_review = dcc.Link(say("Review"), address("/review", session=play.session_id))
    affect = [None, None]
    if play.faces.height or play.turns["valence"].count():
        affect[0] = parts.card(say("Circumplex"), play_charts.circumplex(say, play))
    if play.faces.height:
        affect[1] = parts.card(
            say("Expressions"), play_charts.expressions(say, play), note=labels.faces_seen(say, play)
        )
    elif play.videos.height:
        affect[1] = parts.card(say("Expressions"), parts.nothing(say("No face could be read.")))
    lead = " · ".join(
        filter(None, [session["session_date"] and say.day(session["session_date"]), session["therapist_id"]])
    )
    return [
        parts.heading(
            f"{session['child_id']} · {say('Session {number}', number=session['session_no'])}",
            lead,
            *controls,
            *actions,
        ),
        parts.simulated_notice(play.simulation(say)),
        parts.notice(cautions.unfinished(say, session)) if session["status"] in ("failed", "pending") else None,
        parts.notice(cautions.doubtful(say, spells), " ", to_review) if spells else None,
        parts.columns(
            _timeline(say, play, player.asked_time(visit)),
            html.Div([player.panel(visit, play), _transcript(say, play)]),
            kind="with-side",
        ),
        _words(say, play),
        parts.columns(*affect, _synchrony(say, play), kind="affect"),
        _scores(say, play),
    ]
