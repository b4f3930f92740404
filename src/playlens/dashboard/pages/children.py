"""Everyone in treatment: where each child began, the mean since, the trend, and how much was recorded."""

from datetime import date

import polars as pl

from playlens.dashboard import grid, parts
from playlens.dashboard.parts import Part
from playlens.dashboard.visit import Visit, address
from playlens.presenting import cautions
from playlens.presenting.palette import ESTIMATE, INK, UNTRUSTED
from playlens.presenting.queries import in_scale_order
from playlens.presenting.wording import Wording

_SCORES = {
    "model": "SELECT session_id, scale, avg(predicted) AS score, bool_and(beats_baseline) AS trusted "
    "FROM cpti_predictions GROUP BY ALL",
    "clinicians": "SELECT session_id, scale, avg(score) AS score, true AS trusted FROM ("
    "SELECT session_id, segment_no, scale, avg(score) AS score FROM cpti_labels GROUP BY ALL) GROUP BY ALL",
}


def _asked_day(visit: Visit, name: str) -> date | None:
    try:
        return date.fromisoformat(visit.asked.get(name, ""))
    except ValueError:
        return None


def _filtered(visit: Visit, sessions: pl.DataFrame) -> tuple[pl.DataFrame, list[Part]]:
    """The sessions that pass the filters, and the filters' controls."""
    say, controls, kept = visit.say, [], sessions
    for name, label, within in (("from", say("From"), pl.Expr.ge), ("to", say("To"), pl.Expr.le)):
        if day := _asked_day(visit, name):
            kept = kept.filter(within(pl.col("session_date"), day))
        controls.append(parts.day_picker(label, name, day.isoformat() if day else None))
    for name, label, column, wording in (
        ("therapist", say("Therapist"), "therapist_id", str),
        ("diagnosis", say("Diagnosis"), "diagnosis", say.term),
    ):
        options = {value: wording(value) for value in sessions[column].drop_nulls().unique().sort()}
        if value := visit.choice(name, options):
            kept = kept.filter(pl.col(column) == value)
        controls.append(parts.picker(say, label, name, options, value, say("All")))
    return kept, controls


def _rows(say: Wording, sessions: pl.DataFrame, scores: pl.DataFrame) -> pl.DataFrame:
    rows = sessions.group_by("child_id", maintain_order=True).agg(
        pl.col("age", "diagnosis").first(),
        pl.col("has_video", "has_transcript", "has_scores", "faces").mean(),
        pl.col("simulated").any(),
        therapist=pl.col("therapist_id").drop_nulls().unique(maintain_order=True).str.join(", "),
        sessions=pl.len(),
        last=pl.col("session_date").max(),
    )
    x, y = pl.col("session_no"), pl.col("score")
    slope = pl.when(pl.len() > 1).then(pl.cov(x, y) / x.var())
    for (scale,), of_scale in scores.sort("session_no").group_by("scale", maintain_order=True):
        summary = of_scale.group_by("child_id").agg(
            y.first().alias(f"{scale}_first"),
            y.mean().alias(f"{scale}_mean"),
            (slope * (x.max() - x.min())).alias(f"{scale}_change"),
            x.alias(f"{scale}_x"),
            y.round(2).alias(f"{scale}_y"),
        )
        rows = rows.join(summary, on="child_id", how="left", maintain_order="left")
    rows = rows.with_columns(pl.Series(grid.GO, [address("/child", child=child) for child in rows["child_id"]]))
    return grid.named(say, rows, "diagnosis")


def _scale_columns(say: Wording, scale: str, colour: str) -> list[grid.ColumnSpec]:
    title = cautions.scale_title(say, scale, colour == UNTRUSTED)
    words = [say("first"), say("mean")]
    drawn = {"cellRenderer": "Trend", "cellRendererParams": {"scale": scale, "colour": colour, "words": words}}
    return [
        grid.download_only(f"{scale}_first", f"{title}: {say('first session')}"),
        grid.number(f"{scale}_mean", title, 1, 130, context=f"{title}: {say('mean')}", **drawn),
        grid.download_only(f"{scale}_change", f"{title}: {say('change along the trend line')}"),
    ]


def render(visit: Visit) -> Part:
    say, everyone = visit.say, visit.sessions()
    if everyone.is_empty():
        return parts.no_sessions(say)
    sessions, controls = _filtered(visit, everyone)
    sources = {"model": say("The model's estimates"), "clinicians": say("Clinicians' scores")}
    estimated = visit.fetch("SELECT DISTINCT simulated FROM cpti_predictions")["simulated"]
    source = visit.choice("scores", sources) or ("model" if len(estimated) else "clinicians")
    scores = visit.fetch(_SCORES[source]).join(sessions.select("session_id", "child_id", "session_no"), on="session_id")
    guesswork = in_scale_order(scores.filter(~pl.col("trusted"))["scale"])
    rows = _rows(say, sessions, scores)

    columns = [
        grid.fixed(grid.link("child_id", say("Child"), 76, pinned="left")),
        grid.number("age", say("Age"), width=46, valueFormatter={"function": "formatNumber(params.value)"}),
        grid.text("diagnosis", say("Diagnosis"), 100),
        grid.text("therapist", say("Therapist"), 80),
        grid.number("sessions", say("Sessions"), width=72),
        grid.day("last", say("Latest")),
    ]
    for scale in in_scale_order(scores["scale"]):
        colour = UNTRUSTED if scale in guesswork else ESTIMATE if source == "model" else INK
        columns += _scale_columns(say, scale, colour)
    columns += [
        grid.share("has_video", say("With video"), 64),
        grid.share("faces", say("Faces seen"), 64),
        grid.share("has_transcript", say("With transcript"), 76),
        grid.share("has_scores", say("Scored"), 62),
    ]
    key = say(
        "Scores run from 0 to 5: the first session's, the mean of all, and each session with the trend line. "
        "Click a child for more."
    )
    body = grid.table(say, "children", rows, columns, rows_shown=13, row_px=44)
    if rows.is_empty():
        body = parts.nothing(say("No session matches. Widen the filters; a session's date comes from session.toml."))
    lead = say("Children: {children} · Sessions: {sessions}", children=rows.height, sessions=sessions.height)
    return [
        parts.heading(
            say("Children"), lead, *controls, parts.picker(say, say("CPTI scores"), "scores", sources, source)
        ),
        parts.simulated_notice(cautions.simulation(say, sessions["simulated"], source == "model" and estimated.any())),
        parts.notice(cautions.guesswork(say, guesswork)) if guesswork else None,
        parts.card(sources[source], body, note=key if scores.height or rows.is_empty() else cautions.no_scores(say)),
    ]
