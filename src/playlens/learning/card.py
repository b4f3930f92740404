"""Says in words what a trained regressor is, and how far to trust it."""

from collections.abc import Mapping
from typing import Any

from playlens.learning.scores import Score
from playlens.learning.validation import Validation


def verdict(score: Score, simulated: bool) -> str:
    finding = (
        f"On children it had not seen, its squared error was {1 - score.value / score.baseline:.0%} below that of "
        f"guessing the mean (p = {score.p_value:.2g})."
        if score.beats_baseline
        else f"It did not clearly beat guessing the mean (p = {score.p_value:.2g}): do not rely on its estimates."
    )
    return "Trained on simulated sessions, and scores only those. " * simulated + finding


def _shares(parts: Mapping[str, float]) -> str:
    total = sum(parts.values()) or 1.0
    return ", ".join(f"{name} {part / total:.0%}" for name, part in sorted(parts.items(), key=lambda item: -item[1]))


def model_card(summary: Mapping[str, Any], found: Validation) -> str:
    """Markdown, from the scale's row of regressors."""
    score, model = found.scores["selected"], found.model
    facts = {
        "Training data": f"{score.n_segments} play segments of {score.n_children} children; the raters' mean score",
        "Data version": f"`{summary['data_version']}`",
        "Validation": f"each {summary['validation']} left out in turn; scaling and selection inside the folds",
        "Mean squared error": f"{score.value:.2f} (95% interval {score.lower:.2f} to {score.upper:.2f})",
        "Guessing the mean": f"{score.baseline:.2f}",
        "Correlation with the scores": "none" if score.r is None else f"{score.r:.2f}",
        "Scores inside their 90% interval": f"{found.interval_coverage:.0%}",
        "Weights of the candidates": _shares(model.weights),
        "Parts of the estimates' variance": _shares(model.explained),
        "Stored as": f"JSON: scaling and coefficients of {len(model.features)} features",
    }
    table = "\n".join(f"| {name} | {fact} |" for name, fact in facts.items())
    return (
        f"## CPTI {summary['scale']}\n\n{summary['note']}\n\n| | |\n|---|---|\n{table}\n\n"
        "For research on this study's own rooms, raters and language. An estimate is no clinician's rating, "
        "and no ground for a decision about a child."
    )
