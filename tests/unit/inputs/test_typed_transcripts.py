import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.documents import faults, write_text

from playlens.config.transcript import TranscriptSettings
from playlens.problems import InputError
from playlens.readers.transcripts.reader import read_transcript
from playlens.readers.transcripts.spoken import spoken

NAMES = {"child": ["Ç", "Çocuk", "COCUK", "çocuk", "CHI", "Child", "Ali"], "therapist": ["T", "TERAPİST", "Işıl Hanım"]}
SETTINGS = TranscriptSettings(child="ali", therapist="ISIL HANIM")
WORDS = ["korkmuyorum", "çocuk", "Ayı", "geldi,", "saat 3:30'da", "T-Rex", "şimdi", "değil", "iki", "12", "terapist"]
UNTIMED = ["{who}: {said}", "{who} :{said}", "{who}\t{said}", "{who} - {said}", "- {who}: {said}", "**{who}:** {said}"]
TIMED = [
    "[{t}] {who}: {said}",
    "[00:{t}]{who}:{said}",
    "{t} {who}: {said}",
    "{t} - {who}: {said}",
    "({t}) {who}; {said}",
    "{t}\t{who}\t{said}",
    "{who}\t{t}\t{said}",
    "{who} [{t}]: {said}",
    "{who}: [{t}] {said}",
    "[{t}]\n{who}: {said}",
    "{who}  {t}\n{said}",
    "7. [{t} - 59:00] {who}: {said}",
]


def read(tmp_path, text, settings=SETTINGS):
    return read_transcript(write_text(tmp_path / "transcript.txt", text), settings)


def said(transcript):
    return [(turn.role, turn.text) for turn in transcript.turns]


turns = st.sampled_from(list(NAMES)).flatmap(
    lambda role: st.tuples(
        st.just(role),
        st.sampled_from(NAMES[role]),
        st.lists(st.sampled_from(WORDS), max_size=12).map(lambda words: " ".join(["bak", *words, "hadi."])),
    )
)


@pytest.mark.parametrize("layout", UNTIMED + TIMED)
@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.lists(turns, min_size=1, max_size=6), st.integers(15, 200), st.sampled_from(["\n", "\n\n"]), st.booleans())
def test_every_layout_gives_the_same_turns(tmp_path_factory, layout, turns, width, between, titled):
    lines = [
        layout.format(t=f"{n:02}:05", who=who, said="\n".join(textwrap.wrap(text, width, break_on_hyphens=False)))
        for n, (_, who, text) in enumerate(turns)
    ]
    title = "Oyun terapisi\nTarih: 03.04.2016\nSeans No: 3\n=====\n" * titled
    transcript = read(tmp_path_factory.getbasetemp(), title + between.join(lines))
    assert said(transcript) == [(role, text) for role, _, text in turns]
    assert [turn.start_s for turn in transcript.turns] == [
        60 * n + 5 if layout in TIMED else None for n in range(len(turns))
    ]
    assert transcript.problems == []


def test_a_wrapped_line_with_a_colon_is_no_speaker(tmp_path):
    transcript = read(tmp_path, "Ç: sonra ayı\ndedi ki: gel. Tavşan da\ndedi: olmaz.\nSonra ona dedi: git.\nT: Hı.")
    assert [turn.role for turn in transcript.turns] == ["child", "therapist"] and transcript.problems == []


@pytest.mark.parametrize(
    "stranger", ["Anne: gel", "anne: gel", "[00:09] küçük kardeş: gel", "Ayşe Hanım: gel", "K2: gel", "Anne - gel"]
)
def test_a_third_speaker_is_kept_and_named(tmp_path, stranger):
    transcript = read(tmp_path, f"Ç: Bak.\n{stranger}\nT: Evet.")
    assert said(transcript) == [("child", "Bak."), ("other", "gel"), ("therapist", "Evet.")]
    (problem,) = transcript.problems
    assert (problem.line, problem.severity) == (2, "warn") and "[transcript]" in problem.cause
    assert stranger.removeprefix("[00:09] ")[:-5].strip() in problem.cause and "gel" not in problem.cause


def test_a_stranger_where_the_child_should_be_is_an_error_until_named(tmp_path):
    text = "T: Merhaba.\nZeynep: Selam.\nGözlem: oturuyor"
    assert faults(read(tmp_path, text).problems) == [(2, "error"), (3, "error")]
    transcript = read(tmp_path, text, TranscriptSettings(child="Zeynep", ignore="gözlem"))
    assert said(transcript) == [("therapist", "Merhaba."), ("child", "Selam.")] and transcript.problems == []


