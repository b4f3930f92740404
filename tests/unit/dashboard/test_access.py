"""The token, and what the server hands out."""

import io
import shutil

import av
import numpy as np
import pytest
from PIL import Image
from support.drawn_video import add_footage, moment_shown
from support.fabricated_cases import FILMED
from support.visiting import TOKEN

from playlens.dashboard import media
from playlens.dashboard.app import create_app
from playlens.dashboard.recordings import playable_part
from playlens.presenting.palette import ROLE_COLOURS
from playlens.video.overlay import COLOURS

CAM1, CAM2 = (f"session={FILMED}&camera={camera}" for camera in ("cam1", "cam2"))


def test_every_route_needs_the_token(study):
    server = create_app(study, TOKEN)
    stranger = server.test_client()
    for rule in server.url_map.iter_rules():
        method = "GET" if "GET" in rule.methods else "POST"
        for query in ("", "?token=", "?token=wrong", "?token=ş"):
            assert stranger.open(rule.rule + query, method=method).status_code == 403, rule
    assert stranger.get(f"/?token={TOKEN}").status_code == stranger.get("/_dash-layout").status_code == 200


@pytest.mark.parametrize(
    "headers",
    [{"Host": "other.invalid"}, {"Origin": "http://other.invalid"}, {"Sec-Fetch-Site": "cross-site"}],
    ids=str,
)
def test_a_request_made_for_another_site_is_refused_even_with_the_token(visitor, headers):
    assert visitor.client.get(f"/report?session={FILMED}&token={TOKEN}", headers=headers).status_code == 403


def test_pages_about_children_are_not_cached_and_load_only_from_here(visitor):
    headers = visitor.get(f"/report?session={FILMED}").headers
    assert headers["Cache-Control"] == "no-store" and "default-src 'self'" in headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    "address",
    [
        "/still?session=../..&camera=cam1&t=1",
        f"/still?session={FILMED}&camera=../session.toml&t=1",
        f"/still?{CAM1}&t=999",
        f"/still?{CAM1}&t=nan",
        f"/clip?{CAM1}&start=0&end=60",
        f"/clip?{CAM1}&start=5&end=5",
        f"/recording?{CAM1}&part=0",
        f"/recording?{CAM2}&part=1",
        f"/recording?{CAM2}",
        "/report?session=SIM09-1",
        "/report",
        "/assets/../../problems.py",
    ],
)
def test_a_request_for_what_is_not_there_is_refused(visitor, address):
    assert visitor.client.get(address).status_code in (400, 404)


def test_a_picture_shows_the_moment_on_the_sessions_clock(visitor):
    for camera, offset_s in ((CAM1, 0), (CAM2, 2)):
        picture = Image.open(io.BytesIO(visitor.get(f"/still?{camera}&t=21&skeletons=1").data))
        assert moment_shown(np.asarray(picture)) == pytest.approx(21 - offset_s, abs=0.5)


def test_a_close_up_is_smaller_and_keeps_the_shape(visitor):
    width, height = Image.open(io.BytesIO(visitor.get(f"/still?{CAM1}&t=21&skeletons=1&close=1").data)).size
    assert width < 640 and width / height == pytest.approx(16 / 9, abs=0.02)


def test_a_clip_is_h264_of_the_asked_spell_and_few_are_kept(study, visitor, monkeypatch):
    monkeypatch.setattr(media, "CLIPS_KEPT", 2)
    for start_s in (10, 20, 30):
        content = visitor.get(f"/clip?{CAM1}&start={start_s}&end={start_s + 1}").data
    with av.open(io.BytesIO(content)) as clip:
        assert clip.streams.video[0].codec_context.name == "h264"
        assert moment_shown(next(clip.decode(video=0)).to_ndarray(format="rgb24")) == pytest.approx(30, abs=0.5)
    assert len(list(study.cache.glob("clips/*.mp4"))) == 2


def test_a_recording_is_sent_in_pieces(study, visitor, monkeypatch):
    monkeypatch.setattr(media, "_PIECE_BYTES", 1000)
    response = visitor.get(f"/recording?{CAM2}&part=0", headers={"Range": "bytes=50-"})
    assert response.status_code == 206
    assert response.data == (study.sessions / "SIM01/5/cam2.mp4").read_bytes()[50:1050]


def test_a_link_out_of_the_study_is_not_sent(study, visitor, tmp_path):
    recording = study.sessions / "SIM01/5/cam2.mp4"
    shutil.move(recording, tmp_path / "outside.mp4")
    try:
        recording.symlink_to(tmp_path / "outside.mp4")
        assert visitor.client.get(f"/recording?{CAM2}&part=0").status_code == 404
    finally:
        recording.unlink()
        shutil.move(tmp_path / "outside.mp4", recording)


def test_the_right_part_of_a_camera_in_several_files_is_played(study):
    folder = study.sessions / "SIM01" / "6" / "cam1"
    try:
        paths = [add_footage(study, "SIM01-6", 2, f"cam1/{name}") for name in ("1.mp4", "2.avi", "3.mp4")]
        found = [playable_part(study, paths, own_s) for own_s in (1, 3, 5, 7)]
    finally:
        shutil.rmtree(folder)
    assert found == [(0, 0), None, (2, pytest.approx(4)), None]


def test_each_role_has_the_same_hue_on_the_pages_and_on_the_video():
    for role, colour in ROLE_COLOURS.items():
        on_page, on_video = (Image.new("RGB", (1, 1), each).convert("HSV") for each in (colour, COLOURS[role]))
        assert on_page.getpixel((0, 0))[0] == pytest.approx(on_video.getpixel((0, 0))[0], abs=10)
