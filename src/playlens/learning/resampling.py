"""Permutations and intervals that keep each child's rows together. Seeded, so results repeat."""

import numpy as np

from playlens.learning.sample import Sample, codes, sums_by

SMALLEST_STRATUM = 4
RESAMPLES = 1000


def _by_size(children: np.ndarray, sizes: np.ndarray) -> list[np.ndarray]:
    """Children with equally many rows. Those whose number is rare join the nearest numbers."""
    strata: list[np.ndarray] = []
    for size in np.unique(sizes[children]):
        alike = children[sizes[children] == size]
        joins = strata and len(strata[-1]) < SMALLEST_STRATUM
        strata.append(np.concatenate([strata.pop(), alike]) if joins else alike)
    if len(strata) > 1 and len(strata[-1]) < SMALLEST_STRATUM:
        strata[-2:] = [np.concatenate(strata[-2:])]
    return strata


def _strata(sample: Sample, sizes: np.ndarray, first_rows: np.ndarray) -> list[np.ndarray]:
    """When therapists are left out, a therapist's children swap among themselves, so that caseloads stay alike."""
    unit = codes(sample.unit[first_rows])
    caseload = np.where(np.bincount(unit)[unit] > 1, unit, -1)
    return [stratum for each in np.unique(caseload) for stratum in _by_size(np.flatnonzero(caseload == each), sizes)]


def swapped(sample: Sample, scores: np.ndarray, count: int, seed: int = 0) -> np.ndarray:
    """The scores as the first column, then `count` columns in which children have taken each other's."""
    rng, child = np.random.default_rng(seed), sample.child_codes
    sizes, order = np.bincount(child), np.argsort(child, kind="stable")
    starts = np.cumsum(sizes) - sizes
    donor = np.tile(np.arange(len(sizes))[:, None], count + 1)
    for stratum in _strata(sample, sizes, order[starts]):
        donor[stratum, 1:] = rng.permuted(donor[stratum, 1:], axis=0)
    # A donor with more or fewer rows is stretched to fit, in order. With equally many, row meets row.
    place = np.argsort(order) - starts[child]
    along = (place[:, None] + rng.uniform(0.001, 0.999, donor.shape)[child]) / sizes[child, None]
    # Half are handed over backwards, or a course that all children's scores share would survive every swap.
    backwards = rng.random(donor.shape) < 0.5
    backwards[:, 0] = False
    along = np.where(backwards[child], 1 - along, along)
    return scores[order[starts[donor[child]] + (along * sizes[donor[child]]).astype(np.intp)]]


def p_value(merit: np.ndarray) -> np.ndarray:
    """The share of columns at least as good as the first, which is the real one."""
    real = merit[..., :1]
    return np.mean(merit >= real - 1e-9 * (1 + np.abs(real)), axis=-1)


def q_values(p: np.ndarray) -> np.ndarray:
    from scipy.stats import false_discovery_control

    return false_discovery_control(p) if len(p) else p


def resampled_children(n_children: int, count: int = RESAMPLES) -> np.ndarray:
    """How often each child is drawn, in each bootstrap sample."""
    return np.random.default_rng(0).multinomial(n_children, np.full(n_children, 1 / n_children), count)


def mean_interval(sample: Sample, losses: np.ndarray) -> tuple[float, float]:
    """The 95% interval of a mean over rows."""
    draws = resampled_children(sample.n_children)
    means = draws @ sums_by(sample.child_codes, losses) / (draws @ np.bincount(sample.child_codes))
    lower, upper = np.quantile(means, [0.025, 0.975])
    return float(min(lower, losses.mean())), float(max(upper, losses.mean()))


def correlation(first: np.ndarray, second: np.ndarray) -> float | None:
    """Pearson's r, or None when either is constant."""
    if min(np.ptp(first), np.ptp(second)) < 1e-12:
        return None
    return float(np.corrcoef(first, second)[0, 1])
