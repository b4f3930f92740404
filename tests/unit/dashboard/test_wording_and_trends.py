import re
from datetime import date
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest
from support.fabricated_cases import FILMED

import playlens.presenting
from playlens.dashboard import trends
from playlens.presenting import cautions
from playlens.presenting.feature_names import features_title, inputs_title
from playlens.presenting.peaks import peaks
from playlens.presenting.play import Play
from playlens.presenting.wording import Wording, catalogue
from playlens.tables.face import EXPRESSIONS
from playlens.tables.inputs import DIAGNOSES, SEGMENT_KINDS, SEXES, STATUSES
from playlens.tables.learning import MODALITIES
from playlens.tables.movement import SIGNALS, SUMMARY_FEATURES
from playlens.tables.schema import ROLES, SCALES
from playlens.tables.video import REVIEW_REASONS

ENGLISH, TURKISH = Wording("en"), Wording("tr")


def sentences_in_the_code():
    package = Path(playlens.presenting.__file__).parents[1]
    folders = ("dashboard", "presenting", "exports")
    files = [path for name in folders for path in (package / name).rglob("*") if path.suffix in (".py", ".html")]
    source = "\n".join(path.read_text(encoding="utf-8") for path in files)
    calls = re.findall(r"""(?:say|self|wording\(\))\(\s*((?:"[^"]*"\s*)+|'[^']*')""", source)
    return {"".join(re.findall(r'"([^"]*)"', call)) or call.strip("'") for call in calls}


def test_every_sentence_has_its_turkish_and_none_is_left_over():
    assert sentences_in_the_code() == set(catalogue("turkish"))
    for english, turkish in catalogue("turkish").items():
        assert sorted(re.findall("{.*?}", english)) == sorted(re.findall("{.*?}", turkish))


def test_every_value_that_is_shown_has_a_name():
    values = {*SCALES, *EXPRESSIONS, *ROLES, *STATUSES, *SEGMENT_KINDS, *DIAGNOSES, *SEXES, *SIGNALS, *REVIEW_REASONS}
    assert values <= set(catalogue("terms"))
    assert {*MODALITIES, *SUMMARY_FEATURES} <= set(catalogue("features")["names"])


def test_numbers_and_days_follow_the_language():
    assert (TURKISH.number(-1.25, 2), TURKISH.share(0.5), TURKISH.day(date(2026, 3, 4))) == (
        "−1,25",
        "%50",
        "04.03.2026",
    )
    assert (ENGLISH.number(-0.01), ENGLISH.share(0.5), ENGLISH.number(None)) == ("0.0", "50%", "–")


@pytest.mark.parametrize(
    ("feature", "title"),
    [
        ("child_face_valence_top10pct", "Child's face · Valence · mean of the highest 10%"),
        ("child_face_arousal_in_sad", "Child's face · Arousal · mean of the faces classed Sad"),
        ("child_text_words", "Child's words · words spoken"),
        ("therapist_movement_speed_harmonic_mean", "Therapist's movement · Speed · harmonic mean"),
        ("synchrony_valence_strength + new_thing", "Synchrony · Valence · strength + new thing"),
    ],
)
def test_features_are_spelled_out(feature, title):
    assert features_title(ENGLISH, feature) == title


def test_inputs_are_spelled_out():
    assert inputs_title(TURKISH, "child_face+flow_x") == "Çocuğun yüzü + Yatay akış"


def test_a_real_session_says_when_its_estimates_rest_on_simulated_data():
    assert "trained on simulated data" in cautions.simulation(ENGLISH, [False], estimates=True)
    assert cautions.simulation(ENGLISH, [False, None]) is None


def test_nobody_is_said_to_lead_unless_the_lead_is_beyond_chance():
    row = {"surrogate_z": 3.0, "lead_s": -1.5, "lead_z": 2.5}
    assert cautions.synchrony(ENGLISH, row).endswith("Therapist leads by 1.5 s")
    assert "leads" not in cautions.synchrony(ENGLISH, row | {"lead_z": 1.0})
    assert cautions.synchrony(ENGLISH, row | {"surrogate_z": 1.0}) == "No more in step than by chance"


def test_peaks_are_the_childs_strongest_moments(db):
    play = Play(db, FILMED)
    found = peaks(ENGLISH, play)
    assert found["Most movement"] == play.movement.filter(role="child").sort("speed")["t_s"][-1]
    assert "Most pleasant turn" not in found  # all of the child's turns are unpleasant


def test_happy_faces_are_a_share_of_the_readable_ones_and_absent_without_any():
    shares = [("A", "happy", 0.2), ("A", "uncertain", 0.5), ("B", "happy", 0.0), ("B", "uncertain", 1.0)]
    rows = pl.DataFrame(shares, ["session_id", "emotion", "value"], orient="row")
    rows = rows.with_columns(feature=pl.format("child_face_{}_share", "emotion"), segment_no=1, coverage=0.6)
    with duckdb.connect() as db:
        db.register("segment_features", rows.to_arrow())
        assert trends.measures(db, ["A", "B"])["session_id", "value", "coverage"].rows() == [
            ("A", pytest.approx(0.4), pytest.approx(0.3))
        ]


def test_steady_progress_is_not_unusual_but_a_jump_from_it_is():
    numbers = np.arange(1, 21)
    values = 4 - 0.15 * numbers + np.random.default_rng(0).normal(0, 0.1, 20)
    series = pl.DataFrame({"measure": "anger", "session_no": numbers, "value": values})
    assert trends.unusual(series).is_empty()
    jumped = series.with_columns(pl.col("value") + (pl.col("session_no") == 18))
    assert trends.unusual(jumped)["session_no", "higher"].rows() == [(18, True)]
    assert trends.unusual(jumped.tail(trends.FEWEST_SESSIONS - 1)).is_empty()
    assert trends.unusual(series.with_columns(value=2.0)).is_empty()


@pytest.mark.parametrize("sessions", [8, 20, 40])
def test_noise_is_seldom_called_unusual(sessions):
    rng, numbers = np.random.default_rng(sessions), np.arange(float(sessions))
    z = [trends.departures(numbers, rng.normal(size=sessions)) for _ in range(500)]
    assert np.mean(np.abs(z) > trends.UNUSUAL_Z) < 0.01
