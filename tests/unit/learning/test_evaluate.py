import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from sklearn.utils.estimator_checks import check_estimator
from support.cohorts import SIGNALS, feature_table

import playlens
from playlens.learning.elm import ELMClassifier, ELMRegressor
from playlens.learning.estimator import BlendRegressor
from playlens.learning.evaluation import table_to_sample
from playlens.learning.resampling import swapped
from playlens.learning.thesis_learners import predict_held_out, regressors
from playlens.learning.validation import validate

SMALL = feature_table(0, 0.7, children=10, width=8)


def validated(table, permutations=99):
    return validate(*table_to_sample(table, "score", "child_id"), permutations)


def selected(table):
    return playlens.evaluate(table, "score").row(-1, named=True)


def test_a_row_per_learner_against_the_mean_of_the_other_children():
    found = playlens.evaluate(SMALL, "score")
    assert found["learner"].to_list() == ["decision_tree", "elm", "svr", "fused", "selected"]
    score = pl.col("score")
    others = (score.sum() - score.sum().over("child_id")) / (pl.len() - pl.len().over("child_id"))
    assert found["baseline_mse"].to_list() == pytest.approx([SMALL.select(((score - others) ** 2).mean()).item()] * 5)


def test_pandas_nulls_and_unscored_rows_give_the_same_result():
    unscored = SMALL.head(3).with_columns(score=pl.lit(None, pl.Float64))
    other = pl.concat([unscored, SMALL]).fill_nan(None).rename({"child_id": "who"}).with_columns(remark=pl.lit("a"))
    other = other.to_pandas().astype({"remark": object})
    other.loc[0, "remark"] = 7
    assert_frame_equal(playlens.evaluate(other, "score", group="who"), playlens.evaluate(SMALL, "score"))


@pytest.mark.parametrize("signal", SIGNALS)
def test_a_strong_signal_is_found(signal):
    found = validated(feature_table(1, 0.8, signal))
    assert found.scores["selected"].beats_baseline
    assert 0.85 <= found.interval_coverage <= 0.95


@pytest.mark.parametrize("identifying", [False, True])
def test_skill_is_rarely_claimed_without_signal(identifying):
    tables = (feature_table(seed, children=16, width=12, identifying=identifying) for seed in range(20))
    assert sum(validated(table).scores["selected"].beats_baseline for table in tables) <= 3


def test_a_bend_is_found():
    table = feature_table(2, children=30, width=8).with_columns(score=pl.col("feature_7").abs())
    assert selected(table)["r"] > 0.9


def test_a_wild_value_does_not_hide_its_feature():
    table = feature_table(2, children=30, width=8).with_columns(score=pl.col("feature_7"))
    assert selected(table.with_columns(table["feature_7"].scatter([3, 40], [1e6, -1e3])))["r"] > 0.7


def test_a_course_that_every_child_follows_is_found():
    table = feature_table(2, children=12, width=8, rows=(3, 3)).with_columns(score=pl.int_range(3).over("child_id"))
    assert selected(table.with_columns(pl.col("feature_7") / 10 + pl.col("score")))["beats_baseline"]


def test_more_features_than_rows():
    table = feature_table(3, children=12, width=120).with_columns(score=1e6 * pl.col("feature_100"))
    assert selected(table)["r"] > 0.9


def test_useless_columns_do_no_harm_and_alone_claim_nothing():
    useless = {"same": 0.1, "never": pl.lit(None, pl.Float64), "endless": float("inf")}
    assert selected(SMALL.with_columns(**useless))["mse"] == pytest.approx(selected(SMALL)["mse"], rel=0.1)
    for table in (SMALL.select("child_id", "score", **useless), SMALL.with_columns(score=2.0)):
        found = selected(table)
        assert (found["mse"], found["p_value"]) == pytest.approx((found["baseline_mse"], 1))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("scores.csv", "must be a Polars or pandas data frame"),
        (SMALL.drop("score"), "no column 'score'"),
        (SMALL.with_columns(score=pl.lit("high")), "must be numeric"),
        (SMALL.select("child_id", "score"), "no numeric column"),
        (SMALL.with_columns(pl.col("child_id").replace("C01", None)), "have no 'child_id'"),
        (SMALL.filter(pl.col("child_id") < "C03"), "at least 5"),
        (pl.concat([SMALL] * 1000), "the limit is 20,000"),
    ],
)
def test_an_unusable_table_is_refused_with_its_cause(table, cause):
    with pytest.raises(ValueError, match=cause):
        playlens.evaluate(table, "score")


def test_the_thesis_learners_never_see_the_held_out_child():
    sample, scores = table_to_sample(SMALL, "score", "child_id")
    own = np.flatnonzero(sample.child == sample.child[np.bincount(sample.child_codes)[sample.child_codes].argmax()])
    before = predict_held_out(sample, scores, regressors(), {"all": sample.features})
    sample.values[own[1:]] += 100
    after = predict_held_out(
        sample, np.where(np.isin(np.arange(len(scores)), own), 5, scores), regressors(), {"all": sample.features}
    )
    assert [after[key][own[0]] for key in before] == [found[own[0]] for found in before.values()]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.integers(1, 7), min_size=5, max_size=30))
def test_swaps_hand_each_child_the_scores_of_one_other(sizes):
    child = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    table = pl.DataFrame({"child_id": child, "row": np.arange(len(child)), "x": 0.0})
    rows = swapped(*table_to_sample(table, "row", "child_id"), 20).astype(int)
    assert rows[:, 0].tolist() == table["row"].to_list()
    donors = [set(zip(child, child[column], strict=True)) for column in rows.T]
    assert all(sorted(donor for _, donor in pairs) == list(range(len(sizes))) for pairs in donors)
    assert len(set(map(frozenset, donors))) > 5


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [ELMRegressor(), ELMClassifier(), BlendRegressor()])
def test_learners_are_scikit_learn_estimators(estimator):
    assert "failed" not in {check["status"] for check in check_estimator(estimator)}
