import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.documents import faults, write_csv, write_text, write_xlsx

from playlens.problems import InputError
from playlens.readers.children import read_children
from playlens.readers.labels import fit_labels, read_labels
from playlens.store.consent import Withdrawals

SESSIONS = ["Ç01-1", "Ç01-3", "007-2"]
HEADER = "child,session,segment,rater,anger,pleasure\n"


def labels_of(tmp_path, text, **options):
    labels, problems = read_labels(write_text(tmp_path / "cpti.csv", text), SESSIONS, **options)
    return labels.drop("line").rows(), problems


scores = st.none() | st.integers(0, 10).map(lambda halves: halves / 2)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    scored=st.dictionaries(st.tuples(st.sampled_from([1, 3]), st.integers(1, 4)), st.tuples(scores, scores)),
    header=st.sampled_from(
        [
            ["child", "session", "segment", "anger", "microsphere"],
            [" Child_ID", "SESSION NO ", "Segment_No", "Affect_Anger", "MicroSphere (0-5)"],
            ["ÇOCUK", "Seans", "Bölüm", "Öfke", "MİKROSFER"],
        ]
    ),
    above=st.sampled_from([[], [["CPTI, child; session"], []], [[], [""] * 5]]),
    separator=st.sampled_from([",", ";", "\t", "xlsx"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1254"]),
    by_hand=st.booleans(),
)
def test_labels_are_the_same_however_saved(tmp_path_factory, scored, header, above, separator, encoding, by_hand):
    def typed(score):
        return score if score is None or not by_hand else "None" if score == 0 else f" {score} ".replace(".", ",")

    rows = [*above, header]
    for (session, segment), pair in scored.items():
        rows += [["ç01 " if by_hand else "Ç01", f"0{session}" if by_hand else session, segment, *map(typed, pair)], []]
    folder = tmp_path_factory.getbasetemp()
    if separator == "xlsx":
        path = write_xlsx(folder / "cpti.xlsx", rows)
    else:
        path = write_csv(folder / "cpti.csv", rows, separator, encoding, "\r\n")
    labels, problems = read_labels(path, SESSIONS)
    assert problems == []
    assert labels.drop("line").rows() == [
        (f"Ç01-{session}", segment, scale, score, None)
        for (session, segment), pair in sorted(scored.items())
        for scale, score in zip(["anger", "microsphere"], pair, strict=True)
        if score is not None
    ]


def test_a_bad_cell_is_reported_and_its_neighbour_kept(tmp_path):
    rows, problems = labels_of(tmp_path, f"Scores\n\n{HEADER}Ç01,1,1,A,7,2\n")
    assert rows == [("Ç01-1", 1, "pleasure", 2, "A")]
    assert [(p.line, p.session_id, p.cause) for p in problems] == [
        (4, "Ç01-1", 'anger "7" is outside the scale of 0 to 5')
    ]


@pytest.mark.parametrize("rater", ["A", ""])
def test_two_scores_from_one_rater(tmp_path, rater):
    rows, problems = labels_of(tmp_path, f"{HEADER}Ç01,1,1,{rater},1,2\nÇ01,1,1,B,4,\nÇ01,01,1,{rater.lower()},3,2\n")
    assert rows == [("Ç01-1", 1, "anger", 4, "B"), ("Ç01-1", 1, "pleasure", 2, rater or None)]
    assert faults(problems) == [(4, "error")] and "1 on line 2 and 3 on line 4" in problems[0].cause


def test_a_missing_session_is_named_unless_the_child_was_forgotten(tmp_path):
    withdrawals = Withdrawals(tmp_path / "withdrawn.json")
    withdrawals.add("012")
    _, problems = labels_of(tmp_path, f"{HEADER}C9,1,1,,1,\n12,1,1,,9,\n", is_forgotten=withdrawals.__contains__)
    assert [(problem.line, problem.session_id) for problem in problems] == [(2, None), (3, None)]
    assert "C9-1" in problems[0].cause and "withdrawn" in problems[1].cause and "12" not in problems[1].cause


@pytest.mark.parametrize("row", ["Ç01,1,1,A,2,5,", "Ç01,1,1,A,2,5,3", "Ç01,,1,A,2,5", ",1,1,A,2,5", "Ç01,1,x,A,2,5"])
def test_a_row_that_cannot_be_trusted_is_reported(tmp_path, row):
    rows, problems = labels_of(tmp_path, f"{HEADER}{row}\nÇ01,3,1,A,1,\n")
    assert rows == [("Ç01-3", 1, "anger", 1, "A")] and faults(problems) == [(2, "error")]


@pytest.mark.parametrize("row", ['Ç01,1,1,"A,2,5,', 'Ç01,1,1,A,2,5,"see video'])
def test_an_open_quotation_mark_does_not_hide_the_rows_below(tmp_path, row):
    _, problems = labels_of(tmp_path, f"{HEADER.strip()},notes\n{row}\nÇ01,3,1,A,1,,\nÇ01,3,2,A,1\n")
    assert faults(problems) == [(2, "error")] and "quotation mark" in problems[0].cause


def test_an_unknown_column_is_named(tmp_path):
    _, problems = labels_of(tmp_path, "child,session,segment,anger,angst,Notes\nÇ01,1,1,1,2,tired\n")
    assert faults(problems) == [(1, "warn")] and '"angst"' in problems[0].cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("Ç01,1,1,2\n", "no header row"),
        ("child,session,anger\n", "no column segment"),
        ("child,session,segment,joy\n", "none of the scales"),
        ("child,session,segment,anger,Affect_Anger\n", "both anger"),
    ],
)
def test_an_unusable_file(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        labels_of(tmp_path, text)


def test_a_score_per_row(tmp_path):
    rows, _ = labels_of(tmp_path, "session_id,segment_no,scale,score\nÇ01-03,2,Fear,1.5\n")
    assert rows == [("Ç01-3", 2, "fear", 1.5, None)]


def test_a_workbook_with_a_cover_sheet_merged_cells_and_stripped_zeros(tmp_path):
    rows = [["child", "session", "segment", "anger"], [7, 2, 1, 3], [None, None, 2, "#REF!"], [None, None, 3, 1]]
    path = write_xlsx(tmp_path / "cpti.xlsx", rows, merged=["A2:A4", "B2:B4"], About=[["Scored in 2016"]])
    labels, problems = read_labels(path, SESSIONS)
    assert labels.select("session_id", "segment_no", "score").rows() == [("007-2", 1, 3), ("007-2", 3, 1)]
    assert faults(problems) == [(3, "error")]


def test_two_sheets_of_scores_are_not_chosen_between(tmp_path):
    rows = [["child", "session", "segment", "anger"], [7, 2, 1, 3]]
    with pytest.raises(InputError, match="Second, Sheet each hold"):
        read_labels(write_xlsx(tmp_path / "cpti.xlsx", rows, Second=rows), SESSIONS)


def test_a_label_for_a_segment_that_does_not_exist(tmp_path):
    path = write_text(tmp_path / "cpti.csv", f"{HEADER}Ç01,1,1,A,1,2\nÇ01,1,5,A,1,2\n")
    kept, problems = fit_labels(read_labels(path, SESSIONS)[0], {1, 2}, path)
    assert set(kept["segment_no"]) == {1} and faults(problems) == [(3, "error")]


def test_children_in_turkish(tmp_path):
    text = 'Çocuk;Yaş;Cinsiyet;Tanı;İçe yönelim;Dışa yönelim\nç01;5,5;Kız;YOK;61;NA\nC02;"6;3";E;Komorbid;;70,5\n'
    children, problems = read_children(write_text(tmp_path / "children.csv", text, "cp1254"), ["Ç01"])
    assert children.rows() == [("C02", 6.25, "male", "comorbid", None, 70.5), ("Ç01", 5.5, "female", "none", 61, None)]
    assert problems == []


def test_children_who_are_misspelt_or_no_children(tmp_path):
    path = write_text(tmp_path / "children.csv", "child,age\n-----,---\nC1,5\nC2,6\nTotal,11\n")
    children, problems = read_children(path, ["C01"])
    assert children["child_id"].to_list() == ["C1", "C2"] and sorted(faults(problems)) == [(3, "warn"), (5, "warn")]


def test_children_who_are_doubtful_or_forgotten(tmp_path):
    text = "child,age,diagnosis\nA,5,none\na,6,none\nB,66,adhd\nGone,4,none\n"
    children, problems = read_children(
        write_text(tmp_path / "children.csv", text), ["Gone"], lambda child: child == "Gone"
    )
    assert children.select("child_id", "age", "diagnosis").rows() == [("A", None, "none"), ("B", None, None)]
    assert sorted(problem.line for problem in problems) == [3, 4, 4, 5]
    assert "Gone" not in " ".join(problem.cause for problem in problems)
