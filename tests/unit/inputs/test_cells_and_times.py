import datetime as dt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playlens.readers import cells
from playlens.readers.times import clock, read_time

quick = settings(derandomize=True, deadline=None, max_examples=60)


@pytest.mark.parametrize(
    "typed", ["1:05", "01:05", "00:01:05", "0:01:05,0", "65", "65,0", "65 s", "12:01:05 AM", "00.01.05"]
)
def test_spellings_of_one_time(typed):
    assert read_time(typed).seconds == 65


@pytest.mark.parametrize("typed", ["1:75", "1:60:00", "-5", "soon", "1:2:3:4", "inf", "1e99", ""])
def test_what_is_no_time(typed):
    with pytest.raises(ValueError):
        read_time(typed)


@quick
@given(st.integers(0, 6 * 3600))
def test_a_time_survives_being_written(seconds):
    assert read_time(clock(seconds)).seconds == seconds
    assert read_time(f"{seconds // 60}:{seconds % 60:02}").seconds == seconds


@pytest.mark.parametrize(
    "typed",
    [
        "03.04.2016",
        "3.4.16",
        "2016-04-03",
        "2016/4/3",
        "3 Nisan 2016",
        "April 3rd, 2016",
        "03-APR-2016",
        "2016-04-03 14:00",
    ],
)
def test_spellings_of_one_date(typed):
    assert cells.date(typed) == dt.date(2016, 4, 3)


@quick
@given(st.dates(dt.date(1990, 1, 1), dt.date(2060, 1, 1)), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y"]))
def test_a_date_with_slashes_is_right_or_named_as_ambiguous(day, form):
    if day.day > 12 or day.day == day.month:
        assert cells.date(day.strftime(form)) == day
    else:
        with pytest.raises(ValueError, match=f"ambiguous.*{day}"):
            cells.date(day.strftime(form))


@quick
@given(st.text("0123456789:.,-/ eE+amp²٣", max_size=12))
def test_any_cell_gives_a_value_or_a_cause(typed):
    for read in (cells.number, cells.whole_number, cells.date, read_time):
        try:
            assert read(typed) is not None
        except ValueError as error:
            assert str(error).startswith(("is ", "has "))


@pytest.mark.parametrize("typed", ["1.870,25", "1,870.25", "1 870,25", "1 870.25"])
def test_thousands_are_read_where_they_cannot_be_decimals(typed):
    assert read_time(typed).seconds == 1870.25
    with pytest.raises(ValueError, match="is not a time"):
        read_time("1.870.25")
