import shutil
from urllib.parse import urlencode

import numpy as np
import pytest
from support.fabricated_cases import ARCHIVED, FAILED, FILMED, LINES, PENDING, UNTIMED
from support.visiting import Visitor

from playlens.assets.warehouse import publish
from playlens.dashboard.app import PAGES
from playlens.store.manifests import Store
from playlens.study import Study

GUESSING = "Anxiety: the model was no better than guessing"


def play(session_id, **more):
    return f"/play?{urlencode({'session': session_id} | more)}"


@pytest.mark.parametrize("language", ["en", "tr"])
def test_every_page_shows_for_every_kind_of_session(study, language):
    visitor = Visitor(study, language)
    sessions = (FILMED, FAILED, ARCHIVED, PENDING, UNTIMED)
    children = [f"/child?{urlencode({'child': each.rpartition('-')[0]})}" for each in (PENDING, UNTIMED)]
    for address in [*PAGES, *children, *map(play, sessions), "/?scores=clinicians", "/study?scale=anxiety"]:
        assert visitor.page(address).all("Section"), address


def test_a_study_without_sessions_says_what_to_do(tmp_path):
    study = Study(tmp_path)
    visitor = Visitor(study)
    assert all("sessions/C01/1/" in visitor.page(path).text for path in PAGES)

    Store(study).create()
    publish(study)
    assert all("sessions/C01/1/" in visitor.page(path).text for path in ("/", "/child", "/play"))
    assert "Nothing to review" in visitor.page("/review").text
    assert "cpti.csv" in visitor.page("/study").text


def test_a_study_whose_files_have_gone_says_what_to_do(study, visitor, tmp_path):
    folder = Store(study).partition("session", FILMED).folder
    shutil.move(folder, tmp_path / "away")
    try:
        assert "playlens run" in visitor.page(play(FILMED)).text
        assert "playlens run" in visitor.client.get(f"/report?session={FILMED}").text
    finally:
        shutil.move(tmp_path / "away", folder)


@pytest.mark.parametrize("address", ["/child?child=C99", "/play?child=C99", "/play?session=C99"])
def test_an_unknown_child_is_not_replaced_by_another(visitor, address):
    assert "C99 is not in this study" in visitor.page(address).text


def test_nonsense_in_an_address_is_passed_over(visitor):
    assert len(visitor.page("/?from=soon&to=&therapist=x&scores=1").rows("children")) == 4
    for t in ("nan", "-5", "1e99", "x"):
        assert visitor.page(play(FILMED, t=t, segment="one", camera="none")).traces("timeline")
    assert "no such page" in visitor.page("/elsewhere").text


def test_children_have_their_first_score_mean_and_trend(visitor, db):
    numbers, scores = np.transpose(
        db.sql("""SELECT session_no, avg(predicted) FROM cpti_predictions JOIN sessions USING (session_id)
                  WHERE child_id = 'SIM01' AND scale = 'anger' GROUP BY ALL ORDER BY ALL""").fetchall()
    )
    row = visitor.page("/").rows("children")[0]
    expected = (scores[0], scores.mean(), np.polyfit(numbers, scores, 1)[0] * np.ptp(numbers))
    assert (row["anger_first"], row["anger_mean"], row["anger_change"]) == pytest.approx(expected, abs=1e-3)
    assert (row["sessions"], row["has_video"]) == (9, 1)


def test_children_are_filtered_by_therapist_diagnosis_and_dates(visitor, db):
    def shown(query):
        return {row["child_id"]: row["sessions"] for row in visitor.page(f"/?{query}").rows("children")}

    def counted(condition):
        joined = "sessions JOIN children USING (child_id)"
        return dict(db.sql(f"SELECT child_id, count(*) FROM {joined} WHERE {condition} GROUP BY ALL").fetchall())

    diagnosis, day = db.sql("SELECT diagnosis, session_date FROM sessions NATURAL JOIN children ORDER BY 2").fetchall()[
        0
    ]
    assert shown("therapist=SIM-T2") == {"SIM02": 9}
    assert shown(f"diagnosis={diagnosis}") == counted(f"diagnosis = '{diagnosis}'")
    assert shown(f"from={day}&to=2025-11-30") == counted("session_date <= '2025-11-30'")
    assert "Widen the filters" in visitor.page("/?from=2090-01-01").text


