"""How far the models can be trusted, and what went wrong in processing."""

import polars as pl

from playlens.dashboard import charts, grid, parts
from playlens.dashboard.parts import Part
from playlens.dashboard.visit import Visit, address
from playlens.presenting import cautions
from playlens.presenting.feature_names import features_title, inputs_title
from playlens.presenting.palette import ESTIMATE, INK, UNTRUSTED
from playlens.presenting.queries import in_scale_order
from playlens.presenting.wording import Wording
from playlens.tables.inputs import STATUSES
from playlens.tables.learning import SIGNIFICANCE
from playlens.tables.schema import SCALES

_IN_SCALE_ORDER = pl.col("scale").cast(pl.Enum(SCALES))


def _error_chart(say: Wording, models: pl.DataFrame) -> Part:
    def dots(rows: pl.DataFrame, value: str, name: str, **marker: object) -> charts.Spec:
        places = {"x": rows[value].to_list(), "y": [say.term(scale) for scale in rows["scale"]]}
        look = {"marker": {"size": 11} | marker, "hovertemplate": "%{x:.2f}<extra></extra>"}
        return places | look | {"name": name, "mode": "markers"}

    traces = []
    for beats, colour, symbol in ((True, ESTIMATE, "circle"), (False, UNTRUSTED, "circle-open")):
        rows = models.filter(beats_baseline=beats)
        reach = {
            "array": (rows["upper"] - rows["mse"]).to_list(),
            "arrayminus": (rows["mse"] - rows["lower"]).to_list(),
        }
        bars = {"error_x": reach | {"color": colour, "thickness": 1.5, "width": 4}}
        traces.append(dots(rows, "mse", cautions.verdict(say, beats), color=colour, symbol=symbol) | bars)
    traces.append(
        dots(models, "baseline_mse", say.term("mean"), symbol="line-ns", size=18, line={"width": 3, "color": INK})
    )
    scales = [say.term(scale) for scale in models["scale"]]
    y_axis = charts.axis(categoryorder="array", categoryarray=scales, range=[len(scales) - 0.5, -0.5], ticksuffix="  ")
    title = {
        "text": say("Squared error on children that the model had not seen, with its 95% interval. Lower is better.")
    }
    x_axis = charts.axis(rangemode="tozero", title=title)
    return charts.chart(say, "errors", traces, 100 + 38 * len(scales), xaxis=x_axis, yaxis=y_axis)


def _models_card(say: Wording, models: pl.DataFrame) -> Part:
    if models.is_empty():
        return parts.card(say("Models against guessing"), parts.nothing(cautions.no_scores(say)))
    trained = models.drop_nulls("mse")
    verdicts = [
        cautions.verdict(say, beats if mse is not None else None)
        for mse, beats in models["mse", "beats_baseline"].rows()
    ]
    rows = models.with_columns(verdict=pl.Series(verdicts))
    columns = [
        grid.text("scale", say("Scale")),
        grid.text("verdict", say("The model is"), 190),
        grid.number("mse", say.term("mse"), 2),
        grid.number("baseline_mse", say.term("mean"), 2, 115),
        grid.p_value("p_value", "p", 75),
        grid.share("interval_coverage", say("Scores within the 90% interval"), 140),
        grid.number("n_children", say("Children")),
        grid.number("n_segments", say("Segments"), width=105),
        # Where there is no model, the note says why.
        (grid.prose if trained.height < models.height else grid.download_only)("note", say("Note")),
    ]
    chart = _error_chart(say, trained) if trained.height else None
    note = say("A model is worth using only if it errs less than always guessing the average score, by more than luck.")
    return parts.card(
        say("Models against guessing"),
        chart,
        grid.table(say, "models", grid.named(say, rows, "scale"), columns),
        note=note,
    )


def _scale_cards(visit: Visit, scales: list[str]) -> list[Part]:
    """Every model tried for one scale, and its correlations."""
    say, scale = visit.say, visit.choice("scale", scales) or scales[0]
    tried = visit.fetch(
        # The model in use is one test, whose p needs no correction.
        """SELECT * REPLACE (coalesce(q_value, if(learner = 'selected', p_value, NULL)) AS q_value),
                  if(metric = 'mse', baseline - value, value - baseline) AS gain
           FROM model_scores WHERE target = $scale
           ORDER BY task DESC, learner != 'selected', gain DESC, learner, modalities, pooling""",
        scale=scale,
    )
    correlations = visit.fetch(
        "FROM feature_correlations WHERE scale = $scale ORDER BY abs(r) DESC, feature", scale=scale
    )
    corrected = grid.p_value("q_value", say("Corrected p"))
    model_columns = [
        grid.text("learner", say("Learner"), 175),
        grid.text("modalities", say("Inputs"), 300, tooltipField="modalities"),
        grid.text("pooling", say("Faces averaged"), 110),
        grid.text("metric", say("Measure"), 105),
        grid.number("value", say("Value"), 2, 60),
        grid.number("lower", say("95% interval from"), 2, 80),
        grid.number("upper", say("95% interval to"), 2, 80),
        grid.number("baseline", say("Baseline"), 2, 75),
        corrected,
        grid.text("verdict", say("The model is"), 195),
    ]
    correlation_columns = [
        grid.prose("title", say("Feature"), 620),
        grid.number("r", "r", 2),
        grid.number("n", say("Segments")),
        grid.p_value("p_value", "p"),
        corrected,
        grid.text("holds", say("Beyond chance"), 110),
        grid.download_only("feature", say("Name in the warehouse")),
    ]
    too_few = parts.nothing(say("Too few children have scores on this scale. Add more to cpti.csv."))
    luck = say("The best of many is partly luck, so trust only rows whose corrected p is below 0.05.")
    holds = pl.col("q_value") < SIGNIFICANCE
    verdicts = {beats: cautions.verdict(say, beats) for beats in (True, False)}
    tried = grid.named(say, tried, "learner", "pooling", "metric").with_columns(
        modalities=pl.Series([inputs_title(say, each) for each in tried["modalities"]], dtype=pl.String),
        verdict=(holds & (pl.col("gain") > 0)).replace_strict(verdicts),
    )
    correlations = correlations.with_columns(
        title=pl.Series([features_title(say, each) for each in correlations["feature"]], dtype=pl.String),
        holds=holds.replace_strict({True: say("Yes"), False: say("No")}),
    )
    return [
        parts.controls(parts.picker(say, say("Scale"), "scale", {each: say.term(each) for each in scales}, scale)),
        *(
            parts.card(
                f"{title}: {say.term(scale)}",
                grid.table(say, name, rows, columns, 8) if rows.height else too_few,
                note=luck,
            )
            for title, name, rows, columns in (
                (say("Every model tried"), "model-scores", tried, model_columns),
                (say("Correlations"), "correlations", correlations, correlation_columns),
            )
        ),
    ]


