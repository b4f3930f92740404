"""What the benchmark reports on stays out of the training data."""

from pathlib import Path

import polars as pl

ROOT = Path(__file__).parents[3]


def test_no_reported_xed_line_has_a_rating():
    assert (pl.read_csv(ROOT / "training/data/xed_valence.csv")["crc32"] % 10).min() == 2


def test_no_benchmark_pair_is_a_training_pair():
    trained = pl.read_csv(ROOT / "training/data/play_sentences.csv").select("text", "negated_text").rows()
    measured = pl.read_csv(ROOT / "benchmarks/data/negated_pairs.csv").drop("language").rows()
    assert set(map(frozenset, trained)).isdisjoint(map(frozenset, measured))
