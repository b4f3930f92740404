import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from playlens.readers.folder import find_sessions
from playlens.store.consent import Withdrawals
from playlens.store.manifests import Store
from playlens.study import Study


def scan(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return find_sessions(root)


def test_files_are_sorted_by_kind_in_any_case(tmp_path):
    names = ["Cam 2.MOV", "cam1/part10.MTS", "cam1/part2.MTS", "TRANSCRİPT.TextGrid", "Segments.XLSX", "child.c3d"]
    sessions, strays = scan(tmp_path, *(f"{unicodedata.normalize('NFD', 'Ç01')}/03/{name}" for name in names))
    files = sessions["Ç01-3"]
    assert [part.name for part in files.cameras["cam1"]] == ["part2.MTS", "part10.MTS"] and "Cam 2" in files.cameras
    assert files.transcript and files.segments and list(files.captures) == ["child"]
    assert not files.problems and not strays


def test_ambiguous_files_and_folders_are_errors(tmp_path):
    sessions, _ = scan(tmp_path, "A/1/transcript.txt", "A/1/transcript.srt", "B/1/a.mp4", "B/01/a.mp4")
    assert [[problem.severity for problem in files.problems] for files in sessions.values()] == [["error"], ["error"]]


def test_what_is_not_a_session_is_named(tmp_path):
    sessions, strays = scan(tmp_path, "cam1.mp4", "C01/cam1.mp4", "C01/week one/cam1.mp4", "C01/.DS_Store")
    assert not sessions and {problem.path.name for problem in strays} == {"cam1.mp4", "week one"} and len(strays) == 3


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1, max_size=12))
def test_any_child_id_survives_the_store(tmp_path_factory, child):
    store = Store(Study(tmp_path_factory.mktemp("study")))
    store.partition("session", f"{child}-1").save()
    assert store.session_ids() == [f"{child}-1"]


def test_a_withdrawal_is_kept_as_a_hash_and_matches_any_spelling(tmp_path):
    Withdrawals(tmp_path / "w.json").add("Işık 07")
    withdrawals = Withdrawals(tmp_path / "w.json")
    assert "IŞIK 07" in withdrawals and "Işık 08" not in withdrawals
    assert withdrawals.named_in("sessions/Işık 07/notes: not a session") and not withdrawals.named_in("line 7")
    assert "k 07" not in (tmp_path / "w.json").read_text()
