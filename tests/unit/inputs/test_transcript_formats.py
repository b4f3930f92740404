import datetime as dt

import docx
import pympi
import pytest
from docx.oxml import OxmlElement
from hypothesis import given, settings
from hypothesis import strategies as st
from praatio import textgrid
from support.documents import faults, write_csv, write_text, write_xlsx

from playlens.config.transcript import TranscriptSettings
from playlens.problems import InputError
from playlens.readers.transcripts.reader import read_transcript

TALK = [("Terapist", 2, "Kaç yaşındasın?"), ("Çocuk", 65, "5"), ("Çocuk", 70, "Ayı çok kızgın, bak!")]
EXPECTED = [("therapist", 2, "Kaç yaşındasın?"), ("child", 65, "5"), ("child", 70, "Ayı çok kızgın, bak!")]


def stamp(seconds):
    return f"00:{seconds // 60:02}:{seconds % 60:02}"


def as_docx(path):
    document = docx.Document()
    document.add_heading("Seans 3")
    for who, start, text in TALK:
        paragraph = document.add_paragraph()
        paragraph.add_run(f"[{stamp(start)}] {who}: ").bold = True
        run, tracked = paragraph.add_run(text.replace(", ", ",\n")), OxmlElement("w:ins")
        paragraph._p.append(tracked)
        tracked.append(run._r)
    document.save(path)


def as_word_table(path):
    document = docx.Document()
    table = document.add_table(0, 3)
    for row in [("Zaman", "Konuşmacı", "Metin"), *((stamp(start), who, text) for who, start, text in TALK)]:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(path)


def as_srt(path):
    cues = [
        f"{n}\r\n{stamp(t)},000 --> {stamp(t + 3)},000\r\n<i>{who}:</i>\r\n{text}\r\n"
        for n, (who, t, text) in enumerate(TALK, 1)
    ]
    write_text(path, "\r\n".join(cues), "cp1254")


def as_vtt(path):
    cues = [
        f"cue-{t}\n{stamp(t)[3:]}.000 --> {stamp(t + 3)}.000 align:start\n<v {who}>{text}</v>\n\nNOTE checked\n"
        for who, t, text in TALK
    ]
    write_text(path, "\n".join(["WEBVTT\n", *cues]), "utf-8-sig")


def as_chat(path):
    lines = [
        f"*{'CHI' if who == 'Çocuk' else 'ISL'}:\t{text}\n\t\x15{t}000_{t + 3}000\x15\n%com:\tsits\n"
        for who, t, text in TALK
    ]
    write_text(path, f"@UTF8\n@Begin\n@Participants:\tCHI Target_Child,\n\tISL Işıl Therapist\n{''.join(lines)}@End\n")


def as_elan(path):
    document = pympi.Eaf()
    document.add_tier("Çocuk")
    document.add_tier("tier 2", part="Terapist")
    document.add_linguistic_type("codes", "Symbolic_Association", timealignable=False)
    document.add_tier("mood", "codes", parent="Çocuk", part="Çocuk")
    for who, start, text in TALK:
        document.add_annotation(who.replace("Terapist", "tier 2"), start * 1000, start * 1000 + 3000, text)
    document.add_ref_annotation("mood", "Çocuk", 66000, "calm")
    document.to_file(path)


def as_textgrid(path, form="long_textgrid"):
    grid = textgrid.Textgrid()
    for name in ("Çocuk", "Terapist"):
        grid.addTier(textgrid.IntervalTier(name, [(t, t + 3, text) for who, t, text in TALK if who == name], 0, 80))
    grid.save(str(path), form, includeBlankSpaces=True)
    write_text(path, path.read_text(encoding="utf-8"), "utf-16")


def rows(time):
    return [("Konuşmacı", "Zaman", "Metin"), *((who, time(start), text) for who, start, text in reversed(TALK))]


