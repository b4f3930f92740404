"""What a camera's files hold, and whether they can be used at all."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from playlens.problems import InputError, Problem
from playlens.readers.times import clock

MAX_HOURS = 6
MAX_PIXELS = 8192 * 4320
_TAIL_S = 5.0
_SLACK_S = 0.5  # sound often runs a little past the last picture


@dataclass(frozen=True)
class Part:
    """One file of a recording."""

    path: Path
    start_s: float  # on the camera's clock
    origin_s: float  # the timestamp of its first frame
    duration_s: float
    lost_s: float
    fps: float
    width: int
    height: int
    quarter_turns: int  # anticlockwise
    interlaced: bool


@dataclass(frozen=True)
class Recording:
    parts: tuple[Part, ...]

    @property
    def width(self) -> int:
        return self.parts[0].width

    @property
    def height(self) -> int:
        return self.parts[0].height

    @property
    def fps(self) -> float:
        return self.parts[0].fps

    @property
    def duration_s(self) -> float:
        return self.parts[-1].start_s + self.parts[-1].duration_s

    @property
    def lost_s(self) -> float:
        return sum(part.lost_s for part in self.parts)

    @property
    def losses(self) -> list[Problem]:
        cause = "is truncated: {} could be read and {:.0f} s are lost"
        cut = [part for part in self.parts if part.lost_s]
        return [Problem(part.path, cause.format(clock(part.duration_s), part.lost_s), severity="warn") for part in cut]


@contextmanager
def open_video(path: Path) -> Iterator[tuple[InputContainer, VideoStream]]:
    # A playlist that is named like a video must not make FFmpeg fetch anything.
    options = {"protocol_whitelist": "file"}
    try:
        container = av.open(f"file:{path}", container_options=options)
    except av.FFmpegError as error:
        raise InputError(path, f"cannot be read as a video: {error.strerror}") from error
    with container:
        stream = container.streams.best("video")
        if not isinstance(stream, VideoStream) or stream.cctx is None:
            raise InputError(path, "holds no video that can be decoded")
        stream.cctx.thread_count = 1
        yield container, stream


def packets(container: InputContainer, stream: VideoStream) -> Iterator[av.Packet]:
    """The packets from here to the end, or to where the file is damaged beyond reading."""
    try:
        yield from (packet for packet in container.demux(stream) if packet.size)
    except av.InvalidDataError:
        return


def decode(stream: VideoStream, packet: av.Packet | None) -> list[av.VideoFrame]:
    """The frames that a packet releases; a damaged one releases none. None drains the decoder."""
    try:
        return stream.cctx.decode(packet)
    except av.FFmpegError:
        return []


def timestamp(item: av.Packet | av.VideoFrame, stream: VideoStream) -> float | None:
    ticks = item.pts if item.pts is not None else item.dts
    return None if ticks is None or stream.time_base is None else ticks * float(stream.time_base)


def seek(container: InputContainer, stream: VideoStream, stamp_s: float) -> bool:
    """Moves to a key frame near a timestamp, if the file allows it."""
    try:
        container.seek(int(stamp_s / float(stream.time_base or 1)), stream=stream)
    except av.FFmpegError:
        return False
    return True


def _first_frame(path: Path, container: InputContainer, stream: VideoStream) -> av.VideoFrame:
    for packet in packets(container, stream):
        if frames := decode(stream, packet):
            return frames[0]
    if frames := decode(stream, None):
        return frames[0]
    raise InputError(path, "holds no frame that can be decoded")


def _promised_s(container: InputContainer, stream: VideoStream, origin_s: float) -> float:
    """The length that the header gives."""
    tick = float(stream.time_base or 0)
    if container.format.name == "avi":  # FFmpeg shortens the duration of a cut AVI, and leaves its count
        return stream.frames * tick
    if stream.duration:
        return stream.duration * tick
    return max((container.duration or 0) / av.time_base - max(origin_s, 0), 0)


def packet_stamps(path: Path, from_s: float | None = None) -> list[float]:
    with open_video(path) as (container, stream):
        if from_s is not None and not seek(container, stream, from_s):
            return []
        stamps = (timestamp(packet, stream) for packet in packets(container, stream) if not packet.is_discard)
        return sorted(stamp for stamp in stamps if stamp is not None)


def _check_length(path: Path, seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise InputError(path, f"the recording lasts {seconds / 3600:.1f} hours, and the limit is {MAX_HOURS}")


def _probe_part(path: Path, start_s: float) -> Part:
    with open_video(path) as (container, stream):
        if stream.cctx.width * stream.cctx.height > MAX_PIXELS:
            raise InputError(path, f"the picture is {stream.cctx.width}x{stream.cctx.height}, and the limit is 8K")
        first = _first_frame(path, container, stream)
        origin_s = timestamp(first, stream) or 0.0
        promised_s = _promised_s(container, stream, origin_s)
        fps = float(stream.average_rate or stream.guessed_rate or 25)
        size = (round(first.width * float(stream.sample_aspect_ratio or 1)), first.height)
    _check_length(path, start_s + promised_s)
    # Only a file that is cut short, or gives no length, has to be read from its start.
    stamps = packet_stamps(path, origin_s + promised_s - _TAIL_S) if promised_s > 2 * _TAIL_S else []
    duration_s = max(stamps or packet_stamps(path), default=origin_s) - origin_s + 1 / fps
    _check_length(path, start_s + duration_s)
    lost_s = promised_s - duration_s if promised_s - duration_s > _SLACK_S else 0.0
    turns = round(first.rotation / 90) % 4
    width, height = size[::-1] if turns % 2 else size
    return Part(path, start_s, origin_s, duration_s, lost_s, fps, width, height, turns, bool(first.interlaced_frame))


def probe(paths: Sequence[Path]) -> Recording:
    """A camera's files joined in the order given. A part that is cut short leaves a gap, so later ones keep time."""
    parts: list[Part] = []
    for path in paths:
        parts.append(_probe_part(path, sum(part.duration_s + part.lost_s for part in parts)))
    return Recording(tuple(parts))
