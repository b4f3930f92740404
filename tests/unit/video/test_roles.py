from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from support.tracklets import Figure, decide, film

from playlens.readers.details import Hint
from playlens.video.by_role import skeleton_tracks
from playlens.video.review import apply_corrections, review_queue

CHILD, THERAPIST = Figure("child", 0.65, 0.2, 0.5), Figure("therapist", 1.0, 0.5, 0.5)
RIGHT = {("child", "child"), ("therapist", "therapist")}
TWINS = [replace(CHILD, size=1.0), THERAPIST]


def _named(roles):
    return set(roles.select("who", "role").iter_rows())


def _corrections(*rows):
    return pl.DataFrame(rows, ["camera", "start_s", "end_s", "action"], orient="row")


@pytest.mark.parametrize("seed", range(3))
def test_people_keep_their_roles_however_often_they_are_lost(seed):
    figures = [replace(CHILD, lost_every_s=3), replace(THERAPIST, lost_every_s=7)]
    videos, roles = decide(film(figures[:: (-1) ** seed], seed=seed))
    assert _named(roles) == RIGHT
    assert review_queue(roles, videos).is_empty()


def test_a_near_child_who_is_taller_in_the_picture_is_still_the_child():
    rows = film([replace(CHILD, size=0.72, depth=0.95), replace(THERAPIST, depth=0.05)])
    assert rows.filter(who="child")["body_px"].mean() > rows.filter(who="therapist")["body_px"].mean()
    assert _named(decide(rows)[1]) == RIGHT


def test_a_parent_is_other_and_a_poster_is_nobody():
    parent = Figure("parent", 1.0, 0.8, 0.5, present_s=(25, 40))
    poster = Figure("poster", 0.6, 0.95, 0.1, stirs_from_s=np.inf)
    assert _named(decide(film([poster, parent, CHILD, THERAPIST]))[1]) == {*RIGHT, ("parent", "other")}


def test_a_parent_does_not_become_the_therapist_who_has_left():
    parent = Figure("parent", 1.0, 0.8, 0.5, present_s=(50, 60))
    roles = decide(film([parent, CHILD, replace(THERAPIST, present_s=(0, 45))]))[1]
    assert _named(roles) == {*RIGHT, ("parent", "other")}


def test_somebody_who_keeps_still_for_minutes_from_the_first_frame_is_there_throughout():
    roles = decide(film([CHILD, replace(THERAPIST, stirs_from_s=295)], seconds=300))[1]
    assert _named(roles) == RIGHT
    assert roles.filter(who="therapist").height == 1500


def test_an_empty_room_has_no_rows():
    rows = film([replace(CHILD, stirs_from_s=np.inf)])
    videos, roles = decide(rows)
    assert roles.is_empty() and review_queue(roles, videos).is_empty()
    assert skeleton_tracks(rows, roles.drop("who")).is_empty()


def test_four_cameras_are_placed_by_movement_from_opposite_sides():
    offsets = {"cam1": 0, "cam2": 3.27, "cam3": 11.5, "cam4": 0.9}
    films = [
        film([CHILD, THERAPIST], camera, 120, offset_s, opposite=number % 2)
        for number, (camera, offset_s) in enumerate(offsets.items())
    ]
    videos, roles = decide(*films)
    np.testing.assert_allclose(videos["offset_s"], list(offsets.values()), atol=0.1)
    assert _named(roles) == RIGHT


def test_a_camera_that_started_first_has_a_negative_offset():
    videos, _ = decide(film([CHILD, THERAPIST], "cam1", 120, 20.1), film([CHILD, THERAPIST], "cam2", 120, 0, True))
    assert videos["offset_s"][1] == pytest.approx(-20.1, abs=0.1)


@pytest.mark.parametrize("seed", range(1, 6))
def test_an_offset_that_cannot_be_told_stays_zero_unless_it_is_given(seed):
    films = film([CHILD, THERAPIST]), film([CHILD, THERAPIST], "cam2", seed=seed)
    assert decide(*films)[0].select("offset_s", "offset_source").row(1) == (0, "unknown")
    assert decide(*films, given={"cam2": 1.5})[0].select("offset_s", "offset_source").row(1) == (1.5, "given")


def test_two_of_one_size_go_to_review_and_a_confirmation_settles_it():
    videos, roles = decide(film(TWINS))
    assert review_queue(roles, videos)["reason"].to_list() == ["roles_unclear"]
    confirmed = apply_corrections(roles, _corrections((None, 0, 60, "confirm")))
    assert review_queue(confirmed, videos).is_empty()


@pytest.mark.parametrize("where", [{"side": "right"}, {"x": 640, "y": 420}])
def test_a_hint_overrules_size_on_every_camera(where):
    films = film([CHILD, THERAPIST], seconds=120), film([CHILD, THERAPIST], "cam2", 120, 2, opposite=True)
    videos, roles = decide(*films, hints=[Hint(t_s=10, **where)])
    assert _named(roles) == {("child", "therapist"), ("therapist", "child")}
    assert review_queue(roles, videos).is_empty()


def test_corrections_apply_in_order_to_their_own_camera_and_spell():
    roles = decide(film([CHILD, THERAPIST]), film([CHILD, THERAPIST], "cam2"))[1]
    rows = ("cam2", 10, 30, "swap"), ("cam2", 20.1, 30, "swap"), (None, 50, 60, "ignore")
    corrected = apply_corrections(roles, _corrections(*rows))
    swapped = corrected.filter(pl.col("who") != pl.col("role"))
    assert (set(swapped["camera"]), swapped["t_s"].min(), swapped["t_s"].max()) == ({"cam2"}, 10, 20)
    assert corrected["t_s"].max() < 50


def test_a_blink_is_bridged_as_not_measured_and_an_absence_is_not():
    lost = pl.col("t_s").is_between(10.1, 10.5) | pl.col("t_s").is_between(30, 35)
    rows = film([CHILD, THERAPIST]).filter(~lost | (pl.col("who") == "therapist"))
    child = skeleton_tracks(rows, decide(rows)[1].drop("who")).filter(role="child")
    assert child.filter(measured=False)["t_s"].to_list() == [10.2, 10.4]
    assert child.filter(pl.col("t_s").is_between(30, 35)).is_empty()


def test_somebody_found_again_where_they_were_lost_is_bridged_for_longer():
    lost = pl.col("t_s").is_between(10.1, 11.5) & (pl.col("who") == "child")
    rows = film([replace(CHILD, roams=0), THERAPIST]).filter(~lost)
    child = skeleton_tracks(rows, decide(rows)[1].drop("who")).filter(role="child")
    assert child.filter(measured=False).height == 7


@pytest.mark.parametrize("lost_every_s", [30, 60], ids=["found anew", "followed through"])
def test_a_skeleton_that_may_be_half_a_visitors_is_left_out(lost_every_s):
    parent = Figure("parent", 1.0, 0.5, 0.5, roams=0, present_s=(20, 40), lost_every_s=lost_every_s)
    aside = (pl.col("who") == "parent") * (pl.col("t_s") - 30).abs().sub(1.2).clip(0, 2) * 150
    rows = film([CHILD, replace(THERAPIST, roams=0), parent]).with_columns(pl.col("x0", "x1") + aside)
    roles = decide(rows.filter((pl.col("who") != "parent") | ~pl.col("t_s").is_between(29.1, 30.9)))[1]
    assert _named(roles) == {*RIGHT, ("parent", "other")}
    assert roles.filter(who="therapist").height == 300 - 9
