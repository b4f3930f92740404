"""Tells one camera's two people apart by look, size and continuity, over the whole recording at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from playlens.video.assignment import OTHER, assign
from playlens.video.blends import without_blends
from playlens.video.body import TOUCHING, Floats
from playlens.video.pieces import Ints, Pieces, cut_pieces
from playlens.video.stature import compare_statures

_ROUNDS, _SEEDS = 3, 6
_TAILS = 4.0  # degrees of freedom: a hidden or misplaced part is often far off
_SIZE_UNIT, _SIZE_WEIGHT = 0.12, 4.0  # size counts as much as four colour values
_NARROWEST, _UNLEARNT, _ANYBODY = 0.3, 0.8, 2.0  # spreads, in units of look
_ROW_WEIGHT, _ROW_LIMIT = 0.12, 2.0  # the values of a row, and neighbouring rows, are far from independent
_STRANGER_COST, _STRANGER_LIMIT = 0.35, 8.0
_ANCHORED = 60.0


@dataclass(frozen=True)
class Anchor:
    """The user says that this row is that person."""

    tracklet: int
    t_s: float
    person: int


@dataclass(frozen=True)
class _Likeness:
    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, traits: Floats, weights: Floats) -> "_Likeness":
        known = np.isfinite(traits) * weights[:, None]
        values, trust = np.nan_to_num(traits), known
        for _ in range(3):
            counts = trust.sum(axis=0)
            centre = (trust * values).sum(axis=0) / np.maximum(counts, 1e-9)
            squares = np.square(values - centre)
            variance = ((trust * squares).sum(axis=0) + 2 * _UNLEARNT**2) / (counts + 2)
            trust = known / (1 + squares / (_TAILS * variance))
        return cls(np.where(counts > 0, centre, np.nan), np.maximum(np.sqrt(variance), _NARROWEST))

    def log_density(self, traits: Floats) -> Floats:
        return -(_TAILS + 1) / 2 * np.log1p(np.square((traits - self.centre) / self.spread) / _TAILS) - np.log(
            self.spread
        )


class _Evidence:
    """The measured rows of one camera, and how well each fits somebody against fitting just anybody."""

    def __init__(self, pieces: Pieces) -> None:
        rows = pieces.rows
        self.pieces, self._measured = pieces, rows["measured"].to_numpy()
        self.piece = pieces.of_row[self._measured]
        self.weights = np.square(1 - rows["overlap"].to_numpy()[self._measured]).clip(min=0.1)
        self._looks = rows["look"].to_numpy()[self._measured].reshape(len(self.piece), -1)
        self._emphasis = np.r_[np.ones(self._looks.shape[1]), _SIZE_WEIGHT]
        self.resize(np.full(len(rows), OTHER))

    def resize(self, people: Ints) -> None:
        sizes = compare_statures(self.pieces.rows, people).at_same_place[self._measured]
        self._traits = np.column_stack([self._looks, sizes / _SIZE_UNIT]).astype(np.float32)
        everybody = _Likeness.of(self._traits, self.weights)
        self._anybody = _Likeness(everybody.centre, np.maximum(everybody.spread, _ANYBODY)).log_density(self._traits)

    def fits(self, members: Floats) -> Floats:
        """Each row's log odds of being the person whom the weighted rows show."""
        used = members * self.weights > 0.02
        if not used.any():
            return np.zeros(len(members))
        likeness = _Likeness.of(self._traits[used], (members * self.weights)[used])
        return _ROW_WEIGHT * (np.nan_to_num(likeness.log_density(self._traits) - self._anybody) @ self._emphasis)

    def by_piece(self, fits: Sequence[Floats]) -> Floats:
        """Log likelihoods of the two people and of a stranger, who is like nobody or like a known visitor."""
        first, second, visitor = fits
        rows = np.column_stack([first, second, np.maximum(visitor, 0) - _STRANGER_COST])
        rows = np.maximum(rows - rows.max(axis=1, keepdims=True), -_ROW_LIMIT) * self.weights[:, None]
        return np.column_stack([np.bincount(self.piece, each, len(self.pieces)) for each in rows.T])


