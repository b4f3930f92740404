import shutil

import pytest
from click.testing import CliRunner
from support.documents import write_text

from playlens.cli import main
from playlens.demo.footage import demo_clips
from playlens.store.manifests import Store
from playlens.study import Study

SOUND = {
    "playlens.toml": '[transcript]\nchild = ["Zeynep"]\n',
    "children.csv": "Çocuk;Yaş;Tanı\nc01;5,5;comorbid\n",
    "cpti.csv": "CPTI\n\nChild;Session;Segment_No;Affect_Anger\nc01;01;2;2,5\n",
    "sessions/C01/1/session.toml": 'date = "03.04.2016"\ntherapist = "Işıl"\n',
    "sessions/C01/1/transcript.txt": "Bölüm 1\nZeynep: Kızgın (bağırır)\nayı!\nBölüm 2\nT: Evet.\n",
    "sessions/C01/1/.DS_Store": "",
    "sessions/C01/1/~$anscript.docx": "",
}


def write(root, files):
    for name, text in files.items():
        write_text(root / name, text, "cp1254")
    return root


def check(root):
    result = CliRunner().invoke(main, ["check", str(root)], catch_exceptions=False)
    return result.exit_code, result.output.replace("\\", "/").splitlines()


def test_a_sound_study_passes_and_nothing_is_written(tmp_path):
    before = set(write(tmp_path, SOUND).rglob("*"))
    assert check(tmp_path) == (0, ["Checked 1 session: no problems."])
    assert set(tmp_path.rglob("*")) == before


def test_a_new_study_passes(tmp_path):
    CliRunner().invoke(main, ["init", str(tmp_path)], catch_exceptions=False)
    assert check(tmp_path) == (0, ["Checked 0 sessions: no problems."])


def test_every_fault_is_listed_by_file_and_line(tmp_path):
    faulty = {
        "playlens.toml": '[transcript]\nchild = "Zeynep"\n[text]\nlexicon = "words.csv"\nvalence_scale = [1, 9]\n',
        "words.csv": "word,valence\niyi,8\nkötü,low\n",
        "children.csv": "child,age\nC01,five\n",
        "cpti.csv": "child,session,segment,anger\nC01,1,1,7\nC01,1,3,1\nC01,9,1,1\n",
        "cpti.xls": "",
        "corrections.csv": "session_id,camera,start,end,action\nC01-2,cam1,10:00,11:00,swap\n",
        "sessions/C01/2/notes.pdf": "",
        "sessions/C01/2/segments.csv": "segment_no,kind,start,end\n1,play,0,1\n2,play,0.5,1\n3,play,1,20:00\n",
        "sessions/C01/2/session.toml": '\ndate = "03/04/2016"\n',
        "sessions/C01/2/transcript.txt": "Ç: a\nT: b\nAnne: gizli\n",
        "sessions/C01/3/cam1.mp4": "not a video",
        "sessions/C01/3/child.bvh": "not a capture",
    }
    shutil.copyfile(demo_clips()[0], write(tmp_path, SOUND | faulty) / "sessions/C01/2/cam1.mp4")
    exit_code, lines = check(tmp_path)
    assert exit_code == 1
    assert [line.split(": ")[1] for line in lines[:-1]] == [
        "children.csv, line 2",
        "corrections.csv, line 2",
        *(f"cpti.csv, line {line}" for line in (2, 3, 4)),
        "cpti.xls",
        "sessions/C01/2/notes.pdf",
        *(f"sessions/C01/2/segments.csv, line {line}" for line in (3, 4)),
        "sessions/C01/2/session.toml, line 2",
        "sessions/C01/2/transcript.txt, line 3",
        "sessions/C01/3/cam1.mp4",
        "sessions/C01/3/child.bvh",
        "words.csv, line 3",
    ]
    assert "gizli" not in "".join(lines)


def test_a_forgotten_childs_files_are_listed_for_removal(tmp_path):
    store = Store(Study(write(tmp_path, SOUND)))
    store.create()
    store.withdrawals.add("C01")
    _, lines = check(tmp_path)
    assert len(lines) == 4 and all("withdrawn" in line for line in lines[:-1])


@pytest.fixture
def built(live):
    write(live.root, SOUND | {"sessions/C02/1/transcript.txt": "T: Merhaba.\nAli: Selam.\n"})
    live.run()
    return live


def test_typed_files_reach_the_warehouse_and_outlive_their_folder(built):
    assert built.statuses() == {"C01-1": "ok", "C02-1": "failed"}
    assert 'line 2: speaker "Ali"' in built.value("select problem from sessions where child_id = 'C02'")
    assert built.rows("select session_date::text, therapist_id from sessions where child_id = 'C01'") == [
        ("2016-04-03", "Işıl")
    ]
    assert built.rows("select child_id, age from children order by 1") == [("C01", 5.5), ("C02", None)]
    assert built.rows("select segment_no, role, spoken from utterances where session_id = 'C01-1' order by 1") == [
        (1, "child", "Kızgın ayı!"),
        (2, "therapist", "Evet."),
    ]
    assert built.rows("select segment_no, scale, score, rater from cpti_labels") == [(2, "anger", 2.5, None)]

    shutil.rmtree(built.study.sessions)
    assert check(built.root) == (0, ["Checked 0 sessions: no problems."])
