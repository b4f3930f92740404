import json

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from support.cohorts import study_tables

from playlens.config.learning import LearningSettings
from playlens.learning.deployment import predict, train

SETTINGS = LearningSettings(permutations=99)
THERAPISTS = LearningSettings(permutations=99, leave_out="therapist")


def of_child(name):
    return pl.col("session_id").str.starts_with(name)


@pytest.fixture(scope="module")
def study():
    """Child C13 and every third session are unlabelled."""
    sessions, _, labels, features = study_tables(0, children=14, sessions=3)
    labelled = labels.filter(~of_child("C13"), ~pl.col("session_id").str.ends_with("3"), scale="pleasure")
    return {"sessions": sessions, "labels": labelled, "features": features}


def run(study, settings=SETTINGS, **changed):
    sessions, labels, features = (study | changed).values()
    trained = train("pleasure", sessions, labels, features, settings, "v1")
    predictions = predict(sessions, features, trained.summary, trained.weights, settings)
    return trained, trained.summary.row(0, named=True), predictions


def test_labelled_segments_show_the_predictions_that_were_scored(study):
    trained, summary, predictions = run(study)
    scored = predictions.join(study["labels"], on="session_id")
    assert ((scored["predicted"] - scored["score"]) ** 2).mean() == pytest.approx(summary["mse"])
    assert scored["score"].is_between(scored["lower"], scored["upper"]).mean() == summary["interval_coverage"]
    assert summary["beats_baseline"] and summary["n_children"] == 13 and "`v1`" in trained.card
    assert predictions.height == 42
    assert predictions.filter(~pl.col("out_of_fold"))["session_id"].to_list() == ["C13-1", "C13-2", "C13-3"]
    assert all(json.loads(model)["coefficients"] for model in trained.weights["model"])


@pytest.mark.parametrize("settings", [SETTINGS, THERAPISTS])
def test_a_childs_estimates_and_intervals_owe_nothing_to_its_scores(study, settings):
    moved = pl.when(pl.col("session_id") == "C04-2").then(pl.lit("T1")).otherwise("therapist_id")
    sessions = study["sessions"].with_columns(therapist_id=moved)
    flipped = study["labels"].with_columns(score=pl.when(of_child("C04")).then(5 - pl.col("score")).otherwise("score"))
    before, after = (run(study, settings, sessions=sessions, labels=labels)[2] for labels in (study["labels"], flipped))
    assert_frame_equal(*(each.filter(of_child("C04")).drop("beats_baseline") for each in (before, after)))
    assert before.filter(of_child("C02"))["predicted"][0] != after.filter(of_child("C02"))["predicted"][0]


def test_results_do_not_depend_on_the_order_of_rows(study):
    shuffled = {name: rows.sample(fraction=1, shuffle=True, seed=1) for name, rows in study.items()}
    (_, summary, predictions), (_, again, predicted_again) = run(study), run(shuffled)
    assert summary == again and predictions.equals(predicted_again)


def test_several_raters_train_as_their_mean(study):
    two = pl.concat(study["labels"].with_columns(pl.col("score") + by, rater=pl.lit(f"{by}")) for by in (-0.5, 0.5))
    assert run(study, labels=two)[1] == run(study)[1]


def test_too_little_data_or_only_an_untrained_modality_gives_no_prediction(study):
    is_words = pl.col("feature").str.ends_with("words")
    terse = pl.when(is_words, session_id="C13-1").then(3).otherwise("value")
    filmed = study_tables(0, children=1, sessions=1, video=True)[3].filter(~pl.col("modality").str.ends_with("text"))
    features = study["features"].with_columns(value=terse).filter(pl.col("session_id") != "C13-2")
    features = pl.concat([features, filmed.with_columns(session_id=pl.lit("C13-2"))])
    assert run(study, features=features)[2].filter(of_child("C13"))["session_id"].to_list() == ["C13-3"]


def test_lacking_the_modality_that_matters_widens_the_interval(study):
    silent = study["features"].filter(~(of_child("C13") & (pl.col("modality") == "child_text")))
    margins = [
        run(study, features=features)[2]
        .filter(of_child("C13"))
        .select(pl.col("upper") - pl.col("predicted"))
        .max()
        .item()
        for features in (study["features"], silent)
    ]
    assert margins[1] > 1.3 * margins[0]


@pytest.mark.parametrize(
    ("settings", "table", "change", "cause"),
    [
        (SETTINGS, "labels", lambda rows: rows.filter(pl.col("session_id") < "C03"), "3 of the 8 needed"),
        (SETTINGS, "labels", lambda rows: rows.with_columns(score=0.0), "the same score"),
        (SETTINGS, "features", lambda rows: rows.clear(), "0 of the 8 needed"),
        (THERAPISTS, "sessions", lambda rows: rows.with_columns(therapist_id=pl.lit("T")), "three therapists"),
        (THERAPISTS, "sessions", lambda rows: rows.with_columns(therapist_id=pl.lit(None, pl.String)), "no therapist"),
    ],
)
def test_with_too_little_to_learn_from_it_says_why_and_predicts_nothing(study, settings, table, change, cause):
    trained, summary, predictions = run(study, settings, **{table: change(study[table])})
    assert cause in summary["note"] and cause in trained.card
    assert summary["mse"] is None and not summary["beats_baseline"] and predictions.is_empty()


def test_a_simulated_model_never_scores_a_real_session(study):
    _, summary, predictions = run(study, sessions=study["sessions"].with_columns(simulated=~of_child("C13")))
    assert summary["simulated"] and "simulated" in summary["note"]
    assert predictions.height == 39 and predictions["simulated"].all()


def test_simulated_sessions_never_train_beside_real_ones(study):
    _, summary, predictions = run(study, sessions=study["sessions"].with_columns(simulated=~of_child("C00")))
    assert (summary["simulated"], summary["n_children"], predictions.height) == (False, 1, 0)


@pytest.mark.parametrize(
    "thinned",
    [
        {"coverage": pl.when(of_child("C13")).then(0.02).otherwise("coverage")},
        {"value": pl.when(of_child("C13"), pl.col("feature").str.ends_with("words")).then(1).otherwise("value")},
    ],
)
def test_a_poorly_covered_modality_pulls_less_and_widens_the_interval(study, thinned):
    settings = LearningSettings(permutations=99, min_words=1)
    usual, thin = (
        run(study, settings, features=rows)[2].filter(of_child("C13"))
        for rows in (study["features"], study["features"].with_columns(**thinned))
    )
    assert np.ptp(thin["predicted"].to_numpy()) < np.ptp(usual["predicted"].to_numpy()) / 3
    assert (thin["upper"] - thin["predicted"]).min() > (usual["upper"] - usual["predicted"]).max()