def _seeds(evidence: _Evidence, anchored: Sequence[tuple[int, int]]) -> tuple[Floats, Floats]:
    """Two unbroken spells that were seen together, and whose looks between them explain the most of the session."""
    pieces = evidence.pieces
    chain = pieces.chains(weakest=5.0)
    of_row = chain[evidence.piece]
    spans = pl.DataFrame({"chain": chain, "start": pieces.start_s, "end": pieces.end_s}).group_by("chain")
    start, end = spans.agg(pl.min("start"), pl.max("end")).sort("chain").select("start", "end").to_numpy().T
    weight = np.bincount(of_row, evidence.weights, len(start))
    heaviest = np.argsort(-weight, kind="stable")[:40].tolist()
    pairs = [(a, b) for a in heaviest for b in heaviest if a < b and start[a] <= end[b] and start[b] <= end[a]]
    pairs = sorted(pairs, key=lambda pair: -weight[list(pair)].min())[:_SEEDS]
    named = {person: int(chain[piece]) for piece, person in anchored}
    if named:
        pairs = [(named.get(0, each), named.get(1, each)) for each in heaviest[: 2 * _SEEDS]]
        pairs = [(a, b) for a, b in pairs if a != b]
    # With nobody ever seen together, the second is whoever is least like the first, if anybody is.
    alone = named.get(0, named.get(1, heaviest[0]))
    fits = {each: evidence.fits(of_row == each) for each in {alone, *(each for pair in pairs for each in pair)}}
    if pairs:
        best = max(pairs, key=lambda pair: np.maximum(fits[pair[0]], fits[pair[1]]).clip(0, 1) @ evidence.weights)
        return (of_row == best[0]).astype(float), (of_row == best[1]).astype(float)
    unlike = np.bincount(of_row, -fits[alone] * evidence.weights)
    seeds = (of_row == alone).astype(float), ((of_row == unlike.argmax()) & (unlike.max() > 3)).astype(float)
    return seeds[::-1] if list(named) == [1] else seeds


def _forgiving(likelihoods: Floats, chain: Ints) -> Floats:
    """Somebody followed without a break stays who they are, even if they put on a costume."""
    strangeness = np.maximum(likelihoods[:, OTHER] - likelihoods[:, :OTHER].max(axis=1), 0)
    excess = 1 - _STRANGER_LIMIT / np.maximum(np.bincount(chain, strangeness), _STRANGER_LIMIT)
    return likelihoods - np.outer(strangeness * excess[chain], np.arange(3) == OTHER)


def identify(tracklets: pl.DataFrame, duration_s: float, anchors: Sequence[Anchor] = ()) -> pl.DataFrame:
    """One camera's rows of living people: tracklet, t_s, person (0, 1 or OTHER) and its confidence."""
    pieces = cut_pieces(tracklets, duration_s) if tracklets.height else None
    if not pieces:
        return tracklets.clear().select("tracklet", "t_s", person=pl.lit(0), confidence=pl.lit(0.0)).clear()
    rows, evidence = pieces.rows, _Evidence(pieces)
    anchored = [
        (int(pieces.of_row[row]), anchor.person)
        for anchor in anchors
        for row in ((rows["tracklet"] == anchor.tracklet) & (rows["t_s"] == anchor.t_s)).arg_true()
    ]
    members = [*_seeds(evidence, anchored), np.zeros(len(evidence.piece))]
    for _ in range(_ROUNDS):
        likelihoods = _forgiving(evidence.by_piece([evidence.fits(each) for each in members]), pieces.chains(5.0))
        if not members[0].any() or not members[1].any():
            likelihoods[:, int(members[0].any())] -= 3
        for piece, person in anchored:
            likelihoods[piece, person] = likelihoods[piece].max() + _ANCHORED
        people, chances = assign(pieces, likelihoods)
        evidence.resize(people[pieces.of_row])
        # Somebody of whom nothing is sure yet is still looked for as they were first seen.
        sure_rows = (chances * (chances > 0.8))[evidence.piece].T
        members = [sure_rows[each] if sure_rows[each].any() or each == OTHER else members[each] for each in range(3)]
        # Only somebody seen beside both of the two is known to be a visitor.
        known = rows.select("t_s", known=people[pieces.of_row] < OTHER)
        both = known.select(pl.col("known").sum().over("t_s") == 2).to_series()
        members[OTHER] *= (both & (rows["overlap"] < TOUCHING)).to_numpy()[rows["measured"].to_numpy()]
    sure = chances[np.arange(len(pieces)), people].clip(0, 1)
    named = rows.with_columns(person=people[pieces.of_row], confidence=sure[pieces.of_row])
    return without_blends(named.with_columns(is_visitor=pl.col("person") == OTHER)).select(
        "tracklet", "t_s", "person", "confidence"
    )