def test_a_model_that_does_not_beat_the_baseline_is_named_wherever_it_shows(visitor):
    assert all(GUESSING in visitor.page(address).text for address in ("/", "/child", play(FILMED)))
    verdicts = {row["scale"]: row["verdict"] for row in visitor.page("/study").rows("models")}
    assert (verdicts["Anxiety"], verdicts["Anger"]) == ("No better than guessing", "Better than guessing")
    tried = visitor.page("/study?scale=anxiety").rows("model-scores")
    assert {row["verdict"] for row in tried} == {"No better than guessing"}


def test_simulated_data_says_so_and_real_data_does_not(visitor):
    assert "Simulated data" in visitor.page(play(FILMED)).text
    assert "Simulated sessions: 28 of 30" in visitor.page("/").text
    assert "imulated" not in visitor.page(play(UNTIMED)).text


def test_one_child_has_intervals_scores_and_the_unusual_session(visitor):
    page = visitor.page("/child?child=SIM01")
    anger = {trace["name"]: trace for trace in page.traces("scores") if trace["xaxis"] == "x"}
    interval, estimates = anger["90% interval"], np.array(anger["Estimate"]["y"])
    assert (interval["base"] <= estimates).all() and (estimates <= np.add(interval["base"], interval["y"])).all()
    assert sum(score is not None for score in anger["Clinicians' scores"]["y"]) == 8
    assert "CBCL internalizing" in page.text and page.traces("synchrony")
    assert "↑" in page.rows("sessions")[4]["unusual"]


def test_the_timeline_breaks_where_no_face_was_seen(visitor, db):
    seen = db.sql(f"""SELECT DISTINCT floor(t_s) FROM face_affect WHERE session_id = '{FILMED}' AND role = 'child'
                      ORDER BY ALL""").fetchnumpy()
    (seconds,) = seen.values()
    line = visitor.page(play(FILMED)).traces("timeline")[0]
    assert line["y"].count(None) == (np.diff(seconds) > 1).sum() > 0
    assert len(line["y"]) - line["y"].count(None) == len(seconds)


def test_a_segment_keeps_to_its_own_time(visitor):
    page = visitor.page(play("SIM01-1", segment=3, camera="cam2"))
    assert min(t_s for trace in page.traces("timeline") for t_s in trace["x"]) >= 0.52 * 60
    assert {row["segment_no"] for row in page.rows("scores")} == {3}
    assert min(row["t_s"] for row in page.rows("transcript")) >= 0.52 * 60


def test_each_kind_of_session_explains_itself(visitor):
    assert "segments.csv, line 3" in visitor.page(play(FAILED)).text
    assert "waiting to be processed" in visitor.page(play(PENDING)).text
    assert "no longer in the session's folder" in visitor.page(play(ARCHIVED)).text
    untimed = visitor.page(play(UNTIMED))
    assert "has no times" in untimed.text and "has no video" in untimed.text
    assert tuple(row["text"] for row in untimed.rows("transcript")) == LINES


def test_the_study_lists_failures_with_their_causes(visitor):
    page = visitor.page("/study")
    assert [(row["session_id"], row["problem"][:12]) for row in page.rows("failed-sessions")] == [
        (FAILED, "segments.csv")
    ]
    assert [row["severity"] for row in page.rows("failed-checks")] == ["Error", "Warning"]
    assert len(page.rows("agreement")) == 4
    assert "Child's face · Valence · mean" in {row["title"] for row in page.rows("correlations")}
