"""Sparse coding (eq. 10 and 11), for all windows at once.

scikit-learn solves one lasso per window in a Python loop. That takes minutes for the folds of a validation, or
for the 30,000 windows of each feature in a session.
"""

import numpy as np

from playlens.movement.series import Floats

CODING_STEPS = 60
LEARNING_ROUNDS = 15
STEPS_PER_ROUND = 10


def encode(
    windows: Floats, atoms: Floats, penalty: float, steps: int = CODING_STEPS, start: Floats | None = None
) -> Floats:
    """The codes u >= 0 that minimise |x - uD|^2 / 2 + penalty * |u|, by FISTA.

    Codes keep one sign so that their mean over a clip tells a high level from a low one.
    """
    gram = atoms @ atoms.T
    rate = 1 / np.linalg.eigvalsh(gram)[-1]
    descent, pull = np.eye(len(atoms)) - rate * gram, rate * (windows @ atoms.T - penalty)
    codes = ahead = np.zeros_like(pull) if start is None else start
    for step in range(steps):
        previous, codes = codes, np.maximum(ahead @ descent + pull, 0)
        ahead = codes + step / (step + 3) * (codes - previous)
    return codes


def learn_atoms(windows: Floats, n_atoms: int, penalty: float, random: np.random.RandomState) -> Floats:
    """Alternates between codes and atoms of unit length, starting from windows picked at random."""
    atoms = windows[random.randint(len(windows), size=n_atoms)] + 0.1 * random.normal(size=(n_atoms, windows.shape[1]))
    atoms /= np.linalg.norm(atoms, axis=1, keepdims=True)
    codes = None
    for _ in range(LEARNING_ROUNDS):
        codes = encode(windows, atoms, penalty, STEPS_PER_ROUND, codes)
        together, target = codes.T @ codes, codes.T @ windows
        for used in np.flatnonzero(np.diag(together) > 1e-9):
            atom = atoms[used] + (target[used] - together[used] @ atoms) / together[used, used]
            atoms[used] = atom / np.linalg.norm(atom)
    return atoms
