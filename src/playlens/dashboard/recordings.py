"""A session's video files, and which of them a browser can play as they are."""

from pathlib import Path

from playlens.readers.folder import find_sessions
from playlens.store.manifests import child_of
from playlens.study import Study

_LATE_START_S = 0.1


def camera_files(study: Study, session_id: str) -> dict[str, list[Path]]:
    """The recordings that are still in the session's folder."""
    found = find_sessions(study.sessions, child_of(session_id))[0].get(session_id)
    return found.cameras if found else {}


def plays_in_browsers(study: Study, path: Path) -> bool:
    """Whether the file may be sent as it is: an ordinary MP4 that starts at zero, and no link out of the study."""
    from playlens.readers.video_probe import open_video

    if not path.resolve().is_relative_to(study.root.resolve()):
        return False
    with open_video(path) as (container, stream):
        codec = stream.codec_context
        return (
            "mp4" in container.format.name
            and codec.name == "h264"
            and codec.pix_fmt in ("yuv420p", "yuvj420p")
            and all(sound.codec_context and sound.codec_context.name == "aac" for sound in container.streams.audio)
            and abs((stream.start_time or 0) * float(stream.time_base or 0)) < _LATE_START_S
        )


def playable_part(study: Study, paths: list[Path], own_s: float) -> tuple[int, float] | None:
    """The place and the start of the file that holds a time of the camera's own clock, if browsers can play it."""
    from playlens.readers.video import probe

    for place, part in enumerate(probe(paths).parts):
        if part.start_s <= own_s < part.start_s + part.duration_s:
            is_plain = not (part.interlaced or part.lost_s) and plays_in_browsers(study, part.path)
            return (place, part.start_s) if is_plain else None
    return None
