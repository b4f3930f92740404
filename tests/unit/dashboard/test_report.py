import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from support.fabricated_cases import ARCHIVED, FAILED, FILMED, PENDING, UNTIMED

from playlens.cli import main
from playlens.exports.report import render_report


@pytest.mark.parametrize("language", ["en", "tr"])
@pytest.mark.parametrize("session_id", [FILMED, FAILED, ARCHIVED, PENDING, UNTIMED])
def test_a_report_stands_alone_without_pictures_or_scripts(db, session_id, language):
    page = BeautifulSoup(render_report(db, session_id, language), "html.parser")
    assert session_id in page.title.text and page.html["lang"] == language
    assert page.select("img, image, video, script, link, iframe, object, [src], [href]") == []
    assert "None" not in page.body.text and "nan" not in str(page.select("svg"))


def test_a_report_gives_the_scores_and_says_how_far_to_trust_them(db):
    text = BeautifulSoup(render_report(db, FILMED, "en"), "html.parser").text
    query = f"SELECT predicted, lower, upper FROM cpti_predictions WHERE session_id = '{FILMED}'"
    assert all("{:.1f}\n({:.1f}–{:.1f})".format(*row) in text for row in db.sql(query).fetchall())
    for expected in ("Simulated data", "Anxiety: the model was no better", "not yet reviewed: 3", "<img, "):
        assert expected in text
    assert "segments.csv, line 3" in render_report(db, FAILED, "en")


def test_the_command_writes_in_the_studys_language_and_explains_mistakes(study, tmp_path):
    def run(session_id, name):
        return CliRunner().invoke(main, ["report", str(study.root), session_id, str(tmp_path / name)])

    assert run(FILMED, "new/report.html").exit_code == 0
    assert "Seans raporu" in (tmp_path / "new/report.html").read_text(encoding="utf-8")
    assert "has no session C99-1" in run("C99-1", "report.html").output
    assert "should end in .html" in run(FILMED, "report.pdf").output
