"""A session lands, and its affect data appears in DuckDB."""

import dagster as dg
import duckdb
import pytest
from support.studies import OTHER_TALK

from playlens.definitions import defs
from playlens.resources.instance import open_instance


def test_definitions_load_with_every_asset_described():
    dg.Definitions.validate_loadable(defs)
    for spec in defs.resolve_all_asset_specs():
        assert spec.description and spec.group_name != "default", spec.key


@pytest.mark.parametrize(
    "table", ["videos", "segments", "utterances", "skeleton_tracks", "flow", "text_affect", "segment_features"]
)
def test_a_filmed_session_fills(built, table):
    assert built.value(f"select count(*) from {table} where session_id = 'C01-1'") > 0
    assert built.value("select bool_and(passed) from quality_results where asset = ? and severity = 'error'", table)


def test_both_people_are_tracked_on_both_cameras(built):
    assert built.statuses() == {"C01-1": "ok", "C02-1": "ok"}
    seen = built.rows("select distinct camera, role from skeleton_tracks where role != 'other' order by all")
    assert seen == [("cam1", "child"), ("cam1", "therapist"), ("cam2", "child"), ("cam2", "therapist")]


def test_a_child_without_a_row_in_children_csv_is_listed(built):
    assert built.rows("select child_id, age from children order by 1") == [("C01", 6), ("C02", None)]


def test_every_table_and_column_has_a_comment(built):
    assert (
        built.rows("select table_name, column_name from duckdb_columns() where not internal and comment is null") == []
    )
    assert built.rows("select table_name from duckdb_tables() where comment is null") == []
    assert built.rows("select view_name from duckdb_views() where not internal and comment is null") == []


def test_provenance_names_the_models(built):
    assert "sentence_encoder@" in built.value("select string_agg(models) from provenance where session_id = 'C02-1'")


def test_too_few_children_predicts_nothing(built):
    assert built.rows("select scale, n_children, mse from regressors order by 1") == [
        ("anger", 2, None),
        ("pleasure", 2, None),
    ]
    assert built.value("select count(predicted) from cpti_predictions") == 0


def test_dagster_shows_counts_and_checks(built):
    with open_instance(built.study) as instance:
        assert set(instance.get_dynamic_partitions("sessions")) == {"C01-1", "C02-1"}
        records = instance.fetch_materializations(dg.AssetRecordsFilter(dg.AssetKey("utterances")), limit=5).records
        assert [record.asset_materialization.metadata["dagster/row_count"].value for record in records] == [2, 2]
        key = dg.AssetCheckKey(dg.AssetKey("utterances"), "invariants")
        assert instance.get_latest_asset_check_evaluation_record(key).evaluation.passed


def test_no_spoken_word_reaches_dagster_or_the_data_docs(built):
    files = [file for folder in (built.study.dagster_home, built.study.data_docs) for file in folder.rglob("*")]
    assert any(file.name == "utterances.html" for file in files)
    for file in filter(lambda file: file.is_file(), files):
        assert b"rafa" not in file.read_bytes(), file
        assert file.suffix != ".html" or b"://" not in file.read_bytes(), file


def test_a_report_is_written_when_a_session_finishes(built):
    assert "C01-1" in built.study.report_of("C01-1").read_text(encoding="utf-8")


def test_an_open_connection_neither_blocks_a_run_nor_sees_it(copied):
    query = "select (select list(text order by text) from utterances), (select count(*) from skeleton_tracks)"
    with duckdb.connect(copied.study.warehouse, read_only=True) as analyst:
        before = analyst.sql(query).fetchall()
        copied.add("C02/1", OTHER_TALK)
        copied.write("corrections.csv", "session_id,camera,start,end,action\nC01-1,cam1,0,1,ignore\n")
        copied.run()
        assert analyst.sql(query).fetchall() == before
        (texts, skeletons), *_ = copied.rows(query)
        assert texts != before[0][0] and skeletons < before[0][1]


def test_sql_prints_the_answer_and_a_bad_query_its_cause(built):
    assert built.command("sql", "--csv", "select count(*) as n from sessions").stdout == "n\n2\n"
    refused = built.command("sql", "delete from sessions")
    assert refused.returncode == 1 and "read-only" in refused.stderr and "Traceback" not in refused.stderr


def test_a_cohort_trains_and_a_new_session_is_only_predicted(cohort, tmp_path):
    live = cohort.copy_to(tmp_path / "copy")
    assert live.value("select count(mse) from regressors") == 4
    assert live.value("select count(*) from model_scores") > 0
    live.add("SIM01/77", (live.study.sessions / "SIM01/1/transcript.txt").read_text(encoding="utf-8"))
    live.write("sessions/SIM01/77/session.toml", "simulated = true\n")
    assert not {asset for _, asset in live.rebuilt_by_run()} & {"regressors", "model_scores"}
    assert live.value("select count(predicted) from cpti_predictions where session_id = 'SIM01-77'") == 4

    assert live.command("forget", "SIM02", "--yes").returncode == 0
    assert live.rows("select distinct n_children from regressors") == [(8,)]
