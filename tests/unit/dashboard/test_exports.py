import csv
import io
from datetime import date

import duckdb
import openpyxl
import polars as pl
import pyreadstat
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from pympi.Elan import Eaf
from support.fabricated_cases import FILMED, LINES, SECRET, UNTIMED

from playlens.cli import main
from playlens.exports import formats
from playlens.exports.analysis import feature_column
from playlens.exports.datasets import PUBLISHED, Dataset
from playlens.exports.spreadsheets import write_csv, write_xlsx

REAL_CHILD = UNTIMED.rpartition("-")[0]


def run(*arguments):
    return CliRunner().invoke(main, ["export", *map(str, arguments)], catch_exceptions=False)


def export(study, out, kind, *options):
    result = run(study.root, out, "--format", kind, *options)
    assert result.exit_code == 0, result.output
    return result.output


def read(out, kind, table):
    """By another library than the one that wrote it, where there is one."""
    path = out / f"{table}.{kind}"
    if kind == "duckdb":
        with duckdb.connect(out / "playlens.duckdb", read_only=True) as db:
            return db.table(table).pl()
    if kind == "xlsx":
        header, *rows = openpyxl.load_workbook(path).active.values
        return pl.DataFrame(rows, list(header), orient="row", infer_schema_length=None)
    if kind == "sav":
        return pyreadstat.read_sav(path, output_format="polars")[0]
    return pl.read_parquet(path) if kind == "parquet" else duckdb.read_csv(path).pl()


@pytest.mark.parametrize("kind", ["csv", "parquet", "xlsx", "sav", "duckdb"])
def test_the_table_of_segments_reads_back_as_the_warehouse_has_it(study, db, tmp_path, kind):
    export(study, tmp_path, kind, "--table", "analysis_segments")
    rows, codebook = read(tmp_path, kind, "analysis_segments"), read(tmp_path, kind, "codebook")

    assert rows.height == db.sql("SELECT count(*) FROM segments").fetchall()[0][0]
    assert codebook["column"].to_list() == rows.columns and codebook["description"].str.len_chars().min() > 5
    scored, pause = rows.filter(session_id="SIM01-1").head(2).to_dicts()
    of_segment, feature = "WHERE session_id = 'SIM01-1' AND segment_no = 1 AND", "child_face_valence_mean"
    for column, query in {
        "anger_score": f"SELECT avg(score) FROM cpti_labels {of_segment} scale = 'anger'",
        "anger_upper": f"SELECT upper FROM cpti_predictions {of_segment} scale = 'anger'",
        feature: f"SELECT value FROM segment_features {of_segment} feature = '{feature}'",
    }.items():
        assert (scored[column], pause[column]) == (pytest.approx(db.sql(query).fetchall()[0][0]), None)
    assert scored["simulated"] and scored["anger_beats_baseline"] and not scored["anxiety_beats_baseline"]
    assert str(scored["session_date"])[:10] == str(
        db.sql("FROM sessions WHERE session_id = 'SIM01-1'").fetchall()[0][3]
    )
    assert REAL_CHILD in rows["child_id"]


@pytest.mark.parametrize("kind", ["csv", "parquet", "xlsx", "sav", "duckdb"])
def test_what_was_said_leaves_only_when_asked_and_stays_text(study, tmp_path, kind):
    plain, full = tmp_path / "plain", tmp_path / "full"
    assert "Left out: word_affect" in export(study, plain, kind, "--child", REAL_CHILD)
    tables = read(plain, kind, "codebook")["table"].unique()
    assert set(PUBLISHED) - set(tables) == {"word_affect", "input_problems"}
    assert not any(SECRET in str(read(plain, kind, table).rows()) for table in tables)

    export(study, full, kind, "--child", REAL_CHILD, "--with-text", "--table", "utterances", "--table", "word_affect")
    guarded = [f"'{line}" if kind == "csv" and line[0] in "=@-" else line for line in LINES]
    assert read(full, kind, "utterances")["text"].to_list() == guarded
    assert SECRET in read(full, kind, "word_affect")["word"]


def test_an_export_without_text_leaves_none_from_an_earlier_one(study, tmp_path):
    for options in (["--with-text"], []):
        export(study, tmp_path, "csv", "--child", REAL_CHILD, *options)
    assert not any(SECRET.encode() in path.read_bytes() for path in tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["csv", "parquet", "duckdb"])
def test_every_table_leaves_whole(study, db, tmp_path, kind):
    export(study, tmp_path, kind, "--with-text")
    for table in PUBLISHED:
        assert read(tmp_path, kind, table).height == db.sql(f"SELECT count(*) FROM {table}").fetchall()[0][0], table
    tracks, original = read(tmp_path, kind, "skeleton_tracks"), db.sql("FROM skeleton_tracks LIMIT 1").pl()
    left_eye_y = tracks["left_eye_y"][0] if kind == "csv" else tracks["keypoints"][0][1][1]
    assert left_eye_y == pytest.approx(original["keypoints"][0][1][1]) and tracks["simulated"].all()


