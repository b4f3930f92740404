"""What the features are called, and which of them each kind of model reads."""

from collections.abc import Sequence
from itertools import combinations

from playlens.tables.schema import PEOPLE

AXES = ("valence", "arousal")
FLOW_SIGNALS = ("flow_x", "flow_y", "magnitude", "speed")
POOLED_CLASSES = ("neutral", "happy", "sad", "fear", "anger")
# Whether valence and arousal are at or above zero.
QUADRANTS = {"excited": (True, True), "tense": (False, True), "gloomy": (False, False), "calm": (True, False)}
SEEN, WORDS = "seen_s", "words"  # how much there is of a modality

# A signal's functionals mostly repeat each other, and flow in pixels mostly measures nearness to the camera.
DEPLOYED = "|".join(
    (
        r"^[a-z]+_(face|text)_.*(valence|arousal)_(mean|std|top10pct|bottom10pct)$",
        r"^[a-z]+_face_[a-z]+_share$",
        r"^[a-z]+_flow_speed_(mean|median|std|top10pct)$",
        r"^child_flow_(flow_x_std|flow_y_std|magnitude_mean)$",
        r"^[a-z]+_movement_.*_(median|std)$",
        r"^(synchrony|room_use|movement_codes)_",
    )
)
AMOUNTS = rf"^(child|therapist)_[a-z]+_({SEEN}|{WORDS})$"

Inputs = dict[str, list[str]]  # the features of each modality


def face_inputs(pooling: str) -> Inputs:
    pools = {"class": POOLED_CLASSES, "quadrant": tuple(QUADRANTS)}.get(pooling)
    summaries = [f"in_{pool}" for pool in pools] if pools else ["mean"]
    return {f"{who}_face": [f"{who}_face_{axis}_{each}" for each in summaries for axis in AXES] for who in PEOPLE}


def thesis_inputs(text_method: str) -> Inputs:
    """Ten face features and two text features for each person, in the order of the thesis's tables."""
    text = {f"{who}_text": [f"{who}_text_{text_method}_{axis}_chunk_mean" for axis in AXES] for who in PEOPLE}
    return dict(sorted((face_inputs("class") | text).items()))


def flow_inputs() -> Inputs:
    """Going left and right cancels in the mean, so each direction brings its spread too."""
    signals = {"flow_x": "flow_x", "flow_y": "flow_y", "flow_magnitude": "magnitude"}
    return {name: [f"child_flow_{signal}_{each}" for each in ("mean", "std")] for name, signal in signals.items()}


def combine(inputs: Inputs) -> Inputs:
    """Every choice of one or more modalities: fifteen from four."""
    choices: Sequence[tuple[str, ...]] = [each for n in range(len(inputs)) for each in combinations(inputs, n + 1)]
    return {"+".join(choice): [feature for name in choice for feature in inputs[name]] for choice in choices}