def test_a_timed_line_without_a_speaker_is_not_guessed(tmp_path):
    transcript = read(tmp_path, "[00:01] Ç: Bak.\n[00:02] (kapı çalar)\n[00:03] Kim o?\n[00:04] T: Bilmem.")
    assert said(transcript) == [("child", "Bak."), ("other", "Kim o?"), ("therapist", "Bilmem.")]
    assert faults(transcript.problems) == [(3, "warn")]


def test_wrong_times_are_shown_by_line(tmp_path):
    transcript = read(tmp_path, "[10:00] Ç: a\n[10:75] T: b\n[01:20] Ç: c")
    assert [turn.start_s for turn in transcript.turns] == [600, None, 80]
    assert faults(transcript.problems) == [(2, "warn"), (3, "warn")]


def test_a_title_block_that_names_the_two_is_not_speech(tmp_path):
    transcript = read(tmp_path, "Çocuk: C01\nTerapist: Işıl Kaya\nTarih: 03.04.2016\n\nT: Hoş geldin.\nÇ: Selam")
    assert said(transcript) == [("therapist", "Hoş geldin."), ("child", "Selam")]


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("Segment 2", "play"),
        ("## SEGMENT 02:", "play"),
        ("--- 2. BÖLÜM ---", "play"),
        ("[Bölüm 2]", "play"),
        ("Segment: 2", "play"),
        ("Play segment 2", "play"),
        ("Segment 2 (oyun dışı)", "non-play"),
        ("Segment 2: pre-play, 10:00-25:00", "pre-play"),
    ],
)
def test_headings(tmp_path, heading, kind):
    transcript = read(tmp_path, f"Segment 1\nÇ: bu\nbölüm 2 çok güzeldi\n{heading}\nT: Evet.")
    assert [(turn.heading, turn.text) for turn in transcript.turns] == [(1, "bu bölüm 2 çok güzeldi"), (2, "Evet.")]
    assert transcript.headings[1].kind == kind


def test_a_first_speaker_is_not_taken_for_a_title(tmp_path):
    transcript = read(tmp_path, "Tarih: 03.04.2016\n\nTerapist: Merhaba\nÇocuk: Merhaba\n\nT: Gel.")
    assert len(transcript.turns) == 3
    assert said(read(tmp_path, "Yasemin: Merhaba\nÇ: a\nT: b"))[0] == ("other", "Merhaba")


def test_garbled_letters_are_not_scored(tmp_path):
    assert faults(read(tmp_path, "T: a\nCHI: " + "kızgın".encode().decode("cp1254")).problems) == [(2, "error")]


@pytest.mark.parametrize(
    "text", ["T: a\n" * 50_001, "\n" * 500_001, "T: " + "a " * 10_001], ids=["turns", "lines", "turn"]
)
def test_limits(tmp_path, text):
    with pytest.raises(InputError, match="the limit of"):
        read(tmp_path, text)


def test_a_wrapped_line_may_begin_with_a_time_of_day(tmp_path):
    transcript = read(tmp_path, "[00:01] Ç: saat\n3:30 çocuk\ngeldi saat\n4:00\noldu.")
    assert said(transcript) == [("child", "saat 3:30 çocuk geldi saat 4:00 oldu.")]


def test_a_forgotten_colon(tmp_path):
    assert said(read(tmp_path, "T: Kim?\nÇ ben.\nT. Peki.")) == [
        ("therapist", "Kim?"),
        ("child", "ben."),
        ("therapist", "Peki."),
    ]


def test_prose_without_speakers_is_refused_without_being_quoted(tmp_path):
    with pytest.raises(InputError, match="no line names a speaker") as raised:
        read(tmp_path, "canavar geldi\nçok korktum")
    assert "canavar" not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(ağlar) İstemem [bağırarak (çok)] {vurur} *güler* <fısıltı>!", "İstemem!"),
        ("tamam(güler) gidiyo(r)", "tamam gidiyor"),
        ("<ben de> [/] ben gidiyom [: gidiyorum] xxx &=laughs bibip@c +...", "ben gidiyorum bibip"),
        ("<çok güzel> [!] oldu . [+ id]", "çok güzel oldu."),
        ("üç < beş, güzel :) (ama bitmedi", "üç < beş, güzel :) (ama bitmedi"),
        ("(sessizlik)...", ""),
        ("0 .", ""),
    ],
)
def test_notes_and_codes_are_not_speech(text, words):
    assert spoken(text) == words
