"""How often `playlens.evaluate` claims skill, and how its intervals cover, on simulated cohorts.

python benchmarks/statistics_calibration.py [--cohorts 100] [--children 52] [--first-seed 0]
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import polars as pl

import playlens
from playlens.learning.evaluation import table_to_sample
from playlens.learning.validation import validate

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.cohorts import SIGNALS, feature_table

NEW_CHILDREN = 100
SCENARIOS = {
    "no signal": (0.0, False),
    "features only identify the child": (0.0, True),
    "true correlation 0.5": (0.5, False),
    "true correlation 0.7": (0.7, False),
}


def one_cohort(seed: int, children: int, r: float, identifying: bool) -> pl.DataFrame:
    """The rows of `evaluate`, and how the final model's intervals cover children who were not in the cohort."""
    signal = SIGNALS[seed % len(SIGNALS)]
    everyone = feature_table(seed, r, signal, children + NEW_CHILDREN, identifying=identifying)
    is_studied = everyone["child_id"].rle_id().to_numpy() < children
    sample, scores = table_to_sample(everyone, "score", "child_id")
    model = validate(sample.rows(is_studied), scores[is_studied], permutations=0).model
    _, lower, upper = model.interval(sample.rows(~is_studied))
    covered = np.mean((lower <= scores[~is_studied]) & (scores[~is_studied] <= upper))
    found = playlens.evaluate(everyone.filter(is_studied), "score")
    return found.with_columns(signal=pl.lit(signal), new_coverage=pl.when(learner="selected").then(covered))


def report(found: pl.DataFrame, by_signal: bool) -> None:
    totals = pl.sum("beats_baseline"), (pl.col("p_value") < 0.05).sum().alias("p_below_0.05")
    print(found.group_by("learner", maintain_order=True).agg(*totals, pl.mean("mse", "baseline_mse", "r")))
    selected = found.filter(learner="selected")
    for name, column in (("children left out", "interval_coverage"), ("new children", "new_coverage")):
        shares = selected[column].to_numpy()
        within = np.sum((shares >= 0.85) & (shares <= 0.95))
        print(f"intervals cover {shares.mean():.1%} for {name}, and 85 to 95% in {within} cohorts")
    if by_signal:
        errors = found.pivot("learner", index="signal", values="mse", aggregate_function="mean")
        print(errors.join(selected.group_by("signal").agg(found=pl.sum("beats_baseline")), on="signal"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cohorts", type=int, default=100)
    parser.add_argument("--children", type=int, default=52)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=160, float_precision=3, tbl_hide_column_data_types=True)
    for number, (name, (r, identifying)) in enumerate(SCENARIOS.items()):
        print(f"\n{name}: {options.cohorts} simulated cohorts of {options.children} children", flush=True)
        first = options.first_seed + number * options.cohorts
        seeds = range(first, first + options.cohorts)
        report(pl.concat(one_cohort(seed, options.children, r, identifying) for seed in seeds), by_signal=r > 0)


if __name__ == "__main__":
    main()
