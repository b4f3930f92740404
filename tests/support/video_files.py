"""Writes pictures as the kinds of file that clinics have."""

from fractions import Fraction
from functools import cache

import av
import cv2
import numpy as np

from playlens.demo.footage import demo_clips
from playlens.readers.video import probe, read_frames, read_moments

FPS = 25
_QUALITY = {
    "libx264": {"preset": "veryfast", "crf": "14", "g": "25", "threads": "1"},
    "libx265": {"preset": "ultrafast", "crf": "14", "x265-params": "log-level=none:pools=none:keyint=25"},
    "mpeg4": {"qmax": "3", "bf": "2"},
}
# By name: the file, and how it is written.
VARIANTS = {
    "variable rate": ("cam.mp4", {"dropped": (2, 3, 4, 8, 9, 13, 22, 23, 24)}),
    "late first timestamp": ("cam.mkv", {"first_s": 3600}),
    "quarter turn": ("cam.mp4", {"turns": 1}),
    "upside down": ("cam.mov", {"turns": 2}),
    "three quarter turns": ("cam.mov", {"turns": 3}),
    "narrow pixels": ("cam.mp4", {"pixel_shape": Fraction(4, 3)}),
    "interlaced camcorder": ("00001.MTS", {"interlaced": True, "first_s": 1.4}),
    "hevc": ("cam.mov", {"codec": "libx265"}),
    "ten bits": ("cam.mkv", {"codec": "libx265", "pixels": "yuv420p10le"}),
    "full range": ("cam.mp4", {"pixels": "yuvj420p"}),
    "avi with b-frames": ("cam.avi", {"codec": "mpeg4"}),
    "h264 in avi": ("cam.AVI", {}),
    "turkish path": ("Çağrı'nın oyun odası: ığüşİ 1.MP4", {}),
}


def write_video(
    path,
    pictures,
    codec="libx264",
    pixels="yuv420p",
    first_s=0,
    dropped=(),
    turns=0,
    pixel_shape=1,
    interlaced=False,
    fps=FPS,
    muxer=None,
):
    """`pictures` are RGB as they should be displayed. Frames whose number modulo 25 is in `dropped` are left out."""
    path.parent.mkdir(parents=True, exist_ok=True)
    options = _QUALITY[codec] | ({"flags": "+ildct+ilme", "x264-params": "tff=1"} if interlaced else {})
    with av.open(f"file:{path}", "w", options=muxer or {}) as container:
        stream = container.add_stream(codec, rate=fps, options=options)
        stream.set_display_rotation(90 * turns)
        for number, picture in enumerate(pictures):
            if interlaced:
                picture = picture.copy()
                picture[1::2] = pictures[min(number + 1, len(pictures) - 1)][1::2]
            stored = np.ascontiguousarray(np.rot90(picture, -turns))
            stored = cv2.resize(stored, (round(stored.shape[1] / pixel_shape), len(stored)))
            if number == 0:
                stream.cctx.height, stream.cctx.width = stored.shape[:2]
                stream.cctx.pix_fmt, stream.cctx.sample_aspect_ratio = pixels, Fraction(pixel_shape)
            frame = av.VideoFrame.from_ndarray(stored, "rgb24")
            frame.pts, frame.time_base = round(first_s * fps) + number, Fraction(1, fps)
            if number % FPS not in dropped:
                container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def moments_of(*paths, ticks=range(10_000)):
    return list(read_moments(probe(paths), ticks, 5))


@cache
def two_adults():
    """Real footage of two people, small, and slowed to a little over two seconds."""
    frames = read_frames(demo_clips()[1:], 0, 0.9)
    return [cv2.resize(rgb[:1620], (288, 432), interpolation=cv2.INTER_AREA) for _, rgb in frames]
