"""Names, numbers and dates as people type them. Each reader of a cell raises ValueError with the cause."""

import datetime as dt
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

_MISSING = {"", "-", "--", "–", "—", ".", "na", "n/a", "#n/a", "#yok", "nan", "null"}
_NUMBER = re.compile(r"[+-]?(\d{1,15}([.,]\d*)?|[.,]\d+)(e(-\d{1,3}|\+?0?\d))?", re.IGNORECASE)
# Thousands, where their sign cannot be the decimal one: 1.870,25 and 1,870.25 and 1 870.
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:(?P<sign>[.,])\d{3}(?!(?P=sign))[.,]\d+|(?: \d{3})+(?:[.,]\d+)?)")
_MONTHS = (
    "january february march april may june july august september october november december "
    "ocak subat mart nisan mayis haziran temmuz agustos eylul ekim kasim aralik"
)


def caseless(text: str) -> str:
    """Lower case, with Turkish and English i's alike, since people capitalise them either way."""
    return text.replace("İ", "i").lower().replace("ı", "i")


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """A name without its case, accents, spaces and signs: Çocuk and COCUK fold alike."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", caseless(text)) if letter.isalnum())


def spellings(names: Mapping[str, str]) -> dict[str, str]:
    """From each name with its other spellings, separated by spaces, to a look-up by folded spelling."""
    return {fold(spelling): name for name, others in names.items() for spelling in (name, *others.split())}


def shown(cell: str) -> str:
    start = "".join(letter if letter.isprintable() else " " for letter in cell[:30])
    return f'"{start}…"' if len(cell) > 30 else f'"{start}"'


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def choice(cell: str, known: Mapping[str, str]) -> str:
    if fold(cell) not in known:
        raise ValueError(f"is not one of {', '.join(dict.fromkeys(known.values()))}")
    return known[fold(cell)]


def number(cell: str) -> float:
    """With a decimal point or a decimal comma."""
    digits = cell.replace("−", "-")
    if grouped := _GROUPED.fullmatch(digits):
        digits = digits.replace(grouped["sign"] or " ", "")
    if _NUMBER.fullmatch(digits):
        return float(digits.replace(",", "."))
    if re.fullmatch(r"\d{4}-\d\d-\d\d|\d{1,2}[.-][^\W\d]{3}", cell):
        raise ValueError("is a date, which Excel may have made of a decimal number; type the number again")
    raise ValueError("is not a number")


@lru_cache(maxsize=4096)
def whole_number(cell: str) -> int:
    """3, 03 and 3.0 alike. 1.000 may be a thousand, so it is refused."""
    if not (match := re.fullmatch(r"\+?(\d{1,9})([.,]0{0,2})?", cell)):
        raise ValueError("is not a whole number")
    return int(match[1])


def _month(word: str) -> int:
    months = {n % 12 + 1 for n, name in enumerate(_MONTHS.split()) if len(word) >= 3 and name.startswith(word)}
    return months.pop() if len(months) == 1 else 0


def date(cell: str) -> dt.date:
    """Dotted dates are day first wherever they are written. With slashes or dashes, the order must be evident."""
    day_part = re.sub(r"[T ]\s*\d{1,2}:\d\d.*", "", cell.strip())
    parts = [fold(part) for part in re.findall(r"\d+|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", day_part))]
    if len(parts) == 1 and re.fullmatch(r"(19|20)\d{6}", parts[0]):
        parts = [parts[0][:4], parts[0][4:6], parts[0][6:]]
    if len(parts) != 3:
        raise ValueError("is not a date; write it as 2016-04-03 or 03.04.2016")
    first, second, third = parts
    if len(first) == 4 and first.isdigit():
        orders = [(first, second, third)]
    elif not first.isdigit():
        orders = [(third, first, second)]
    elif "." in day_part or not second.isdigit():
        orders = [(third, second, first)]
    else:
        orders = [(third, second, first), (third, first, second)]
    readings = sorted({day for order in orders if (day := _calendar_day(*order))})
    if len(readings) > 1:
        raise ValueError(f"is ambiguous: it may be {readings[0]} or {readings[1]}; write the one that is meant")
    if not readings:
        raise ValueError("is not a day of the calendar; write it as 2016-04-03 or 03.04.2016")
    return readings[0]


def _calendar_day(year: str, month: str, day: str) -> dt.date | None:
    month_no = int(month) if month.isdigit() else _month(month)
    try:
        return dt.datetime.strptime(f"{year} {month_no} {day}", "%y %m %d" if len(year) == 2 else "%Y %m %d").date()
    except ValueError:
        return None
