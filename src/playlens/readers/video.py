"""Decodes a camera's recording. Time comes from timestamps, and frames that nobody asked for are skipped."""

import heapq
import math
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from av.video.stream import VideoStream

from playlens.readers.video_picture import Picture, Pixels
from playlens.readers.video_probe import Part, Recording, decode, open_video, packets, probe, seek, timestamp

__all__ = ["Moment", "Recording", "key_pictures", "probe", "read_frames", "read_moments", "read_sound"]

# Frames are grouped into slots by their time, and only the first of each slot is needed.
Slot = Callable[[float], Hashable]

NEIGHBOUR_S = 0.034  # flow spans at least this, so that 60 frames a second is no noisier than 30
_ROUNDING_S = 0.0015  # Matroska keeps time in milliseconds
_AVI_REORDER_FRAMES = 8


@dataclass(frozen=True)
class Moment:
    tick: int  # counts sampling periods from the camera's first frame
    picture: Picture
    following: Picture | None  # its neighbour, for flow


def tick_at(t_s: float, rate_hz: float) -> int:
    return math.floor((t_s + _ROUNDING_S) * rate_hz)


def _frames(
    container: InputContainer, stream: VideoStream, part: Part, slot: Slot, from_s: float
) -> Iterator[av.VideoFrame]:
    # Elsewhere a packet's timestamp is not that of its picture, or a picture said to be unreferenced may not be.
    may_skip = stream.cctx.name == "h264" and container.format.name != "avi" and not part.interlaced
    earliest: dict[Hashable, float] = {}
    started = False
    for packet in packets(container, stream):
        if not (started := started or packet.is_keyframe or from_s <= part.start_s):
            continue
        if may_skip and (stamp := timestamp(packet, stream)) is not None:
            t_s = stamp - part.origin_s + part.start_s
            needed = t_s >= from_s - _ROUNDING_S and t_s < earliest.get(slot(t_s), math.inf)
            if needed:
                earliest[slot(t_s)] = t_s
            stream.cctx.skip_frame = "DEFAULT" if needed else "NONREF"
        yield from decode(stream, packet)
    yield from decode(stream, None)


def _timed(
    frames: Iterator[av.VideoFrame], stream: VideoStream, part: Part, held: int
) -> Iterator[tuple[float, av.VideoFrame]]:
    """AVI gives frames in the right order with their timestamps shuffled, so `held` frames wait for theirs."""
    waiting: deque[av.VideoFrame] = deque()
    times: list[float] = []
    t_s = part.start_s - 1 / part.fps
    for frame in frames:
        stamp = timestamp(frame, stream)
        t_s = t_s + 1 / part.fps if stamp is None else stamp - part.origin_s + part.start_s
        heapq.heappush(times, t_s)
        waiting.append(frame)
        if len(waiting) > held:
            yield heapq.heappop(times), waiting.popleft()
    yield from zip(sorted(times), waiting, strict=True)


def _part_frames(part: Part, slot: Slot, from_s: float) -> Iterator[tuple[float, av.VideoFrame]]:
    # A transport stream has no index, and a seek in it lands before a key frame that may come too late.
    for lead_s in (0.2, 3.0, 30.0, math.inf):
        with open_video(part.path) as (container, stream):
            into_s = from_s - part.start_s - lead_s
            if into_s > 0 and not seek(container, stream, part.origin_s + into_s):
                continue
            held = _AVI_REORDER_FRAMES if container.format.name == "avi" else 0
            frames = _timed(_frames(container, stream, part, slot, from_s), stream, part, held)
            first = next(frames, None)
            if into_s > 0 and (first is None or first[0] > from_s + _ROUNDING_S):
                continue
            if first is not None:
                yield first
                yield from frames
            return


