"""Transcripts typed a turn to a line, in a text editor or in Word."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from playlens.problems import InputError
from playlens.readers.grids import tidy
from playlens.readers.text import read_lines, read_office_file
from playlens.readers.times import clock
from playlens.readers.transcripts.lines import Label, Stamp, read_heading, split_label, split_stamp
from playlens.readers.transcripts.speakers import Speakers
from playlens.readers.transcripts.spoken import spoken
from playlens.readers.transcripts.title import is_field, title_length
from playlens.readers.transcripts.turns import Transcript, Turn

_TITLE_LINES = 6
_INITIALS = re.compile(r"([A-ZÇ]|CHI)\.? (.*)")
_OVERLAP_S = 5  # a turn may be typed after one that began this much later


def is_a_name(name: str, timed: bool = False, afresh: bool = True) -> bool:
    """Tells an unknown speaker, as in "Anne: gel", from a wrapped line such as "dedi ki: gel"."""
    words = name.split()
    if timed or all(word[0].isupper() or word.isdigit() for word in words):
        return len(words) <= 3
    return afresh and len(words) <= (2 if name[0].isupper() else 1)


class _Typescript:
    """Reads line by line: each opens a turn, heads a segment, or carries on the turn before."""

    def __init__(self, path: Path, speakers: Speakers) -> None:
        self.transcript = Transcript(path)
        self._speakers = speakers
        self._texts: list[list[str]] = []  # each turn's lines
        self._open = False  # whether a wrapped line has a turn to join
        self._in_code = False  # within one of CHAT's dependent tiers
        self._afresh = True  # the line before was empty or ended a sentence
        self._stamp: Stamp | None = None  # a time that waits for its turn
        self._sign: str | None = None  # what follows the speaker's name in this file
        self._lone_times = False  # whether this file sets bare times on lines of their own; if not, "3:30" was said
        self._title: list[int] = []

    def read(self, lines: list[str]) -> Transcript:
        skipped = title_length(lines, self._speakers)
        for number, raw in enumerate(lines[skipped:], skipped + 1):
            line = tidy(raw)
            self._in_code = bool(re.match(r"%\w+:|@[A-Z]", line)) or (self._in_code and raw.startswith("\t"))
            if line and not self._in_code and any(letter.isalnum() for letter in line):
                self._line(number, line)
            self._afresh = not line or line[-1] in '.!?…)]"”'
        for turn, parts in zip(self.transcript.turns, self._texts, strict=True):
            turn.text = " ".join(parts)
        if self._title and not self.transcript.turns:
            cause = 'no line names a speaker; begin each turn as in "Çocuk: ..." or "[01:05] T: ..."'
            raise InputError(self.transcript.path, cause, self._title[0])
        if len(self._title) > _TITLE_LINES:
            self.transcript.note(self._title[0], f"{len(self._title)} lines before the first speaker were left out")
        return self.transcript

    def _line(self, number: int, line: str) -> None:
        stamp, rest = split_stamp(line)
        label = self._label(rest, timed=bool(stamp or self._stamp))
        if not (label and self._speakers.role(label.name)) and (heading := read_heading(line, number)):
            self.transcript.headings.append(heading)
            self._open = False
        elif not self._texts and not stamp and is_field(rest, self._speakers):
            return
        elif label:
            self._sign = label.sign if self._sign is None or label.sign == ":" else self._sign
            self._begin(number, label.name, label.stamp or stamp or self._stamp, label.text)
        elif stamp and not spoken(rest) and (stamp.bracketed or self._lone_times or self._afresh or not self._open):
            self._lone_times |= not stamp.bracketed
            self._stamp = None if rest else stamp
        elif stamp and stamp.bracketed:
            self._begin(number, None, stamp, rest)
        elif self._open:
            self._texts[-1].append(line)
            self._stamp = None
        elif not self._texts:
            self._title.append(number)
        elif spoken(line):
            self._begin(number, None, self._stamp, line)

    def _label(self, line: str, timed: bool) -> Label | None:
        strict = split_label(line)
        if strict and self._speakers.role(strict.name):
            return strict
        if (loose := split_label(line, loosely=True)) and self._is_loose_label(loose, timed):
            return loose
        # A forgotten colon, as in "Ç merhaba", must not hand the words to the speaker before.
        if (timed or self._afresh) and (initials := _INITIALS.fullmatch(line)) and self._speakers.role(initials[1]):
            return Label(initials[1], ":", None, initials[2])
        # Where the names so far are in lower case, so may a new one be.
        afresh = self._afresh or (self._open and (self.transcript.turns[-1].speaker or "").islower())
        return strict if strict and is_a_name(strict.name, timed or bool(strict.stamp), afresh) else None

    def _is_loose_label(self, label: Label, timed: bool) -> bool:
        """The line "T - merhaba" opens a turn, but where turns open with a colon "T-Rex" begins a wrapped line."""
        timed = timed or label.stamp is not None
        usual = label.sign == self._sign and bool(label.sign or timed or self._afresh)
        if self._speakers.role(label.name):
            # Out of the file's own style, it takes two signs that a turn begins.
            return usual or self._sign is None or sum([self._afresh, timed, label.sign.endswith(" ")]) >= 2
        if not is_a_name(label.name, afresh=False):
            return False
        # Alone on its line, a name looks like a short sentence.
        dashed = self._afresh and label.sign in ("- ", "– ", "— ") and bool(self._texts)
        return dashed or (usual and bool(label.sign or timed or label.name.isupper()))

    def _begin(self, number: int, speaker: str | None, stamp: Stamp | None, text: str) -> None:
        turn = Turn(speaker, "", number)
        try:
            turn.start_s, turn.end_s = stamp.seconds() if stamp else (None, None)
        except ValueError as error:
            self.transcript.note(number, f"the time {error}, so the turn is stored without one")
        self.transcript.add(turn)
        self._texts.append([text])
        self._open, self._stamp = True, None


def _from_lines(path: Path, lines: Iterable[str], speakers: Speakers) -> Transcript:
    transcript = _Typescript(path, speakers).read(list(lines))
    timed = [turn for turn in transcript.turns if turn.start_s is not None]
    for before, turn in pairwise(timed):
        if (turn.start_s or 0) < (before.start_s or 0) - _OVERLAP_S:
            times = f"{clock(turn.start_s or 0)} comes after {clock(before.start_s or 0)} on line {before.line}"
            transcript.note(turn.line, f"the time goes backwards: {times}")
    return transcript


def read_txt(path: Path, speakers: Speakers) -> Transcript:
    return _from_lines(path, read_lines(path), speakers)


def _words(element: Any) -> str:
    # Paragraph.text would leave out tracked insertions and the words in content controls.
    runs = ".//w:r[not(ancestor::w:moveFrom or ancestor::w:del or ancestor::w:txbxContent)]"
    return "".join(run.text for run in element.xpath(runs))


def _word_lines(body: Any) -> Iterator[str]:
    """A line per paragraph, and per table row with tabs between its cells."""
    for block in body.xpath(".//w:p[not(ancestor::w:tc or ancestor::w:txbxContent)] | .//w:tr[not(ancestor::w:tc)]"):
        if cells := block.xpath("./w:tc"):
            yield "\t".join(
                " ".join(_words(part).replace("\n", " ") for part in cell.xpath(".//w:p")) for cell in cells
            )
        else:
            yield from _words(block).split("\n")


def read_docx(path: Path, speakers: Speakers) -> Transcript:
    import docx

    content = read_office_file(path)
    try:
        body = docx.Document(content).element.body
    except Exception as error:
        raise InputError(path, "is not a Word document that can be read; open it and save it again") from error
    return _from_lines(path, _word_lines(body), speakers)
