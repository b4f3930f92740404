"""Only what is stale is rebuilt, and nothing is lost when files go away."""

import shutil

from support.studies import OTHER_TALK, TALK, LiveStudy

DECODED = {"recordings", "tracklets", "tracklet_faces"}


def assets_of(rebuilt, owner):
    return {asset for each, asset in rebuilt if each == owner}


def test_nothing_to_do_publishes_nothing(copied):
    edition = copied.study.warehouse.resolve()
    (copied.study.sessions / "C01/1/cam1.mp4").touch()
    assert copied.run().sessions_built == 0
    assert copied.study.warehouse.resolve() == edition


def test_an_edited_transcript_decodes_nothing_and_changing_it_back_is_noticed(copied):
    query = "select valence from text_affect where session_id = 'C01-1' and role = 'child' and method = 'context'"
    happy = copied.value(query)
    copied.add("C01/1", OTHER_TALK)
    rebuilt = copied.rebuilt_by_run()
    assert {"utterances", "text_affect", "segment_features"} <= assets_of(rebuilt, "C01-1")
    assert not assets_of(rebuilt, "C01-1") & {*DECODED, "skeleton_tracks"} and not assets_of(rebuilt, "C02-1")
    assert copied.value(query) < happy
    copied.add("C01/1", TALK)
    copied.run()
    assert copied.value(query) == happy


def test_an_edited_score_rebuilds_its_session_and_its_scale_alone(copied):
    copied.write("cpti.csv", "A title\nchild,session,segment,anger,pleasure\nC01,1,1,2.5,4\nC02,1,1,3,2\n")
    rebuilt = copied.rebuilt_by_run()
    assert assets_of(rebuilt, "C01-1") == {"cpti_labels"} and not assets_of(rebuilt, "C02-1")
    assert "regressors" in assets_of(rebuilt, "anger") and not assets_of(rebuilt, "pleasure")


def test_a_setting_rebuilds_what_depends_on_it(copied):
    copied.write("playlens.toml", 'language = "en"\n')
    rebuilt = assets_of(copied.rebuilt_by_run(), "C01-1")
    assert "text_affect" in rebuilt and not rebuilt & {*DECODED, "skeleton_tracks", "cpti_labels"}


def test_a_transcript_that_comes_later_is_added_and_one_that_is_deleted_goes(copied):
    count = "select count(*) from text_affect where session_id = 'C01-1'"
    (copied.study.sessions / "C01/1/transcript.txt").unlink()
    copied.run()
    assert copied.value(count) == 0
    assert copied.value("select count(*) from segment_features where session_id = 'C01-1' and modality = 'text'") == 0
    copied.add("C01/1")
    assert not assets_of(copied.rebuilt_by_run(), "C01-1") & DECODED
    assert copied.value(count) > 0


def test_a_vanished_video_keeps_its_results(copied):
    count = "select count(*) from skeleton_tracks where camera = 'cam2'"
    before = copied.value(count)
    (copied.study.sessions / "C01/1/cam2.mp4").unlink()
    copied.add("C01/1", OTHER_TALK)
    assert "text_affect" in assets_of(copied.rebuilt_by_run(), "C01-1")
    assert copied.statuses()["C01-1"] == "archived" and copied.value(count) == before


def test_a_vanished_folder_keeps_its_results_takes_labels_and_comes_back(copied, tmp_path):
    counts = "select (select count(*) from skeleton_tracks), (select count(*) from text_affect), count(*) from videos"
    before = copied.rows(counts)
    shutil.move(copied.study.sessions, tmp_path / "drive")
    copied.write("cpti.csv", "child,session,segment,anger\nC01,1,1,5\n")
    copied.run()
    assert set(copied.statuses().values()) == {"archived"} and copied.rows(counts) == before
    assert copied.rows("select session_id, score from cpti_labels") == [("C01-1", 5)]
    assert copied.value("select therapist_id from sessions where session_id = 'C01-1'") == "T1"

    shutil.move(tmp_path / "drive", copied.study.sessions)
    assert copied.rebuilt_by_run() == set() and set(copied.statuses().values()) == {"ok"}


def test_a_moved_study_works_without_reprocessing(copied, tmp_path):
    before = copied.value("select count(*) from skeleton_tracks")
    moved = LiveStudy(copied.root.rename(tmp_path / "a=b ölçüm"), copied.lanes)
    assert moved.command("sql", "--csv", "select count(*) as n from skeleton_tracks").stdout == f"n\n{before}\n"
    assert moved.run().sessions_built == 0
    assert moved.value("select count(*) from skeleton_tracks where session_id = 'C01-1'") == before


def test_remove_is_the_way_to_drop_results(copied):
    shutil.rmtree(copied.study.sessions / "C01")
    assert copied.command("remove", "C01-1", input="n\n").returncode == 1
    assert copied.command("remove", "C01-1", "--yes").returncode == 0
    assert copied.statuses() == {"C02-1": "ok"} and copied.value("select count(*) from skeleton_tracks") == 0
    assert copied.rows("select distinct n_children from regressors") == [(1,)]
