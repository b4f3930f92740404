import pytest
from support.fabricated_cases import FILMED

from playlens.readers.corrections import read_corrections

CONFIRM, SWAP = "The labels are right", "Swap child and therapist"


@pytest.fixture
def reviews(study):
    path = study.root / "reviews.csv"
    yield path
    path.unlink(missing_ok=True)


def saved(path):
    rows, problems = read_corrections([path], [FILMED, "SIM02-1"])
    assert problems == []
    return rows["session_id", "camera", "start_s", "end_s", "action"].rows()


def test_an_answer_is_appended_as_a_correction_that_covers_the_spell(visitor, reviews):
    visitor.decide(visitor.page("/review").button(SWAP))
    page = visitor.page("/review")
    visitor.decide(page.button(CONFIRM))

    assert saved(reviews) == [(FILMED, "cam1", 10.0, 16.13, "swap"), (FILMED, "cam1", 30.0, 41.01, "confirm")]
    assert len(page.rows("review")) == 4 and "waiting for their session to be rebuilt: 1" in page.text


def test_a_second_click_does_not_swap_back(visitor, reviews):
    swap = visitor.page("/review").button(SWAP)
    visitor.decide(swap)
    visitor.decide(swap)
    assert len(saved(reviews)) == 1


def test_an_answer_can_be_undone_once(visitor, reviews):
    for _ in range(2):
        visitor.decide(visitor.page("/review").button(SWAP))
    undo = visitor.page("/review").button("Undo")
    visitor.decide(undo)
    visitor.decide(undo)
    assert [row[2] for row in saved(reviews)] == [10.0]


def test_an_answer_leads_on_to_the_next_spell_and_not_back_to_a_skipped_one(visitor, reviews):
    second = visitor.page("/review").rows("review")[1]["go"]
    visitor.decide(visitor.page(second).button(CONFIRM))
    assert "0:45–0:50" in visitor.page(second).all("H2")[0]["children"]


def test_the_question_about_a_whole_camera_comes_first_and_holds_back_the_others(visitor, reviews):
    page = visitor.page("/review?session=SIM02-1")
    assert "which is the child" in page.text
    visitor.decide(page.button(SWAP))
    assert {row["session_id"] for row in visitor.page("/review").rows("review")} == {FILMED}


def test_a_file_saved_from_turkish_excel_keeps_its_columns(visitor, reviews):
    reviews.write_bytes("action;session_id;camera;start;end;not\r\nonayla;SIM02-1;cam1;1;2;baktım\r\n".encode("cp1254"))
    visitor.decide(visitor.page("/review").button(SWAP))
    assert saved(reviews) == [("SIM02-1", "cam1", 1.0, 2.0, "confirm"), (FILMED, "cam1", 10.0, 16.13, "swap")]
    assert "baktım" in reviews.read_text(encoding="utf-8-sig")


def test_an_answer_that_cannot_be_saved_says_why(visitor, reviews):
    swap = visitor.page("/review").button(SWAP)
    reviews.write_text("some,other\ntable,altogether\n")
    assert "was not saved. reviews.csv" in str(visitor.decide(swap)["refusal"])
    assert reviews.read_text() == "some,other\ntable,altogether\n"
