"""Times within a session as people type them, and how they are held against the recording."""

import re
from collections.abc import Collection
from typing import NamedTuple

from playlens.readers.cells import number

LONGEST_SESSION_S = 6 * 3600
SLACK_S = 1.0  # times are typed to the second
SPAN_HEADERS = {
    "start": "start_s start_time start_sec begin begin_time onset from başlangıç başlama",
    "end": "end_s end_time end_sec stop finish offset to bitiş",
}

_CLOCK = re.compile(r"(?:(\d{1,3})[:.])??(\d{1,3}):(\d{1,2}(?:[.,]\d+)?)\s*(am|pm|öö|ös)?", re.IGNORECASE)
_DOTTED = re.compile(r"(\d{1,2})\.(\d\d)\.(\d\d(?:,\d+)?)")


class ExcelTime(str):
    """A cell that Excel holds as a time, written h:mm:ss. What was typed into it is lost."""


class Time(NamedTuple):
    seconds: float
    # Excel takes a typed 1:05 for an hour and five minutes, and saves it to CSV as 01:05:00. This is the other reading.
    if_minutes: float
    from_excel: bool = False

    def reading(self, in_minutes: bool) -> float:
        return self.if_minutes if in_minutes else self.seconds


def read_time(cell: str) -> Time:
    """Seconds, m:ss or h:mm:ss."""
    match = _CLOCK.fullmatch(_DOTTED.sub(r"\1:\2:\3", cell))
    if not match:
        try:
            seconds = number(re.sub(r"(?i)\s*(s|sn|sec)$", "", cell))
        except ValueError:
            raise ValueError("is not a time; write 1:05, 00:01:05 or seconds") from None
        if seconds < 0:
            raise ValueError("is negative")
        return Time(seconds, seconds)
    hours, minutes, seconds = int(match[1] or 0), int(match[2]), number(match[3])
    if half_day := match[4]:
        if match[1] is None:
            hours, minutes, seconds = minutes, int(seconds), 0
        hours = hours % 12 + (12 if half_day.lower() in ("pm", "ös") else 0)
    has_hours = bool(match[1] or half_day)
    if seconds >= 60 or (has_hours and minutes >= 60):
        raise ValueError("has more than 59 minutes or seconds")
    total = hours * 3600 + minutes * 60 + seconds
    return Time(total, total / 60 if has_hours and seconds == 0 else total, isinstance(cell, ExcelTime))


def clock(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def honest_end(duration_s: float) -> float:
    """People round a session's end up, to 50:00 for 49:52. Later than this is another matter."""
    return duration_s + max(10.0, 0.05 * duration_s)


def excel_doubt(time: Time) -> str:
    return (
        f"{clock(time.seconds)} may have been typed as {clock(time.if_minutes)}, which Excel takes for hours and "
        f"minutes; write the times as seconds ({time.seconds:g} or {time.if_minutes:g})"
    )


def typed_as_minutes(times: Collection[Time], duration_s: float | None) -> bool:
    """Whether a table that spans a session has times that Excel made 60 times too long. ValueError when in doubt."""
    last = max(times, default=Time(0, 0))
    shorter = max((time.if_minutes for time in times), default=0)
    if shorter == last.seconds:
        return False
    if last.seconds > LONGEST_SESSION_S:
        return True
    if duration_s is None:
        # Nobody divides up only a session's first minute, so less than an hour is meant as it stands.
        if last.seconds < 3600 or not last.from_excel:
            return False
    elif last.seconds <= honest_end(duration_s) or shorter > honest_end(duration_s):
        return False
    elif last.seconds >= 4 * duration_s:
        return True
    elif not last.from_excel:
        return False  # a slip of the hand, which is reported as lying beyond the recording
    raise ValueError(excel_doubt(last))
