"""Valence and arousal derived from the shares of expression classes."""

import numpy as np

from playlens.tables.face import EXPRESSIONS

# Mean valence and arousal ratings, 1 to 9, of the class words in the Glasgow Norms (Scott et al., 2019; CC BY 4.0).
GLASGOW_RATINGS = {
    "neutral": (5.206, 4.0),
    "happy": (8.242, 6.938),
    "surprise": (7.088, 7.353),
    "sad": (2.2, 3.941),
    "anger": (2.529, 5.636),
    "disgust": (2.371, 4.514),
    "fear": (2.559, 5.171),
    "contempt": (3.286, 4.714),
}
HALF_SCALE = 4
PLACES = (np.array([GLASGOW_RATINGS[name] for name in EXPRESSIONS]) - GLASGOW_RATINGS["neutral"]) / HALF_SCALE


def derived_affect(shares: np.ndarray) -> np.ndarray:
    """Valence and arousal (n, 2) for shares (n, 8) that sum to 1. A neutral face is at zero."""
    return shares @ PLACES
