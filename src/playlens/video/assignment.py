"""The exact odds of who each piece is, given that two people seen at once are two people.

Pieces are taken in order of time. The joint odds of those that still matter are held in an array with one axis each,
which stays small because few people are ever in the room together.
"""

import numpy as np

from playlens.video.body import Floats
from playlens.video.pieces import Ints, Pieces

OTHER = 2  # people 0 and 1 are the session's two; any number of others may be in view
_DISTINCT = np.array([[0.0, 1, 1], [1, 0, 1], [1, 1, 1]])
_MOST_AXES = 9
_FLOOR = 1e-200


def _along(factor: Floats, axis: int, axes: int) -> Floats:
    """A factor between one axis and the last, shaped to multiply an array of `axes` axes."""
    return factor.reshape([3 if each in (axis, axes - 1) else 1 for each in range(axes)])


def assign(pieces: Pieces, evidence: Floats) -> tuple[Ints, Floats]:
    """Each piece's person, and the chance of each of the three. `evidence` is their log likelihood by piece."""
    links = pieces.links
    follows = dict(zip(links.after.tolist(), zip(links.before.tolist(), links.strength, strict=True), strict=True))
    start_s, end_s = pieces.start_s.tolist(), pieces.end_s.tolist()
    matters_until = pieces.end_s.copy()
    matters_until[links.before] = pieces.start_s[links.after]
    likelihood = np.exp(np.maximum(evidence - evidence.max(axis=1, keepdims=True), -40))

    live: list[int] = []
    joint = np.ones(())
    # For each piece as it leaves: those that stay, and its odds given theirs.
    history: list[tuple[int, list[int], Floats]] = []

    def retire(piece: int) -> None:
        nonlocal joint
        moved = np.moveaxis(joint, live.index(piece), -1)
        live.remove(piece)
        joint = moved.sum(axis=-1)
        history.append((piece, list(live), moved / np.maximum(joint[..., None], _FLOOR)))

    for piece in np.argsort(pieces.start_s, kind="stable").tolist():
        for past in [each for each in live if matters_until[each] < start_s[piece]]:
            retire(past)
        while len(live) >= _MOST_AXES:
            retire(min(live, key=end_s.__getitem__))
        joint = joint[..., None] * likelihood[piece]
        before, strength = follows.get(piece, (None, 0.0))
        for axis, other in enumerate(live):
            if other == before:
                joint *= _along(np.exp(strength * (np.eye(3) - 1)), axis, joint.ndim)
            elif end_s[other] >= start_s[piece]:
                joint *= _along(_DISTINCT, axis, joint.ndim)
        joint /= joint.sum()
        live.append(piece)
        if before in live:
            retire(before)
    for piece in list(live):
        retire(piece)

    people, chances = np.zeros(len(pieces), np.int64), np.zeros((len(pieces), 3))
    belief = np.ones(())
    for piece, given, odds in reversed(history):
        axes = [live.index(each) for each in given]
        belief = np.einsum(belief, range(len(live)), axes)[..., None] * odds  # type: ignore[arg-type]
        live = [*given, piece]
        chances[piece] = belief.reshape(-1, 3).sum(axis=0)
        people[piece] = odds[tuple(people[given])].argmax()
    return people, chances
