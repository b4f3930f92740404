"""Decides whose turns are whose, from the speakers' names and never from what they say."""

from playlens.config.transcript import TranscriptSettings
from playlens.readers.cells import fold, shown, spellings
from playlens.readers.transcripts.turns import Transcript, Turn

IGNORED = "ignore"

_BUILT_IN = spellings(
    {
        "child": "ç çocuk chi",
        "therapist": "t terapist ter thr",
        "other": "diğer",
        IGNORED: "not note notes notlar comment comments",
    }
)
# What CHAT and ELAN files call their participants. An investigator or plain adult may or may not be the therapist.
_DECLARED = spellings(
    {
        "child": "target_child",
        "therapist": "clinician",
        "other": "mother father parent brother sister sibling grandmother grandfather aunt uncle cousin relative "
        "caretaker babysitter teacher friend playmate visitor media environment",
    }
)
_MOST_NAMED = 10


class Speakers:
    def __init__(self, settings: TranscriptSettings) -> None:
        self._chosen = {fold(name): role for role, names in settings for name in names}

    def chosen(self, name: str) -> str | None:
        """The role that the settings give this name."""
        return self._chosen.get(fold(name))

    def role(self, name: str) -> str | None:
        return self.chosen(name) or _BUILT_IN.get(fold(name))

    def place(self, transcript: Transcript) -> None:
        """Gives each turn its role. Those of a speaker who cannot be placed stay `other`, and are reported."""
        roles = self._roles(transcript)
        transcript.turns = [turn for turn in transcript.turns if roles.get(turn.speaker) != IGNORED]
        unplaced: dict[str | None, list[Turn]] = {}
        for turn in transcript.turns:
            if role := roles.get(turn.speaker):
                turn.role = role
            else:
                unplaced.setdefault(turn.speaker, []).append(turn)
        silent = [role for role in ("child", "therapist") if role not in roles.values()]
        for name, turns in list(unplaced.items())[:_MOST_NAMED]:
            _report(transcript, name, turns, silent)
        if len(unplaced) > _MOST_NAMED:
            transcript.note(None, f"{len(unplaced) - _MOST_NAMED} more speakers cannot be placed")

    def _roles(self, transcript: Transcript) -> dict[str | None, str | None]:
        roles: dict[str | None, str | None] = {
            turn.speaker: self.role(turn.speaker) for turn in transcript.turns if turn.speaker
        }
        by_name = set(roles.values())
        for name, said_to_be in transcript.declared.items():
            role = _DECLARED.get(fold(said_to_be)) or self.role(said_to_be)
            # Beside CHI, another "Child" is a playmate, or a tier of the child's gestures.
            if name in roles and not roles[name] and (role == "other" or role not in by_name):
                roles[name] = role
        return roles


def _report(transcript: Transcript, name: str | None, turns: list[Turn], silent: list[str]) -> None:
    count = "1 turn" if len(turns) == 1 else f"{len(turns)} turns"
    if name is None:
        transcript.note(turns[0].line, f"no speaker is named for {count}, stored as other; begin each with Ç: or T:")
        return
    setting = "list the name in playlens.toml under [transcript], as child, therapist, other or ignore"
    if silent and name not in transcript.declared:
        # Very likely this is the child or the therapist, and the session's results would lack them.
        cause = f"speaker {shown(name)} ({count}) cannot be placed, and the {silent[0]} has no turn; {setting}"
        transcript.note(turns[0].line, cause, "error")
    else:
        transcript.note(
            turns[0].line, f"speaker {shown(name)} ({count}) cannot be placed, so counts as other; {setting}"
        )
