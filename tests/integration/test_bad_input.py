"""Bad input is named, loses nothing and stops no other session."""

from support.studies import OTHER_TALK


def test_an_unreadable_video_fails_its_session_by_name_until_it_is_taken_away(live):
    broken = live.add("C01/1") / "cam1.mp4"
    broken.write_bytes(b"not a video" * 100)
    live.add("C02/1")
    result = live.command("run")
    assert result.returncode == 1 and "cam1.mp4" in result.stderr and "Traceback" not in result.stderr
    assert live.statuses() == {"C01-1": "failed", "C02-1": "ok"}
    assert "cam1.mp4" in live.value("select problem from sessions where session_id = 'C01-1'")

    broken.unlink()
    live.run()
    assert live.rows("select distinct status, problem from sessions") == [("ok", None)]
    assert live.value("select count(*) from quality_results where not passed and severity = 'error'") == 0


def test_a_label_for_no_segment_blocks_its_session_from_training(copied):
    copied.write("cpti.csv", "child,session,segment,anger\nC01,1,1,1\nC02,1,1,3\nC02,1,9,3\nC77,1,1,2\n")
    copied.run()
    assert copied.statuses() == {"C01-1": "ok", "C02-1": "failed"}
    assert "cpti.csv, line 4" in copied.value("select problem from sessions where session_id = 'C02-1'")
    assert copied.rows("select session_id, asset from quality_results where not passed and severity = 'error'") == [
        ("C02-1", "cpti_labels")
    ]
    assert copied.rows("select scale, n_children from regressors") == [("anger", 1)]
    assert "cpti.csv, line 5" in copied.value("select problem from input_problems")


def test_an_unreadable_label_file_keeps_the_labels_and_sessions_go_on(copied):
    copied.write("cpti.csv", "this is not the table\n")
    copied.add("C03/1")
    problems = copied.run().edition.problems
    assert [severity for text, severity in problems if "cpti.csv" in text] == ["error"]
    assert set(copied.statuses().values()) == {"ok"} and copied.value("select count(*) from cpti_labels") == 4


def test_an_unreadable_children_file_does_not_hold_the_warehouse_back(copied):
    copied.write("children.csv", "this is not the table\n")
    copied.add("C03/1")
    copied.run()
    assert copied.statuses()["C03-1"] == "ok" and "children.csv" in copied.value("select problem from input_problems")


def test_a_bad_segments_file_blocks_what_follows_and_keeps_what_was_there(copied):
    copied.write("sessions/C02/1/segments.csv", "segment_no,kind,start,end\n1,play,0:00,2:00\n2,play,1:00,3:00\n")
    copied.add("C02/1", OTHER_TALK)
    assert ("C02-1", "text_affect") not in copied.rebuilt_by_run()
    assert "segments.csv, line" in copied.value("select problem from sessions where session_id = 'C02-1'")
    assert copied.value("select count(*) from text_affect where session_id = 'C02-1'") > 0


def test_a_file_that_is_not_understood_is_named_and_litter_is_not(copied):
    for name in ("notes.pdf", ".DS_Store", "._cam1.mp4", "Thumbs.db", "~$transcript.docx"):
        copied.write(f"sessions/C02/1/{name}", "x")
    copied.run()
    (detail,), *others = copied.rows("select detail from quality_results where asset = 'sessions' and not passed")
    assert "notes.pdf" in detail and not others and copied.statuses()["C02-1"] == "ok"


def test_a_mistyped_setting_is_refused_by_name(live):
    live.write("playlens.toml", 'langauge = "en"\n')
    result = live.command("run")
    assert result.returncode == 1 and "playlens.toml" in result.stderr and "langauge" in result.stderr


def test_a_newer_store_is_refused(live):
    live.write(".playlens/store/format.json", '{"format": 99}')
    result = live.command("run")
    assert result.returncode == 1 and "newer playlens" in result.stderr
