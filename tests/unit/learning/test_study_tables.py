import duckdb
import numpy as np
import polars as pl
import pytest
from scipy import stats
from support.cohorts import feature_table, study_tables, table

from playlens.config.learning import LearningSettings
from playlens.learning.agreement import icc, rater_agreement
from playlens.learning.cohort import Cohort
from playlens.learning.correlations import correlate
from playlens.learning.diagnosis import predict_diagnoses
from playlens.learning.evaluation import table_to_sample
from playlens.learning.grid import score_grid
from playlens.tables.learning import EMOTION_COUNTS, MODEL_SCORES, PREDICTION_SPREAD

SETTINGS = LearningSettings()
# Shrout and Fleiss (1979), table 2: six targets and four judges, for which they give ICC(2,1) = .29 and ICC(2,4) = .62.
JUDGED = np.array([[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]], float)


@pytest.fixture(scope="module")
def study():
    return study_tables(0, children=10, sessions=4, video=True)


def cohort(study, scale, keep=True):
    sessions, _, labels, features = study
    return Cohort.of_scale(sessions, labels.filter(scale=scale), features.filter(keep), SETTINGS)


@pytest.fixture(scope="module")
def grid(study):
    return score_grid("pleasure", cohort(study, "pleasure"), SETTINGS)


def test_the_grid_has_every_table_of_the_thesis(grid):
    sizes = {(task, pooling): n for task, pooling, n in grid.group_by("task", "pooling").len().rows()}
    assert sizes == {
        ("regression", "class"): 45,
        ("regression", "none"): 2,
        ("classification", "class"): 45,
        ("classification", "quadrant"): 9,
        ("classification", "overall"): 9,
        ("classification", "none"): 2,
    }
    assert grid.select(MODEL_SCORES.key).is_unique().all()
    assert grid["value"].is_between(grid["lower"], grid["upper"]).all()
    assert (grid["q_value"] >= grid["p_value"]).all()


def test_the_grid_finds_the_modality_that_carries_the_signal(grid):
    errors = dict(grid.filter(task="regression", learner="svr").select("modalities", "value").rows())
    baselines = dict(grid.filter(task="regression", modalities="none").select("learner", "value").rows())
    assert errors["child_text"] < 0.7 * baselines["mean"] < errors["therapist_text"] < baselines["random"]


def test_spheres_use_flow_and_absent_modalities_are_skipped(study):
    is_text = pl.col("modality").str.ends_with("text")
    spheres = score_grid("macrosphere", cohort(study, "macrosphere"), SETTINGS)
    assert spheres.filter(task="regression", learner="decision_tree")["modalities"].str.contains("flow").sum() == 7
    assert set(score_grid("macrosphere", cohort(study, "macrosphere", is_text), SETTINGS)["learner"]) == {
        "mean",
        "random",
    }
    spoken = score_grid("anger", cohort(study, "anger", is_text), SETTINGS)
    assert set(spoken["modalities"]) == {"none", "child_text", "therapist_text", "child_text+therapist_text"}


def test_correlations_are_pearsons_and_only_real_ones_survive_correction(study):
    found, noise = (correlate(scale, cohort(study, scale)) for scale in ("pleasure", "anger"))
    pairs = study[3].filter(feature="child_face_valence_mean").join(study[2].filter(scale="pleasure"), on="session_id")
    expected = stats.pearsonr(pairs["value"], pairs["score"]).statistic, pairs.height
    assert found.filter(feature="child_face_valence_mean").select("r", "n").row(0) == pytest.approx(expected)
    assert found.filter(feature="child_text_lexicon_valence_mean")["q_value"].item() < 0.05
    assert noise["p_value"].min() < 0.01 and noise["q_value"].min() > 0.05


def test_one_real_feature_among_a_thousand_survives_correction():
    sample, scores = table_to_sample(feature_table(0, 0.8, "single", children=20, width=1000), "score", "child_id")
    found = correlate("anger", Cohort(sample, scores, simulated=True, shortfall="no pair is wanted"))
    assert found.filter(pl.col("q_value") < 0.05)["feature"].to_list() == ["feature_999"]
    assert 0.02 < (found["p_value"] < 0.05).mean() < 0.08


