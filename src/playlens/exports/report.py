"""One printable page about a session: no script, no picture of anybody, and nothing to fetch."""

import math
from datetime import date
from functools import cache
from pathlib import Path

import jinja2

from playlens.presenting import cautions, labels, palette
from playlens.presenting.peaks import peaks
from playlens.presenting.play import Lane, Play
from playlens.presenting.queries import Connection, fetch, guesswork_scales, in_scale_order
from playlens.presenting.wording import Wording
from playlens.readers.times import clock
from playlens.store.files import write_bytes
from playlens.tables.face import EXPRESSIONS
from playlens.tables.schema import PEOPLE

WIDTH, LANE_HEIGHT = 680, 40
WARNINGS_SHOWN = 3
SEGMENTS_ACROSS = 3
# In lines of text: an A4 sheet, and what every full report has besides its scores, synchrony and warnings.
_SHEET_LINES, _FIXED_LINES = 62, 56


@cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals |= {
        "cautions": cautions,
        "palette": palette,
        "people": PEOPLE,
        "clock": clock,
        "labels": labels,
        "expressions": EXPRESSIONS,
        "width": WIDTH,
        "lane_height": LANE_HEIGHT,
        "segments_across": SEGMENTS_ACROSS,
    }
    return environment.get_template("report.html")


def _path(lane: Lane, role: str, span: tuple[float, float]) -> str:
    """An SVG path that lifts the pen over gaps. A point alone is a stroke of no length, which the cap makes a dot."""
    high = lane.top
    low = -high if lane.signed else 0.0
    strokes, pen_down = [], False
    for t_s, value in lane.points[role].select("t_s", "value").iter_rows():
        if value is not None:
            x, y = WIDTH * (t_s - span[0]) / (span[1] - span[0]), LANE_HEIGHT * (high - value) / (high - low)
            strokes.append(f"L{x:.1f} {y:.1f}" if pen_down else f"M{x:.1f} {y:.1f}h0")
        pen_down = lane.joined and value is not None
    return "".join(strokes)


def render_report(db: Connection, session_id: str, language: str) -> str:
    play, say = Play(db, session_id), Wording(language)
    session = play.session
    lanes = [
        {"lane": lane, "paths": {role: _path(lane, role, play.span) for role in PEOPLE}} for lane in play.lanes(say)
    ]
    warnings = fetch(
        db,
        """SELECT DISTINCT asset || ': ' || coalesce(detail, expectation) AS warning FROM quality_results
           WHERE session_id = $session AND NOT passed AND severity = 'warn' ORDER BY ALL""",
        session=session_id,
    )["warning"]
    scales = in_scale_order(play.scores["scale"])
    scored_segments = play.segments.join(play.scores, on="segment_no", how="semi", maintain_order="left")
    lines = _FIXED_LINES + (len(scales) + 1) * math.ceil(scored_segments.height / SEGMENTS_ACROSS)
    lines += play.synchrony["segment_no"].n_unique() + min(len(warnings), WARNINGS_SHOWN + 1)
    return _template().render(
        print_zoom=max(0.6, min(1, _SHEET_LINES / lines)),
        today=date.today(),
        peaks=peaks(say, play),
        say=say,
        play=play,
        session=session,
        child=fetch(db, "FROM children WHERE child_id = $child", child=session["child_id"]).row(0, named=True),
        scales=scales,
        scores={(row["segment_no"], row["scale"]): row for row in play.scores.to_dicts()},
        segments=play.segments.to_dicts(),
        scored_segments=scored_segments.to_dicts(),
        guesswork=guesswork_scales(play.scores),
        lanes=lanes,
        ticks=labels.tick_times(*play.span),
        shares={role: play.emotion_shares(role) for role in PEOPLE},
        warnings=warnings.head(WARNINGS_SHOWN).to_list(),
        more_warnings=len(warnings) - WARNINGS_SHOWN,
    )


def write_report(db: Connection, session_id: str, out: Path, language: str) -> None:
    write_bytes(out, render_report(db, session_id, language).encode(), durable=False)
