"""Reads a user's own lexicon and stop list."""

import re
from dataclasses import dataclass
from pathlib import Path

from playlens.problems import InputError, Problem
from playlens.readers.cells import number, spellings
from playlens.readers.sheets import read_sheet
from playlens.readers.text import read_text

Scale = tuple[float, float]

_COLUMNS = spellings(
    {
        "word": "words term lemma phrase token description kelime sözcük terim ifade",
        "valence": "v val V.Mean.Sum valence_mean mean_valence val_mn val_m valence_m değerlik değerlilik valans",
        "arousal": "a aro arou A.Mean.Sum arousal_mean mean_arousal aro_mn aro_m arousal_m uyarılma uyarılmışlık",
    }
)
_SENSE = re.compile(r"(?<=\S) ?\([^()]*\)$")  # as in "bank (river)"
# Narrowest first.
_COMMON_SCALES: list[Scale] = [
    *((0, 1), (1, 5), (1, 7), (1, 9), (1, 10), (0, 10), (0, 100)),
    *((-end, end) for end in (1, 2, 3, 4, 5, 10, 100)),
]


@dataclass(frozen=True)
class UserLexicon:
    ratings: list[tuple[str, tuple[float, float | None]]]  # valence and arousal, brought to -1 to 1
    scales: dict[str, Scale]
    problems: list[Problem]


def _recognise_scale(path: Path, ratings: list[float], name: str) -> Scale:
    """The narrowest common scale that holds the ratings, provided that they reach towards both of its ends."""
    least, most = min(ratings), max(ratings)
    for low, high in _COMMON_SCALES:
        if low <= least and most <= high:
            margin = (high - low) / 4
            if least <= low + margin and most >= high - margin:
                return low, high
            break
    raise InputError(
        path,
        f"its ratings run from {least:g} to {most:g}, which does not show the scale of {name}; "
        f"give its ends under [text] in playlens.toml, as in {name}_scale = [1, 9]",
    )


def _scales(
    path: Path, valences: list[float], arousals: list[float], given: dict[str, Scale | None]
) -> dict[str, Scale]:
    valence, arousal = given["valence"], given["arousal"]
    # The two share a scale, unless only valence has a sign. Arousal seldom fills its scale, so valence tells it.
    shared = (valence[0] if valence else min(valences)) >= 0 or min(arousals, default=-1) < 0
    valence = valence or _recognise_scale(path, valences + (arousals if shared and not arousal else []), "valence")
    return {
        "valence": valence,
        "arousal": arousal or (valence if shared else _recognise_scale(path, arousals, "arousal")),
    }


def read_lexicon(path: Path, valence_scale: Scale | None = None, arousal_scale: Scale | None = None) -> UserLexicon:
    sheet = read_sheet(path, _COLUMNS, required=("word", "valence"), name_unknown=False)
    rows = []
    for row in sheet.rows:
        valence, arousal = sheet.take(row, "valence", number), sheet.take(row, "arousal", number)
        if valence is not None and not row.cells["word"]:
            sheet.note(row.line, "word is empty")
        elif valence is not None:
            rows.append((row.line, _SENSE.sub("", row.cells["word"]), valence, arousal))
    if not rows:
        raise InputError(path, "has no word with a valence that is a number")
    scales = _scales(
        path,
        [valence for _, _, valence, _ in rows],
        [arousal for *_, arousal in rows if arousal is not None],
        {"valence": valence_scale, "arousal": arousal_scale},
    )

    def rescaled(rating: float, name: str, line: int) -> float:
        low, high = scales[name]
        if not low <= rating <= high:
            raise InputError(path, f"{name} {rating:g} is outside its scale of {low:g} to {high:g}", line)
        return 2 * (rating - low) / (high - low) - 1

    ratings = [
        (word, (rescaled(valence, "valence", line), None if arousal is None else rescaled(arousal, "arousal", line)))
        for line, word, valence, arousal in rows
    ]
    return UserLexicon(ratings, scales, sheet.problems)


def read_stop_list(path: Path) -> list[str]:
    """Words and phrases, one a line or between commas. A # starts a comment."""
    entries = re.split(r"#.*|[\n,;\t]", read_text(path))
    return [entry.strip() for entry in entries if entry.strip()]
