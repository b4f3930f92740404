"""How the parts of a session are named on a page."""

import math

from playlens.presenting.play import Play
from playlens.presenting.queries import Row
from playlens.presenting.wording import Wording
from playlens.readers.times import clock
from playlens.tables.schema import PEOPLE


def segment_label(say: Wording, segment: Row) -> str:
    name = f"{segment['segment_no']} · {say.term(segment['kind'])}"
    if segment["start_s"] is None or segment["end_s"] is None:
        return name
    return f"{name} · {clock(segment['start_s'])}–{clock(segment['end_s'])}"


def faces_seen(say: Wording, play: Play) -> str:
    shares = {role: say.share(play.seen_share(role)) for role in PEOPLE}
    return say("The child's face could be read {child} of the time, and the therapist's {therapist}.", **shares)


def word_label(say: Wording, word: Row) -> str:
    return say("{word} (negated)", word=word["word"]) if word["negated"] else word["word"]


def word_lists(say: Wording) -> list[tuple[str, str, bool]]:
    """The title of each list of extreme words, with the arguments that fetch it."""
    return [
        (say("Most pleasant"), "valence", True),
        (say("Most unpleasant"), "valence", False),
        (say("Most excited"), "arousal", True),
        (say("Calmest"), "arousal", False),
    ]


def tick_times(start_s: float, end_s: float) -> range:
    """Round times to mark on an axis."""
    step = next((s for s in (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200) if (end_s - start_s) / s <= 11), 3600)
    return range(math.ceil(start_s / step) * step, math.floor(end_s) + 1, step)
