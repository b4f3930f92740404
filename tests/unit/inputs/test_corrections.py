import datetime as dt

import pytest
from support.documents import faults, write_csv, write_xlsx

from playlens.readers.corrections import fit_corrections, read_corrections

HEADER = ["session_id", "camera", "start", "end", "action"]


def fitted(paths, duration_s=3000):
    rows, problems = read_corrections(paths, ["C01-3"])
    rows, more = fit_corrections(rows, duration_s, ["cam1", "cam2"])
    return rows.select("camera", "start_s", "end_s", "action").rows(), problems + more


def test_reviews_come_last_and_cameras_get_their_true_names(tmp_path):
    reviews = write_csv(tmp_path / "reviews.csv", [HEADER, ["C01-3", "", 1.5, 9, "confirm"]])
    typed = write_csv(tmp_path / "corrections.csv", [HEADER, ["c01-03", "CAM2.mp4", "1:05", "50:05", " Swap"]], ";")
    assert fitted([reviews, None, typed]) == ([("cam2", 65, 3000, "swap"), (None, 1.5, 9, "confirm")], [])


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        (dt.time(1, 5), dt.time(1, 30), (65, 90)),
        (dt.time(0, 1, 5), dt.time(0, 2), (65, 120)),
        (dt.time(23, 0), dt.timedelta(hours=25, minutes=30), (1380, 1530)),
        ("01:05:00", "01:30:00", (65, 90)),
        ("00:10:00", "00:20:00", (600, 1200)),
    ],
)
def test_excel_times_take_the_reading_that_fits(tmp_path, start, end, expected):
    path = write_xlsx(tmp_path / "corrections.xlsx", [HEADER, ["C01-3", "cam1", start, end, "ignore"]])
    assert fitted([path]) == ([("cam1", *expected, "ignore")], [])


def test_when_both_readings_fit_the_doubt_is_named(tmp_path):
    path = write_xlsx(
        tmp_path / "corrections.xlsx", [HEADER, ["C01-3", "cam1", dt.time(0, 10), dt.time(0, 25), "swap"]]
    )
    rows, problems = fitted([path])
    assert rows == [] and faults(problems) == [(2, "error")] and "1500 or 25" in problems[0].cause


@pytest.mark.parametrize(
    "row",
    [
        ["cam3", 1, 2, "swap"],
        ["cam1", 5, 2, "swap"],
        ["cam1", 1, "", "swap"],
        ["cam1", 1, 2, "flip"],
        ["cam1", "70:00", "71:00", "swap"],
        ["cam1", "00:55:00", "00:58:00", "swap"],
    ],
)
def test_a_bad_row_is_reported_against_its_session(tmp_path, row):
    path = write_csv(tmp_path / "corrections.csv", [HEADER, ["C01-3", *row], ["C01-3", "all", 0, 1, "swap"]])
    rows, problems = fitted([path])
    assert rows == [(None, 0, 1, "swap")]
    assert [(problem.line, problem.session_id) for problem in problems] == [(2, "C01-3")]