def _pictures(recording: Recording, start_s: float, slot: Slot) -> Iterator[Picture]:
    """The first picture of each slot, from a time to the end of the recording."""
    size, reformatter = (recording.width, recording.height), VideoReformatter()
    last_s, last_slot = -math.inf, None
    for part in recording.parts:
        if part.start_s + part.duration_s <= start_s:
            continue
        for t_s, frame in _part_frames(part, slot, start_s):
            if t_s >= start_s - _ROUNDING_S and t_s > last_s and slot(t_s) != last_slot:
                last_s, last_slot = t_s, slot(t_s)
                yield Picture(max(round(t_s, 4), 0.0), frame, part, size, reformatter)


def read_moments(recording: Recording, ticks: range, rate_hz: float) -> Iterator[Moment]:
    """The first picture in each sampling period, with its neighbour. A period without a frame is left out."""

    def slot(t_s: float) -> tuple[int, bool]:
        tick = tick_at(t_s, rate_hz)
        return tick, t_s + _ROUNDING_S - tick / rate_hz >= NEIGHBOUR_S

    waiting, last_tick = None, -1
    for picture in _pictures(recording, ticks.start / rate_hz, slot):
        if waiting:
            yield Moment(last_tick, waiting, picture)
        tick = tick_at(picture.t_s, rate_hz)
        if tick >= ticks.stop:
            return
        waiting, last_tick = picture if tick > last_tick else None, tick
    if waiting:
        yield Moment(last_tick, waiting, None)


def key_pictures(recording: Recording, count: int) -> Iterator[Picture]:
    """About `count` pictures spread over the recording: key frames if it has enough, as they cost one frame each."""
    size, reformatter = (recording.width, recording.height), VideoReformatter()
    step_s = recording.duration_s / count
    seen: set[float] = set()
    for part in recording.parts if step_s > 1 else ():
        with open_video(part.path) as (container, stream):
            for step in range(math.ceil(part.duration_s / step_s)):
                if not seek(container, stream, part.origin_s + step * step_s):
                    continue
                key = next((packet for packet in packets(container, stream) if packet.is_keyframe), None)
                for frame in [*decode(stream, key), *decode(stream, None)][:1]:
                    t_s = (timestamp(frame, stream) or 0.0) - part.origin_s + part.start_s
                    if t_s not in seen:
                        seen.add(t_s)
                        yield Picture(t_s, frame, part, size, reformatter)
    if len(seen) < count / 3:
        yield from _pictures(recording, 0.0, lambda t_s: tick_at(t_s, 1 / step_s))


def read_frames(
    paths: Sequence[Path], start_s: float, end_s: float, rate_hz: float | None = None
) -> Iterator[tuple[float, Pixels]]:
    """The time and the displayed RGB picture of a camera's frames between two times on its own clock."""
    slot: Slot = (lambda t_s: tick_at(t_s - start_s, rate_hz)) if rate_hz else (lambda t_s: t_s)
    for picture in _pictures(probe(paths), max(start_s, 0.0), slot):
        if picture.t_s > end_s:
            return
        yield picture.t_s, picture.rgb()


def read_sound(recording: Recording, start_s: float, end_s: float, rate_hz: int) -> np.ndarray | None:
    """Mono samples between two times on the camera's own clock, or None if it recorded no sound."""
    samples, heard = np.zeros(round((end_s - start_s) * rate_hz), np.float32), False
    for part in recording.parts:
        with open_video(part.path) as (container, stream), suppress(av.FFmpegError):
            if not container.streams.audio or part.start_s > end_s or part.start_s + part.duration_s < start_s:
                continue
            if start_s - part.start_s > 1:
                seek(container, stream, part.origin_s + start_s - part.start_s - 1)
            resampler, place = av.AudioResampler("fltp", "mono", rate_hz), None
            for frame in (each for decoded in container.decode(audio=0) for each in resampler.resample(decoded)):
                if place is None:
                    place = round(((frame.time or 0) - part.origin_s + part.start_s - start_s) * rate_hz)
                if place >= len(samples):
                    break
                piece = frame.to_ndarray()[0, max(-place, 0) : len(samples) - place]
                samples[max(place, 0) :][: len(piece)] = piece
                place, heard = place + frame.samples, True
    return samples if heard else None
