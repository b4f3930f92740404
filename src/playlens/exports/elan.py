"""A session as an ELAN document, to be coded further beside its video."""

import mimetypes
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl
from pympi.Elan import Eaf, to_string

from playlens.presenting.play import Play
from playlens.presenting.wording import Wording
from playlens.store.files import write_bytes

LONGEST_TURN_S = 10  # for a turn whose end the transcript does not give
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Annotation(NamedTuple):
    tier: str
    start_s: float
    end_s: float
    value: str


def _of_segments(play: Play) -> Iterator[Annotation]:
    for segment in play.segments.drop_nulls("start_s").to_dicts():
        span = (segment["start_s"], segment["end_s"] or play.span[1])
        yield Annotation("segments", *span, f"{segment['segment_no']} {segment['kind']}")
        for row in play.scores.filter(segment_no=segment["segment_no"]).to_dicts():
            if row["score"] is not None:
                yield Annotation(f"{row['scale']}_score", *span, f"{row['score']:.3g}")
            if row["predicted"] is not None:
                estimate = f"{row['predicted']:.1f} ({row['lower']:.1f} to {row['upper']:.1f})"
                caution = "" if row["beats_baseline"] else ", no better than guessing"
                yield Annotation(f"{row['scale']}_predicted", *span, estimate + caution)


def _of_turns(play: Play, with_text: bool) -> Iterator[Annotation]:
    start = pl.col("t_s")
    next_start = pl.when(start.shift(-1) > start).then(start.shift(-1))
    end = pl.col("end_s").fill_null(pl.min_horizontal(next_start, start + LONGEST_TURN_S))
    for turn in play.turns.drop_nulls("t_s").with_columns(end).to_dicts():
        span = (turn["t_s"], turn["end_s"])
        if with_text:
            yield Annotation(turn["role"], *span, turn["text"])
        if turn["valence"] is not None:
            affect = f"valence {turn['valence']:.2f}, arousal {turn['arousal']:.2f}"
            yield Annotation(f"{turn['role']}_words", *span, affect)


def _of_video(play: Play) -> Iterator[Annotation]:
    second = pl.col("second")
    run = pl.struct("role", "emotion", lag=second - pl.int_range(pl.len())).rle_id()
    spells = play.faces.group_by("role", "emotion", run=run).agg(start=second.min(), end=second.max() + 1)
    for role, emotion, _, start_s, end_s in spells.sort("role", "start").rows():
        yield Annotation(f"{role}_face", start_s, end_s, emotion)
    for spell in play.doubtful_spells.to_dicts():
        yield Annotation(f"review_{spell['camera']}", spell["start_s"], spell["end_s"], spell["reason"])


def _add_tier(document: Eaf, tier: str, annotations: list[Annotation]) -> None:
    """ELAN allows no overlap in a tier: those that begin together are joined, and each ends where the next begins."""
    by_start = defaultdict(list)
    for annotation in annotations:
        by_start[max(0, round(1000 * annotation.start_s))].append(annotation)
    starts = sorted(by_start)
    document.add_tier(tier)
    for start, following in zip(starts, [*starts[1:], float("inf")], strict=True):
        end = min(following, round(1000 * max(each.end_s for each in by_start[start])))
        value = _NOT_IN_XML.sub(" ", " / ".join(each.value for each in by_start[start]))
        document.add_annotation(tier, start, int(max(end, start + 1)), value)


def write_eaf(play: Play, recordings: dict[str, list[Path]], path: Path, with_text: bool) -> None:
    document = Eaf(author="playlens")
    document.remove_tier("default")
    # ELAN can skip the start of a video but not delay it, and takes one file for each.
    for camera, offset_s in play.videos.sort("offset_s", descending=True)["camera", "offset_s"].rows():
        if camera in recordings and offset_s <= 0:
            file = recordings[camera][0]
            kind = mimetypes.guess_type(file)[0] or "video/*"
            document.add_linked_file(file.absolute().as_uri(), mimetype=kind, time_origin=round(-1000 * offset_s))
    tiers = defaultdict(list)
    if caution := play.simulation(Wording("en")):
        tiers["simulated"].append(Annotation("simulated", *play.span, caution))
    for annotation in (*_of_segments(play), *_of_turns(play, with_text), *_of_video(play)):
        tiers[annotation.tier].append(annotation)
    for tier, annotations in tiers.items():
        _add_tier(document, tier, annotations)
    write_bytes(path, f'<?xml version="1.0" encoding="UTF-8"?>\n{to_string(document)}'.encode(), durable=False)
