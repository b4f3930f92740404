"""A small fabricated study with one of each kind of session that the pages and exports must cope with."""

import shutil

import polars as pl
from support.drawn_video import add_footage
from support.fabricated import add_doubts, add_session, fabricate, put

from playlens.assets.warehouse import publish
from playlens.store.manifests import Store, read_table
from playlens.study import Study
from playlens.tables import TABLES

FILMED = "SIM01-5"  # the unusual one. cam1 is an AVI file, and cam2 an MP4 file that starts 2 s late.
FAILED, ARCHIVED, PENDING, UNTIMED = "SIM03-9", "SIM02-10", "SIM02-11", "Çağrı & Ş-1"
SECRET = "zürafa"  # said in UNTIMED, and so in no export unless asked for
LINES = (
    '<img src=x onerror="window.ran=1"><script>window.ran=1</script>',
    "**kalın** [bağ](/review) $x^2$ %{y} {{ 7 * 7 }}",
    "=1+1",
    "{=SUM(1,1)}",
    "@ç ğ ı İ ö ş ü",
    f'- "{SECRET}"; dedi, sonra\nsustu',
)


def _add_talk(partition, starts):
    turns = {"utterance_no": range(1, len(LINES) + 1), "segment_no": 1, "role": "child", "start_s": starts}
    affect = {"valence": -0.6, "arousal": 0.5}
    put(partition, "utterances", turns | {"text": LINES, "spoken": LINES})
    put(partition, "text_affect", turns | affect | {"method": "context"})
    words = [line.split()[0] for line in LINES[:-1]] + [SECRET]
    put(partition, "word_affect", turns | affect | {"method": "lexicon", "source": "listed", "word": words})


def _add_untimed(study):
    child_id, number = UNTIMED.split("-")
    folder = study.sessions / child_id / number
    folder.mkdir(parents=True)
    (folder / "session.toml").write_text('therapist = "=T1"\n')
    partition = Store(study).partition("session", UNTIMED)
    details = {"child_id": [child_id], "session_no": 1, "therapist_id": "=T1", "simulated": False, "status": "ok"}
    put(partition, "sessions", details)
    put(partition, "segments", {"segment_no": [1], "kind": "play", "start_s": 0.0})
    _add_talk(partition, None)
    partition.save()


def _add_film(study):
    partition = Store(study).partition("session", FILMED)
    for name in ("cam1.avi", "cam2.mp4"):
        add_footage(study, FILMED, 60, name)
    videos = read_table(TABLES["videos"], [partition])
    put(partition, "videos", videos.with_columns(offset_s=pl.Series([0.0, 2.0])))
    _add_talk(partition, [4.0, 10.0, 16.0, 20.0, 22.0, 25.0])
    add_doubts(partition, [(10.004, 16.126, "close_contact"), (30, 41, "identity_unclear"), (45, 50, "close_contact")])


def varied_study(root):
    study = Study(root)
    fabricate(study, children=3, sessions=27)
    _add_film(study)
    _add_untimed(study)
    add_doubts(Store(study).partition("session", "SIM02-1"), [(5, 9, "close_contact"), (0, 60, "roles_unclear")])
    add_session(study, "SIM02", 10)
    shutil.rmtree(study.sessions / "SIM02" / "10")
    (study.sessions / "SIM02" / "11").mkdir()
    (study.sessions / "SIM02" / "11" / "transcript.txt").write_text("Çocuk: Merhaba.\n", encoding="utf-8")
    publish(study)
    return study