def _agreement_card(visit: Visit) -> Part:
    say, rows = visit.say, visit.fetch("FROM rater_agreement").sort(_IN_SCALE_ORDER)
    if rows.is_empty():
        advice = say("This needs segments that two raters scored. Name the rater of each row in cpti.csv.")
        return parts.card(say("Rater agreement"), parts.nothing(advice))
    columns = [
        grid.text("scale", say("Scale")),
        grid.number("icc", "ICC", 2),
        grid.number("lower", say("95% interval from"), 2),
        grid.number("upper", say("95% interval to"), 2),
        grid.number("icc_of_mean", say("ICC of the raters' mean"), 2),
        grid.number("n_raters", say("Raters")),
        grid.number("n_segments", say("Segments")),
    ]
    note = say("An ICC of 1 is full agreement, and 0 is none.")
    return parts.card(
        say("Rater agreement"), grid.table(say, "agreement", grid.named(say, rows, "scale"), columns), note=note
    )


def _failures_card(say: Wording, failed: pl.DataFrame) -> Part:
    if failed.is_empty():
        return parts.card(say("Failed sessions"), parts.nothing(say("No session has failed.")))
    rows = failed.with_columns(pl.Series(grid.GO, [address("/play", session=each) for each in failed["session_id"]]))
    columns = [
        grid.link("session_id", say("Session")),
        grid.day("session_date", say("Date")),
        grid.prose("problem", say("Cause"), 800),
    ]
    note = say("Mend the file that is named. The session is then rebuilt under playlens up, or by playlens run.")
    return parts.card(say("Failed sessions"), grid.table(say, "failed-sessions", rows, columns), note=note)


def _checks_card(visit: Visit) -> Part:
    say = visit.say
    rows = visit.fetch("""
        SELECT severity, session_id, asset, expectation, detail, simulated
        FROM quality_results LEFT JOIN sessions USING (session_id) WHERE NOT passed
        UNION ALL BY NAME SELECT severity, problem AS detail FROM input_problems
        WHERE problem NOT IN (SELECT detail FROM quality_results WHERE detail IS NOT NULL AND NOT passed)
        ORDER BY severity, session_id NULLS FIRST, asset, expectation, detail""")
    if rows.is_empty():
        return parts.card(say("Failed checks"), parts.nothing(say("No check has failed.")))
    columns = [
        grid.text("severity", say("Severity"), 100),
        grid.text("session_id", say("Session"), 100),
        grid.text("asset", say("Table"), 140),
        grid.prose("expectation", say("Expected"), 300),
        grid.prose("detail", say("Found"), 520),
    ]
    note = say("An error stops its session; a warning does not.")
    table = grid.table(say, "failed-checks", grid.named(say, rows, "severity"), columns)
    return parts.card(say("Failed checks"), table, note=note)


def render(visit: Visit) -> Part:
    say, sessions = visit.say, visit.fetch("FROM sessions ORDER BY child_id, session_no")
    models = visit.fetch("""
        SELECT regressors.*, lower, upper FROM regressors
        LEFT JOIN model_scores ON target = scale AND model_scores.learner = 'selected' AND metric = 'mse'
    """).sort(_IN_SCALE_ORDER)
    counts = {say("Children"): sessions["child_id"].n_unique(), say("Sessions"): sessions.height}
    counts |= {say.term(status): sessions.filter(status=status).height for status in STATUSES}
    return [
        parts.heading(
            say("Study"), say("How far the estimates can be trusted, and what needs mending."), parts.facts(counts)
        ),
        parts.simulated_notice(cautions.simulation(say, sessions["simulated"], models["simulated"].any())),
        _models_card(say, models),
        _failures_card(say, sessions.filter(status="failed")),
        _checks_card(visit),
        _agreement_card(visit),
        *(_scale_cards(visit, in_scale_order(models["scale"])) if models.height else []),
    ]
