import av
import numpy as np
import pytest
from support.video_files import FPS, VARIANTS, moments_of, write_video

from playlens.problems import InputError
from playlens.readers.video import probe, read_frames

WIDTH, HEIGHT, SECONDS = 192, 96, 6


def _picture(number):
    """A red corner shows which way is up, and the length of a bar which frame this is."""
    picture = np.full((HEIGHT, WIDTH, 3), 40, np.uint8)
    picture[:24, :24] = (200, 60, 60)
    picture[64:, : 10 + number] = 220
    return picture


PICTURES = [_picture(number) for number in range(SECONDS * FPS)]


def _shown_s(picture):
    return ((picture.rgb()[80, :, 1] > 130).sum() - 10) / FPS


def _assert_like_clean(moments, ticks):
    assert [moment.tick for moment in moments] == list(ticks)
    for moment in moments:
        assert moment.picture.t_s == pytest.approx(moment.tick / 5, abs=0.002)
        assert _shown_s(moment.picture) == pytest.approx(moment.picture.t_s, abs=0.041)
        assert moment.following.t_s - moment.picture.t_s == pytest.approx(1 / FPS, abs=0.002)
        np.testing.assert_allclose(moment.picture.rgb()[[12, 40], 12], [(200, 60, 60), (40, 40, 40)], atol=9)


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_kind_of_file_reads_like_a_clean_one(tmp_path, variant):
    name, how = VARIANTS[variant]
    path = write_video(tmp_path / name, PICTURES, **how)
    recording = probe([path])
    assert (recording.width, recording.height, recording.lost_s) == (WIDTH, HEIGHT, 0)
    assert recording.duration_s == pytest.approx(SECONDS, abs=0.15)
    assert recording.parts[0].interlaced == how.get("interlaced", False)
    _assert_like_clean(moments_of(path), range(30))
    _assert_like_clean(moments_of(path, ticks=range(17, 23)), range(17, 23))


def test_a_recording_split_across_files_keeps_one_clock(tmp_path):
    paths = [
        write_video(tmp_path / "1.mp4", PICTURES[:53]),
        write_video(tmp_path / "2.MTS", PICTURES[53:111], first_s=7),
        write_video(tmp_path / "3.mkv", PICTURES[111:]),
    ]
    _assert_like_clean(moments_of(*paths), range(30))
    _assert_like_clean(moments_of(*paths, ticks=range(12, 26)), range(12, 26))


@pytest.mark.parametrize("seed", range(4))
def test_times_are_the_timestamps_whichever_frames_are_missing(tmp_path, seed):
    dropped = np.random.default_rng(seed).choice(range(1, FPS), 15, replace=False).tolist()
    path = write_video(tmp_path / "cam.mp4", PICTURES, dropped=dropped)
    kept = [number for number in range(len(PICTURES)) if number % FPS not in dropped]
    assert [round(t_s * FPS) for t_s, _ in read_frames([path], 0, SECONDS)] == kept
    moments = moments_of(path)
    assert [moment.tick for moment in moments] == sorted({number // 5 for number in kept})
    assert all(_shown_s(each.picture) == pytest.approx(each.picture.t_s, abs=0.01) for each in moments)


@pytest.mark.parametrize("name", ["cam.mp4", "cam.mkv", "cam.avi"])
def test_a_truncated_file_yields_what_it_holds_and_counts_the_loss(tmp_path, name):
    noise = np.random.default_rng(0).integers(0, 30, (len(PICTURES), HEIGHT, WIDTH, 1), np.uint8)
    path = write_video(tmp_path / name, PICTURES + noise, muxer={"movflags": "faststart"} if "mp4" in name else {})
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    recording = probe([path])
    assert 2 < recording.duration_s < 4
    assert recording.duration_s + recording.lost_s == pytest.approx(SECONDS, abs=0.2)
    assert len(moments_of(path)) == pytest.approx(recording.duration_s * 5, abs=2)


def test_a_title_in_a_legacy_encoding_does_no_harm(tmp_path):
    path = write_video(tmp_path / "cam.avi", PICTURES[:10])
    path.write_bytes(path.read_bytes().replace(b"Lavf", "Çağı".encode("cp1254")))
    assert len(moments_of(path)) == 2


@pytest.mark.parametrize("content", [b"", b"not a video", np.random.default_rng(0).bytes(5000)], ids=len)
def test_an_unreadable_file_is_named(tmp_path, content):
    (tmp_path / "cam1.mp4").write_bytes(content)
    with pytest.raises(InputError, match=r"cam1\.mp4"):
        probe([tmp_path / "cam1.mp4"])


def test_sound_alone_is_no_camera(tmp_path):
    with av.open(tmp_path / "cam.mp4", "w") as container:
        stream = container.add_stream("aac", rate=8000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
        frame.sample_rate = 8000
        container.mux([*stream.encode(frame), *stream.encode()])
    with pytest.raises(InputError, match="holds no video"):
        probe([tmp_path / "cam.mp4"])


def test_more_than_six_hours_is_refused_also_in_parts(tmp_path):
    path = write_video(tmp_path / "cam.mkv", PICTURES[:4], fps=1)
    with av.open(path) as source, av.open(tmp_path / "long.mkv", "w") as long:
        stream = long.add_stream_from_template(source.streams.video[0])
        for packet in (each for each in source.demux(video=0) if each.size):
            packet.pts, packet.dts, packet.stream = packet.pts * 5000, None, stream
            long.mux(packet)
    assert probe([tmp_path / "long.mkv"]).duration_s > 4 * 3600
    with pytest.raises(InputError, match="the limit is 6"):
        probe([tmp_path / "long.mkv"] * 2)


def test_more_than_8k_is_refused_from_the_header(tmp_path):
    (tmp_path / "cam.mov").write_bytes(b"YUV4MPEG2 W10240 H5760 F25:1 Ip A1:1 C420\n")
    with pytest.raises(InputError, match="10240x5760, and the limit is 8K"):
        probe([tmp_path / "cam.mov"])
