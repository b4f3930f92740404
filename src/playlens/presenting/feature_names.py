"""Spells out a feature's name, such as child_face_valence_top10pct."""

import re
from functools import cache
from typing import NamedTuple

from playlens.presenting.wording import Wording, catalogue
from playlens.tables.learning import MODALITIES


class FeatureName(NamedTuple):
    modality: str
    signal: str
    title: str
    unit: str | None  # None: that of the signal


def _named(say: Wording, name: str) -> str:
    return catalogue("features")["names"].get(name, {}).get(say.language) or say.term(name).replace("_", " ")


@cache
def read_feature_name(say: Wording, feature: str) -> FeatureName:
    modality = next((each for each in MODALITIES if feature.startswith(f"{each}_")), "")
    signal, summary, unit = feature.removeprefix(f"{modality}_"), "", None
    for ending, meaning in catalogue("features")["summaries"].items():
        if found := re.search(f"(?:^|_){ending}$", signal):
            summary = meaning[say.language].format(*(_named(say, part) for part in found.groups()))
            signal, unit = signal[: found.start()], meaning.get("unit")
            break
    title = " · ".join(filter(None, (_named(say, modality), _named(say, signal), summary)))
    return FeatureName(modality, signal, title, unit)


def features_title(say: Wording, features: str) -> str:
    """Of one feature, or of a pair as feature_correlations writes it."""
    return " + ".join(read_feature_name(say, each).title for each in features.split(" + "))


def inputs_title(say: Wording, modalities: str) -> str:
    return " + ".join(_named(say, each) for each in modalities.split("+"))
