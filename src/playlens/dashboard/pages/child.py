"""One child across treatment."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl
from dash import dcc, html

from playlens.dashboard import charts, grid, parts, trends
from playlens.dashboard.charts import Spec
from playlens.dashboard.parts import Part
from playlens.dashboard.visit import Visit, address
from playlens.presenting import cautions
from playlens.presenting.palette import ALERT, ESTIMATE, INK, UNTRUSTED
from playlens.presenting.queries import guesswork_scales, in_scale_order, segment_scores
from playlens.presenting.wording import UNKNOWN, Wording
from playlens.tables.movement import SIGNALS
from playlens.tables.schema import PEOPLE


def _title(say: Wording, measure: str) -> str:
    """Of a scale, or of one of the measures in `trends`."""
    kind, signal = measure.split("_")[0], say.term("valence" if "valence" in measure else "arousal")
    if measure == trends.HAPPY:
        return say("Happy faces")
    titles = {"face": say("Face: {signal}", signal=signal), "text": say("Words: {signal}", signal=signal)}
    return titles.get(kind, say.term(kind))


@dataclass
class Treatment:
    visit: Visit
    sessions: pl.DataFrame  # with the address of each

    def _numbered(self, rows: pl.DataFrame) -> pl.DataFrame:
        return rows.join(self.sessions.select("session_id", "session_no", grid.GO), on="session_id").sort(pl.all())

    @cached_property
    def scores(self) -> pl.DataFrame:
        return self._numbered(segment_scores(self.visit.db, self.sessions["session_id"].to_list()))

    @cached_property
    def estimates(self) -> pl.DataFrame:
        by_session = self.scores.drop_nulls("predicted").group_by("session_id", measure="scale")
        return self._numbered(by_session.agg(pl.col("lower", "upper").mean(), value=pl.col("predicted").mean()))

    @cached_property
    def measures(self) -> pl.DataFrame:
        return self._numbered(trends.measures(self.visit.db, self.sessions["session_id"].to_list()))

    @cached_property
    def unusual(self) -> pl.DataFrame:
        trusted = self.estimates.filter(~pl.col("measure").is_in(guesswork_scales(self.scores)))
        seen = self.measures.filter(pl.col("coverage") >= trends.LEAST_COVERAGE, role="child")
        series = pl.concat(rows.select("measure", "session_no", "value", grid.GO) for rows in (trusted, seen))
        return trends.unusual(series.sort("session_no", "measure"))

    def points(self, rows: pl.DataFrame, value: str = "value") -> Spec:
        """With a gap at each session that lacks the value."""
        every = self.sessions.select("session_no", grid.GO).join(rows, on="session_no", how="left").sort("session_no")
        return {
            "x": every["session_no"].to_list(),
            "y": every[value].round(3).to_list(),
            "customdata": every[grid.GO].to_list(),
            "hovertemplate": self.visit.say("Session {number}", number="%{x}") + ": %{y:.2f}<extra></extra>",
            "mode": "lines+markers",
        }

    def rings(self, measure: str) -> Spec:
        ring = {"symbol": "circle-open", "size": 15, "color": ALERT, "line": {"width": 2}}
        rows = self.unusual.filter(measure=measure)
        marked = {"name": self.visit.say("Unusual session"), "mode": "markers", "marker": ring, "cliponaxis": False}
        return self.points(rows) | marked | ({} if rows.height else {"name": None, "showlegend": False})

    def panels(self, name: str, contents: list[tuple[str, list[Spec], Spec]], across: int, panel_px: int) -> Part:
        say, numbers = self.visit.say, self.sessions["session_no"]
        x_axis = {"title": {"text": say("Session")}, "showgrid": False, "zeroline": False}
        x_axis |= {
            "range": [numbers[0] - 0.8, numbers[-1] + 0.8],
            "dtick": 1 if numbers[-1] - numbers[0] < 12 else None,
        }
        return charts.panels(say, name, contents, x_axis, min(across, len(contents)), panel_px)


def _scale_panel(treatment: Treatment, scale: str, guesswork: bool) -> tuple[str, list[Spec], Spec]:
    say, estimates = treatment.visit.say, treatment.estimates.filter(measure=scale)
    colour = UNTRUSTED if guesswork else ESTIMATE
    # A bar per session, not a band: nothing is claimed about the weeks between.
    interval = {
        "type": "bar",
        "name": say("90% interval"),
        "x": estimates["session_no"].to_list(),
        "base": estimates["lower"].round(2).to_list(),
        "y": (estimates["upper"] - estimates["lower"]).round(2).to_list(),
        "width": 0.7,
        "marker": {"color": colour},
        "opacity": 0.16,
        "hoverinfo": "skip",
    }
    line = treatment.points(estimates) | {
        "name": cautions.verdict(say, False) if guesswork else say("Estimate"),
        "line": {"color": colour, "width": 2, "dash": "dot" if guesswork else "solid"},
        "marker": {"size": 6, "symbol": "circle-open" if guesswork else "circle"},
    }
    scored = treatment.points(treatment.scores.filter(scale=scale), "score") | {
        "name": say("Clinicians' scores"),
        "mode": "markers",
        "marker": {"symbol": "diamond", "size": 9, "color": INK, "line": {"color": "white", "width": 1}},
        "cliponaxis": False,
    }
    title = cautions.scale_title(say, scale, guesswork)
    traces = [line, interval, scored, treatment.rings(scale)] if estimates.height else [scored]
    return title, traces, {"range": [0, 5.05], "dtick": 1}


def _scores_card(treatment: Treatment) -> Part:
    say, scores = treatment.visit.say, treatment.scores
    if scores.is_empty():
        return parts.card(say("CPTI scores"), parts.nothing(cautions.no_scores(say)))
    guesswork = guesswork_scales(scores)
    contents = [_scale_panel(treatment, scale, scale in guesswork) for scale in in_scale_order(scores["scale"])]
    note = say("Estimates and intervals are means over a session's play segments. Click a point to open its session.")
    caution = parts.notice(cautions.guesswork(say, guesswork)) if guesswork else None
    return parts.card(say("CPTI scores"), caution, treatment.panels("scores", contents, 2, 220), note=note)


def _measures_card(treatment: Treatment) -> Part:
    say, contents = treatment.visit.say, []
    for measure in trends.MEASURES:
        if (rows := treatment.measures.filter(measure=measure)).height:
            traces = [charts.role_trace(say, role, **treatment.points(rows.filter(role=role))) for role in PEOPLE]
            title, y_axis = _title(say, measure), Spec(rangemode="tozero")
            if measure.startswith("movement"):
                title = say("Movement, in body lengths per second")
            elif measure == trends.HAPPY:
                y_axis["tickformat"] = ".0%"
            else:
                reach = max(0.3, 1.15 * max(rows["value"].abs()))
                y_axis = {"range": [-reach, reach]}
            contents.append((title, [*traces, treatment.rings(measure)], y_axis))
    advice = say("Nothing has been measured yet. Add video or a transcript to this child's sessions.")
    body = (
        treatment.panels("measures", contents, 3 if len(contents) > 2 else 2, 200)
        if contents
        else parts.nothing(advice)
    )
    return parts.card(say("Face, words and movement"), body, note=cautions.timeline_key(say))


def _synchrony_card(treatment: Treatment) -> Part:
    say = treatment.visit.say
    rows = treatment.visit.fetch(
        """SELECT session_no, signal, avg(surrogate_z) AS value FROM synchrony JOIN sessions USING (session_id)
           WHERE child_id = $child AND surrogate_z IS NOT NULL GROUP BY ALL""",
        child=treatment.sessions["child_id"][0],
    )
    if rows.is_empty():
        return parts.card(say("Synchrony"), parts.nothing(say("Synchrony needs video in which both can be seen.")))
    numbers = treatment.sessions["session_no"]
    left, right, z = numbers[0] - 1, numbers[-1] + 1, cautions.CHANCE_Z
    chance: Spec = {
        "x": [left, right, right, left],
        "y": [-z, -z, z, z],
        "fill": "toself",
        "fillcolor": "rgba(90,104,117,.1)",
    }
    chance |= {"mode": "none", "name": say("What chance gives"), "hoverinfo": "skip"}
    look = {"name": say("Synchrony"), "line": {"color": INK, "width": 1.5}, "marker": {"size": 5}}
    contents = [
        (say.term(signal), [chance, treatment.points(rows.filter(signal=signal)) | look], Spec())
        for signal in SIGNALS
        if signal in rows["signal"]
    ]
    note = say("How closely child and therapist follow each other, in standard deviations above chance.")
    return parts.card(say("Synchrony"), treatment.panels("synchrony", contents, 2, 160), note=note)


def _reasons(treatment: Treatment) -> dict[int, str]:
    """By session number, what was unusual."""
    say, reasons = treatment.visit.say, {}
    for (number,), rows in treatment.unusual.group_by("session_no", maintain_order=True):
        sides = zip(rows["measure"], rows["higher"], strict=True)
        reasons[number] = ", ".join(f"{_title(say, name)} {'↑' if higher else '↓'}" for name, higher in sides)
    return reasons


def _sessions_card(treatment: Treatment, reasons: dict[int, str]) -> Part:
    say, guesswork = treatment.visit.say, guesswork_scales(treatment.scores)
    rows = treatment.sessions.with_columns(
        pl.col("has_video", "has_transcript", "has_scores").replace_strict({True: say("Yes"), False: say("No")}),
        unusual=pl.Series([reasons.get(number) for number in treatment.sessions["session_no"]], dtype=pl.String),
    )
    columns = [
        grid.number("session_no", say("Session"), width=90, cellClass="link"),
        grid.day("session_date", say("Date")),
        grid.text("therapist_id", say("Therapist"), 100),
        grid.text("status", say("Status"), 110),
        grid.text("has_video", say("Video"), 80),
        grid.share("faces", say("Faces seen"), 80),
        grid.text("has_transcript", say("Transcript"), 105),
        grid.text("has_scores", say("Scored"), 90),
    ]
    for scale in in_scale_order(treatment.estimates["measure"]):
        values = treatment.estimates.filter(measure=scale).select("session_no", pl.col("value").alias(scale))
        rows = rows.join(values, on="session_no", how="left", maintain_order="left")
        columns.append(grid.number(scale, cautions.scale_title(say, scale, scale in guesswork), 1, 100))
    note = None
    if rows.height < trends.FEWEST_SESSIONS:
        note = say("Unusual sessions are marked once there are {count} sessions.", count=trends.FEWEST_SESSIONS)
    else:
        columns.append(grid.text("unusual", say("Unusual"), 220, tooltipField="unusual"))
    table = grid.table(say, "sessions", grid.named(say, rows, "status"), columns)
    return parts.card(say("Sessions"), table, note=note)


def _facts(say: Wording, sessions: pl.DataFrame) -> Part:
    child, days = sessions.row(0, named=True), sessions["session_date"].drop_nulls().sort()
    return parts.facts(
        {
            say("Age"): say.number(child["age"], None),
            say("Sex"): say.term(child["sex"]),
            say("Diagnosis"): say.term(child["diagnosis"]),
            say("CBCL internalizing"): say.number(child["internalizing"], None),
            say("CBCL externalizing"): say.number(child["externalizing"], None),
            say("Therapist"): ", ".join(sessions["therapist_id"].drop_nulls().unique(maintain_order=True)) or UNKNOWN,
            say("Sessions"): sessions.height,
            say("Dates"): f"{say.day(days[0])} – {say.day(days[-1])}" if len(days) else UNKNOWN,
        }
    )


def render(visit: Visit) -> Part:
    say, everyone = visit.say, visit.sessions()
    if everyone.is_empty():
        return parts.no_sessions(say)
    children = {child_id: child_id for child_id in everyone["child_id"]}
    if (child_id := visit.asked.get("child", everyone["child_id"][0])) not in children:
        return parts.not_found(say, child_id)
    sessions = everyone.filter(child_id=child_id)
    addresses = {n: address("/play", session=each) for n, each in sessions["session_no", "session_id"].rows()}
    treatment = Treatment(visit, sessions.with_columns(pl.Series(grid.GO, list(addresses.values()))))
    reasons = _reasons(treatment)
    links = [
        html.Span([dcc.Link(say("Session {number}", number=n), addresses[n]), f" ({why})"])
        for n, why in sorted(reasons.items())
    ]
    return [
        parts.heading(
            child_id, None, _facts(say, sessions), parts.picker(say, say("Child"), "child", children, child_id)
        ),
        parts.simulated_notice(cautions.simulation(say, sessions["simulated"], treatment.scores["simulated"].any())),
        parts.notice(say("Far from this child's own trend:"), *links, kind="unusual") if links else None,
        _scores_card(treatment),
        _measures_card(treatment),
        _synchrony_card(treatment),
        _sessions_card(treatment, reasons),
    ]
