"""What every format of transcript is read into."""

from dataclasses import dataclass, field
from pathlib import Path

from playlens.problems import InputError, Problem, Severity

MOST_TURNS = 50_000
MOST_SEGMENTS = 1_000
LONGEST_TURN = 20_000  # characters, which is some twenty minutes of talk


@dataclass
class Turn:
    speaker: str | None  # as written
    text: str
    line: int | None = None
    start_s: float | None = None
    end_s: float | None = None
    heading: int | None = None  # the number of the segment heading that it stands under
    spoken: str | None = None  # set by a format that has its own way of marking what was not said
    role: str = "other"


@dataclass
class Segment:
    segment_no: int
    line: int | None
    kind: str = "play"
    start_s: float | None = None
    end_s: float | None = None


@dataclass
class Transcript:
    path: Path
    turns: list[Turn] = field(default_factory=list)
    headings: list[Segment] = field(default_factory=list)
    # Speakers that the file itself lists, as CHAT participants or tiers, each with what the file says they are.
    declared: dict[str, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def add(self, turn: Turn) -> None:
        turn.heading = self.headings[-1].segment_no if self.headings else None
        self.turns.append(turn)
        self.hold_to_limits()

    def hold_to_limits(self) -> None:
        if len(self.turns) > MOST_TURNS or len(self.headings) > MOST_SEGMENTS:
            raise InputError(
                self.path, f"has more than the limit of {MOST_TURNS:,} turns or {MOST_SEGMENTS:,} segments"
            )

    def note(self, line: int | None, cause: str, severity: Severity = "warn") -> None:
        self.problems.append(Problem(self.path, cause, line, severity))

    @property
    def last_time_s(self) -> float | None:
        """How long the talk goes on. One stray time, far beyond all others, is a slip and does not count."""
        starts = sorted(turn.start_s for turn in self.turns if turn.start_s is not None)
        if len(starts) > 1 and starts[-1] > starts[-2] + 120:
            starts.pop()
        return starts[-1] if starts else None
