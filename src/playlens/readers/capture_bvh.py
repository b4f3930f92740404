"""Reads BVH: a tree of bones, then a row of offsets and angles per frame.

The BVH libraries refuse position channels below the root, hang on a file that is cut short, or pose one
frame at a time. Here the bones are turned for all frames at once.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from playlens.problems import InputError
from playlens.readers.capture_source import LIMIT_MB, MarkerSource, NumberBlock
from playlens.readers.cells import number
from playlens.readers.text import read_text

_MOTION = re.compile(
    r"^\s*MOTION\s+Frames:\s*([0-9]{1,12})\s+Frame\s+Time:[ \t]*(\S+)[ \t]*\n?", re.IGNORECASE | re.MULTILINE
)
_CHANNEL = re.compile(r"[xyz](position|rotation)")
_HEADER_CHARACTERS = 500_000


@dataclass
class _Bone:
    name: str
    parent: int | None
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    channels: dict[str, int] = field(default_factory=dict)  # "zrotation" -> its column, in the file's order


def read_bvh(path: Path) -> MarkerSource:
    text = read_text(path, limit_mb=LIMIT_MB)
    motion = _MOTION.search(text, endpos=_HEADER_CHARACTERS)
    if not motion:
        raise InputError(path, "has no MOTION section with Frames and Frame Time; it is cut short or is not BVH")
    bones = _read_tree(path, text[: motion.start()])
    first_line = text.count("\n", 0, motion.end()) + 1
    try:
        rate_hz = 1 / number(motion[2])
    except (ValueError, ZeroDivisionError) as error:
        raise InputError(path, "its Frame Time is not a number above zero", first_line - 1) from error
    # 0.0333333 means 30 Hz.
    rate_hz = round(rate_hz) if abs(rate_hz - np.round(rate_hz)) < 1e-4 * rate_hz else rate_hz
    width = sum(len(bone.channels) for bone in bones)
    block = NumberBlock(path, text[motion.end() :], first_line, None, width)

    def read(markers: Sequence[int]) -> tuple[NDArray[np.float32], float]:
        values = block.read(range(width))
        unseen = ~(values.any(axis=1) & (np.abs(values) < 1e12).all(axis=1))
        values[unseen] = 0
        points = _pose(bones, np.ascontiguousarray(values.T), markers)
        points[unseen] = np.nan
        return points, rate_hz

    return MarkerSource([bone.name for bone in bones], read, promised_frames=int(motion[1]))


def _read_tree(path: Path, text: str) -> list[_Bone]:
    bones: list[_Bone] = []
    opened: list[int] = []
    columns = 0
    for line_no, line in enumerate(text.split("\n"), 1):
        keyword, *words = line.replace("{", " ").split() or [""]
        try:
            match keyword.upper():
                case "ROOT" | "JOINT" | "END":
                    name = f"{bones[opened[-1]].name} end" if keyword.upper() == "END" else " ".join(words)
                    bones.append(_Bone(name, opened[-1] if opened else None))
                    opened.append(len(bones) - 1)
                case "OFFSET":
                    x, y, z = map(number, words)
                    bones[opened[-1]].offset = [x, y, z]
                case "CHANNELS":
                    channels = {word.lower(): columns + i for i, word in enumerate(words[1:])}
                    if len(channels) != int(words[0]) or not all(map(_CHANNEL.fullmatch, channels)):
                        raise ValueError
                    bones[opened[-1]].channels = channels
                    columns += len(channels)
                case "}":
                    opened.pop()
        except (ValueError, IndexError) as error:
            raise InputError(path, f"this {keyword} line does not fit a BVH skeleton", line_no) from error
    if opened or not columns:
        raise InputError(path, "its skeleton is incomplete: a brace is left open, or no joint has channels")
    return bones


def _pose(bones: Sequence[_Bone], values: NDArray[np.float64], wanted: Sequence[int]) -> NDArray[np.float32]:
    parents: set[int] = set()
    for index in reversed(range(len(bones))):
        if (index in wanted or index in parents) and (parent := bones[index].parent) is not None:
            parents.add(parent)
    places: dict[int, NDArray[np.float64]] = {}  # [axis, frame]
    frames: dict[int, list[NDArray[np.float64]]] = {}  # a bone's own three axes in the room, each [axis, frame]
    for index in sorted({*wanted, *parents}):
        bone = bones[index]
        axes = list(np.eye(3)[..., None] if bone.parent is None else frames[bone.parent])
        place = np.zeros((3, values.shape[1])) + (0 if bone.parent is None else places[bone.parent])
        for axis, letter, offset in zip(axes, "xyz", bone.offset, strict=True):
            # A position channel replaces the offset.
            column = bone.channels.get(f"{letter}position")
            place += axis * (offset if column is None else values[column])
        places[index] = place
        if index in parents:
            frames[index] = _turned(axes, bone, values)
    return np.array([places[index] for index in wanted], np.float32).transpose(2, 0, 1)


def _turned(axes: list[NDArray[np.float64]], bone: _Bone, values: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    """Each rotation channel in turn swings the other two axes about its own."""
    for channel, column in bone.channels.items():
        if channel.endswith("rotation"):
            first, second = (("xyz".index(channel[0]) + step) % 3 for step in (1, 2))
            angle = np.radians(values[column])
            cos, sin = np.cos(angle), np.sin(angle)
            axes[first], axes[second] = cos * axes[first] + sin * axes[second], cos * axes[second] - sin * axes[first]
    return axes