def test_the_duckdb_file_holds_its_rows_and_comments_itself(study, tmp_path):
    export(study, tmp_path, "duckdb", "--child", "SIM01")
    with duckdb.connect(tmp_path / "playlens.duckdb", read_only=True) as db:
        assert db.sql("FROM duckdb_views() WHERE NOT internal").fetchall() == []
        assert db.sql("FROM duckdb_columns() WHERE NOT internal AND comment IS NULL").fetchall() == []
        assert db.sql("SELECT DISTINCT session_id[:5] FROM face_affect").fetchall() == [("SIM01",)]


def test_csv_has_the_mark_and_the_separators_that_excel_needs(study, tmp_path):
    export(study, tmp_path, "csv", "--table", "sessions", "--table", "cpti_predictions", "--decimal-comma")
    content = (tmp_path / "sessions.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbfsession_id;") and f"{REAL_CHILD};1;;'=T1;".encode() in content
    assert "." not in (tmp_path / "cpti_predictions.csv").read_text(encoding="utf-8")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("=+-@\t\r\n \"',;aİş1", min_size=1), min_size=1, max_size=5), st.booleans())
def test_no_text_becomes_a_formula_or_another_cell_in_csv(texts, decimal_comma):
    file = io.BytesIO()
    write_csv([pl.DataFrame({"text": texts, "number": -1.5})], file, decimal_comma)
    content = io.StringIO(file.getvalue().decode("utf-8-sig"), newline="")
    _, *rows = csv.reader(content, delimiter=";" if decimal_comma else ",")
    for text, (cell, number) in zip(texts, rows, strict=True):
        assert cell in (text, f"'{text}") and not cell.lstrip().startswith(tuple("=+-@"))
        assert number == ("-1,5" if decimal_comma else "-1.5")


def test_excel_cells_keep_their_types_even_after_overlong_text(tmp_path):
    rows = pl.DataFrame({"text": [*LINES, "a" * 40_000], "day": date(2026, 3, 4), "flag": True})
    write_xlsx(rows.with_columns(value=pl.lit(0.1, pl.Float32)), tmp_path / "rows.xlsx", "rows")
    for row in openpyxl.load_workbook(tmp_path / "rows.xlsx").active.iter_rows(min_row=2):
        assert [cell.data_type for cell in row] == ["s", "d", "b", "n"] and row[3].value == 0.1


def test_spss_takes_a_feature_that_is_named_after_a_users_folder(tmp_path):
    column = feature_column("movement_codes_therapist_score_çok üzgün (ağlıyor) ve uzun bir klasör adı")
    rows = pl.DataFrame({column.name: [0.5]})
    formats.FORMATS["sav"].write(Dataset.of("rows", "", [column], rows), tmp_path / "rows.sav")
    assert "çok üzgün" in pyreadstat.read_sav(tmp_path / "rows.sav")[1].column_labels[0]


def test_a_table_too_long_for_the_format_is_left_out_with_the_reason(study, tmp_path, monkeypatch):
    monkeypatch.setitem(formats.FORMATS, "xlsx", formats.FORMATS["xlsx"]._replace(most_rows=100))
    output = export(study, tmp_path, "xlsx", "--table", "flow", "--table", "sessions")
    assert "Left out: flow" in output and "Left out: flow" in (tmp_path / "about_this_export.txt").read_text()
    assert sorted(path.stem for path in tmp_path.glob("*.xlsx")) == ["codebook", "sessions"]


def test_elan_documents_have_tiers_beside_the_video(study, tmp_path):
    export(study, tmp_path / "plain", "eaf")
    output = export(study, tmp_path / "full", "eaf", "--with-text", "--child", "SIM01", "--child", REAL_CHILD)
    plain, full = (Eaf(tmp_path / folder / f"{FILMED}.eaf") for folder in ("plain", "full"))

    assert len(list(tmp_path.glob("plain/*.eaf"))) == 30
    assert not any(SECRET.encode() in path.read_bytes() for path in (tmp_path / "plain").iterdir())
    assert tuple(value for *_, value in sorted(full.get_annotation_data_for_tier("child"))) == LINES
    assert f"for want of a time: {len(LINES)}" in output
    assert plain.media_descriptors[0]["MEDIA_URL"].endswith("/cam1.avi")
    assert {"simulated", "segments", "child_face", "child_words", "review_cam1"} <= set(plain.tiers)
    assert "no better than guessing" in plain.get_annotation_data_for_tier("anxiety_predicted")[0][2]
    for tier in full.tiers:
        times = [time for start, end, _ in sorted(full.get_annotation_data_for_tier(tier)) for time in (start, end)]
        assert times == sorted(times), tier


def test_mistakes_are_explained_and_write_nothing(study, tmp_path):
    for arguments, cause in (
        ((study.root, study.root), "the study's own files"),
        ((study.root, study.sessions / "out"), "the study's own files"),
        ((study.root, tmp_path / "out", "--child", "C99"), "no session of C99"),
        ((study.root, tmp_path / "out", "--table", "face"), "There is no table face"),
        ((tmp_path, tmp_path / "out"), "no warehouse yet"),
    ):
        result = run(*arguments)
        assert result.exit_code == 1 and cause in result.output
    assert not (tmp_path / "out").exists()
