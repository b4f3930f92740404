"""A simulated cohort, written as the files that a clinic would supply.

Each play segment has a hidden level of four feelings. The child's lines are drawn in proportion to those
levels, and each score is its level plus a rater's noise. No real child, therapist or rater is behind any of it.
"""

import csv
import random
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from pathlib import Path

from playlens.demo import phrases
from playlens.study import Study

FEELINGS = ("anger", "anxiety", "pleasure", "sadness")
_DRIFT_OVER_TREATMENT = {"anger": -1.3, "anxiety": -0.9, "pleasure": 1.2, "sadness": -0.6}
_SEGMENTS = ((1, 1, 23), (2, 26, 48))  # number, first minute, last minute
_WEEKS = 40


def _write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def _clock(seconds: int) -> str:
    return f"{seconds // 60:02}:{seconds % 60:02}"


def _talk(rng: random.Random, levels: dict[str, float], first_minute: int, last_minute: int) -> list[str]:
    lines = []
    for second in range(first_minute * 60 + 5, last_minute * 60 - 30, 45):
        (feeling,) = rng.choices([*levels, "neutral"], [*(level**2 for level in levels.values()), 8])
        reply = feeling if rng.random() < 0.4 else "neutral"
        lines.append(f"[{_clock(second)}] Çocuk: {rng.choice(phrases.CHILD[feeling])}")
        lines.append(f"[{_clock(second + 20)}] Terapist: {rng.choice(phrases.THERAPIST[reply])}")
    return lines


def _on_scale(level: float) -> float:
    return min(5.0, max(0.0, level))


def _write_session(
    rng: random.Random, folder: Path, temperament: dict[str, float], day: date, therapist: str
) -> list[dict[str, float]]:
    """Returns each segment's levels."""
    progress = (int(folder.name) - 1) / _WEEKS
    segments = [
        {f: _on_scale(temperament[f] + _DRIFT_OVER_TREATMENT[f] * progress + rng.gauss(0, 1.1)) for f in FEELINGS}
        for _ in _SEGMENTS
    ]
    lines = [line for levels, (_, *span) in zip(segments, _SEGMENTS, strict=True) for line in _talk(rng, levels, *span)]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "transcript.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    (folder / "session.toml").write_text(
        f'simulated = true\ndate = {day}\ntherapist = "{therapist}"\n', encoding="utf-8"
    )
    spans = [(number, "play", _clock(first * 60), _clock(last * 60)) for number, first, last in _SEGMENTS]
    _write_csv(folder / "segments.csv", ("segment_no", "kind", "start", "end"), spans)
    return segments


def write_cohort(study: Study, children: int = 14, sessions: int = 4, scored: int = 3, seed: int = 0) -> None:
    """`sessions` for each child, spread over 40 weeks, of which `scored` have CPTI scores."""
    rng = random.Random(seed)
    weeks = sorted({1 + round(i * (_WEEKS - 1) / max(1, sessions - 1)) for i in range(sessions)})
    child_rows, score_rows = [], []
    for number in range(1, children + 1):
        child, therapist = f"SIM{number:02}", f"SIM-T{number % 4 + 1}"
        temperament = {feeling: rng.gauss(2.1, 0.7) for feeling in FEELINGS}
        inward, outward = (round(rng.gauss(62, 8)) for _ in range(2))
        diagnosis = ("none", "internalizing", "externalizing", "comorbid")[(inward > 63) + 2 * (outward > 63)]
        child_rows.append((child, rng.randint(4, 10), rng.choice(("female", "male")), diagnosis, inward, outward))
        start, scored_weeks = date(2025, 9, 1) + timedelta(rng.randrange(60)), rng.sample(weeks, scored)
        for week in weeks:
            day = start + timedelta(weeks=week - 1)
            segments = _write_session(rng, study.sessions / child / str(week), temperament, day, therapist)
            for segment_no, levels in enumerate(segments if week in scored_weeks else [], 1):
                scores = (round(2 * _on_scale(levels[feeling] + rng.gauss(0, 0.5))) / 2 for feeling in FEELINGS)
                score_rows.append((child, week, segment_no, "simulated", *scores))
    child_header = ("child", "age", "sex", "diagnosis", "internalizing", "externalizing")
    _write_csv(study.root / "children.csv", child_header, child_rows)
    _write_csv(study.root / "cpti.csv", ("child", "session", "segment", "rater", *FEELINGS), score_rows)