def test_the_best_pair_of_noise_looks_good_only_on_the_rows_that_chose_it(study):
    real, noise = (correlate(s, cohort(study, s)).filter(kind="pair").row(0, named=True) for s in ("pleasure", "anger"))
    assert "valence" in real["feature"] and real["r"] > 0.6 and real["p_value"] < 0.05
    assert noise["fitted_r"] > 0.5 > noise["r"] and noise["p_value"] > 0.05


def test_diagnosis_is_a_vote_marked_for_research(study):
    sessions, children, labels, features = study
    children = children.with_columns(diagnosis=pl.Series(["none", "comorbid"] * 4 + ["none", None]))
    odd = pl.col("session_id").str.slice(2, 1).cast(pl.Int8) % 2
    telling = features.with_columns(value=pl.when(modality="child_text").then(odd).otherwise("value"))
    votes, scores = predict_diagnoses(sessions, children, labels.clear(), telling, SETTINGS)
    assert votes.height == 9 * 15 and votes["note"].str.contains("research only").all()
    told = votes.filter(modalities="child_text")
    assert told["predicted"].equals(told["actual"]) and set(told["n_segments"]) == {4}
    assert scores.filter(modalities="child_text").select("value", "baseline").row(0) == (1, 5 / 9)
    assert predict_diagnoses(sessions, children.head(3), labels, features, SETTINGS)[0].is_empty()


def test_agreement_matches_the_published_example(study):
    ids = np.repeat([f"C0{child}-1" for child in range(6)], 4)
    labels = table("cpti_labels", session_id=ids, segment_no=1, score=JUDGED.ravel(), rater=list("abcd") * 6)
    found = rater_agreement("anger", study[0], labels).row(0, named=True)
    assert (found["icc"], found["icc_of_mean"]) == pytest.approx((0.29, 0.62), abs=0.005)
    assert found["lower"] < found["icc"] < found["upper"] and (found["n_raters"], found["n_segments"]) == (4, 6)
    assert rater_agreement("anger", study[0], labels.filter(rater="a")).is_empty()
    assert rater_agreement("anger", study[0], labels.head(2))["icc"].to_list() == [None]


def test_agreement_when_each_segment_has_two_of_many_raters():
    rng = np.random.default_rng(0)
    segment, rater = np.repeat(np.arange(1500), 2), rng.random((1500, 8)).argsort()[:, :2].ravel()
    leniency = np.linspace(-0.7, 0.7, 8)
    scores = rng.normal(size=1500)[segment] + leniency[rater] + rng.normal(0, 0.5, 3000)
    assert icc(segment, rater, scores) == pytest.approx(1 / (1.25 + leniency.var(ddof=1)), abs=0.03)


def test_the_views_give_their_declared_columns(study, grid):
    sessions, _, labels, features = study
    tables = {"sessions": sessions, "cpti_labels": labels, "segment_features": features, "model_scores": grid}
    with duckdb.connect() as db:
        for name, rows in tables.items():
            db.register(name, rows)
        counts, spread = (db.sql(view.query).pl() for view in (EMOTION_COUNTS, PREDICTION_SPREAD))
    for view, rows in ((EMOTION_COUNTS, counts), (PREDICTION_SPREAD, spread)):
        assert rows.columns == [column.name for column in view.columns]
    happy = features.filter(feature="child_face_happy_count")["value"].sum()
    assert counts.filter(role="child", emotion="happy")["faces"].item() == happy
    assert counts["share"].sum() == pytest.approx(2)
    assert spread["task"].value_counts(sort=True).rows() == [("classification", 63), ("regression", 46)]
    scores = labels.filter(scale="pleasure")["score"]
    means = dict(spread.select("task", "scored_mean").rows())
    assert means == pytest.approx({"regression": scores.mean(), "classification": (scores // 2).mean()})
