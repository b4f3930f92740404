import datetime as dt

import pytest
from support.documents import write_text

from playlens.config import Settings
from playlens.problems import InputError
from playlens.readers.details import read_details
from playlens.readers.settings import read_settings


def test_no_files_give_the_defaults(tmp_path):
    assert read_settings(tmp_path) == Settings()
    assert read_details(None).offsets == {}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1254"])
def test_settings_from_notepad(tmp_path, encoding):
    write_text(tmp_path / "playlens.toml", 'language = "en"\r\n[transcript]\r\ntherapist = "Işıl"\r\n', encoding)
    settings = read_settings(tmp_path)
    assert (settings.language, settings.transcript.therapist) == ("en", ("Işıl",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('\nlangauge = "en"', "line 2: langauge is not a setting; did you mean language"),
        ('[transcript]\nchild = "A"\nlanguage = "en"', "line 3: .* did you mean language above the first"),
        ('# language = "tr"\nlanguage = "de"', "line 2: language: .*'tr' or 'en'"),
        ("\n\nlanguage = en", "line 3: is not valid TOML"),
        ('[transcript]\nchild = "Ali"\nother = ["ALİ"]', "both child and other"),
    ],
)
def test_a_wrong_setting_is_shown_by_line(tmp_path, text, message):
    write_text(tmp_path / "playlens.toml", text)
    with pytest.raises(InputError, match=message):
        read_settings(tmp_path)


def test_a_choice_may_be_in_any_case(tmp_path):
    write_text(tmp_path / "playlens.toml", 'language = "EN"\n[movement.capture]\nup_axis = "-Z"')
    settings = read_settings(tmp_path)
    assert (settings.language, settings.movement.capture.up_axis) == ("en", "-z")


@pytest.mark.parametrize("date", ["2016-04-03", '"03.04.2016"', "2016-04-03T14:00:00"])
def test_details(tmp_path, date):
    text = (
        f'Date = {date}\ntherapist = 12\n[offsets]\ncam2 = "-0:02"\ncam3 = 1.5\n[[hints]]\ntime = "1:05"\nside = "Left"'
    )
    details = read_details(write_text(tmp_path / "session.toml", text))
    assert (details.date, details.therapist, details.offsets) == (dt.date(2016, 4, 3), "12", {"cam2": -2, "cam3": 1.5})
    assert [(hint.role, hint.t_s, hint.side) for hint in details.hints] == [("child", 65, "left")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('therapist = "A"\nDate = "03/04/2016"', "line 2: .*ambiguous.*2016-03-04 or 2016-04-03"),
        ("date = 03.04.2016", "line 1: .*quotation marks"),
        ("[[hints]]\nx = 3", "x and y, or a side"),
        ("[offsets]\ncam2 = nan", "line 2: .*finite"),
    ],
)
def test_wrong_details(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_details(write_text(tmp_path / "session.toml", text))