WRITERS = [
    ("docx", as_docx),
    ("docx", as_word_table),
    ("srt", as_srt),
    ("vtt", as_vtt),
    ("cha", as_chat),
    ("eaf", as_elan),
    ("TextGrid", as_textgrid),
    ("TextGrid", lambda path: as_textgrid(path, "short_textgrid")),
    ("csv", lambda path: write_csv(path, rows(stamp), ";", "cp1254")),
    ("xlsx", lambda path: write_xlsx(path, rows(lambda t: dt.time(0, t // 60, t % 60)))),
    ("xlsx", lambda path: write_xlsx(path, rows(lambda t: dt.time(t // 60, t % 60)))),
]


def read(path, **names):
    return read_transcript(path, TranscriptSettings(**names))


@pytest.mark.parametrize(("suffix", "write"), WRITERS)
def test_every_format_gives_the_same_turns(tmp_path, suffix, write):
    write(path := tmp_path / f"transcript.{suffix}")
    transcript = read(path)
    assert [(turn.role, turn.start_s, turn.spoken) for turn in transcript.turns] == EXPECTED
    assert transcript.problems == []


@pytest.mark.parametrize(("suffix", "write"), WRITERS)
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path, suffix, write):
    write(path := tmp_path / f"transcript.{suffix}")
    whole = path.read_bytes()

    @settings(derandomize=True, deadline=None, max_examples=25)
    @given(st.integers(0, len(whole)), st.integers(1, len(whole)), st.binary(max_size=3))
    def survives(at, lost, noise):
        path.write_bytes(whole[:at] + noise + whole[at + lost :])
        try:
            problems = read(path).problems
        except InputError as error:
            problems = [error.problem]
        assert all(problem.path == path and "kızgın" not in problem.cause for problem in problems)

    survives()


def test_subtitles_with_two_speakers_in_a_cue_and_a_turn_over_two(tmp_path):
    text = (
        "1\n00:00:01,000 --> 00:00:02,000\n- T: Ne oldu?\n- Ç: Ayı\n\n2\n00:00:02,000 --> 00:00:03,000\ngeldi.\n- Aa!\n"
    )
    transcript = read(write_text(tmp_path / "transcript.srt", text))
    assert [(turn.role, turn.text) for turn in transcript.turns] == [
        ("therapist", "Ne oldu?"),
        ("child", "Ayı"),
        ("child", "geldi."),
        ("other", "Aa!"),
    ]
    assert faults(transcript.problems) == [(7, "warn")]


def test_a_cue_with_broken_times_is_not_passed_over(tmp_path):
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\nT: a\n\n00:03 --> soon\nÇ: b\n"
    with pytest.raises(InputError, match="line 6"):
        read(write_text(tmp_path / "transcript.vtt", text))


def test_chat_participants_codes_and_gems(tmp_path):
    text = (
        "@Begin\n@Participants:\tCHI Target_Child, MOT Mother, INV Investigator\n@Bg:\tSegment 2\n"
        "*CHI:\t<ben de> [/] gidiyo [: gidiyor] &-ıı ha:yır xxx [=! ağlar] +...\n"
        "*MOT:\t&=laughs .\n*INV:\tevet .\n@End\n"
    )
    path = write_text(tmp_path / "transcript.cha", text)
    transcript = read(path)
    assert [(turn.role, turn.spoken, turn.heading) for turn in transcript.turns] == [
        ("child", "gidiyor hayır", 2),
        ("other", "", 2),
        ("other", "evet.", 2),
    ]
    assert faults(transcript.problems) == [(6, "warn")] and '"INV"' in transcript.problems[0].cause
    assert read(path, therapist="INV").turns[2].role == "therapist"


def test_a_textgrid_that_was_cut_short_is_refused(tmp_path):
    as_textgrid(path := tmp_path / "transcript.TextGrid")
    text = path.read_text(encoding="utf-16")
    with pytest.raises(InputError, match="cut short"):
        read(write_text(path, text[: text.index("item [2]")]))


def test_a_table_never_quotes_its_cells(tmp_path):
    path = write_csv(tmp_path / "transcript.csv", [("speaker", "time", "text"), ("Ç", "canavar geldi", "bak")])
    (problem,) = read(path).problems
    assert problem.line == 2 and "canavar" not in problem.cause
