"""The pages and exports on what the real steps store."""

import duckdb
from click.testing import CliRunner
from support.visiting import Visitor

from playlens.cli import main
from playlens.dashboard import reviews, trends
from playlens.dashboard.app import PAGES


def test_the_pages_find_what_a_run_stored(built):
    visitor = Visitor(built.study)
    assert all(visitor.page(path).all("H1") for path in PAGES)
    assert "Movement, in body lengths per second" in str(visitor.page("/play?session=C01-1").all("Graph"))
    features = {feature for (feature,) in built.rows("select feature from segment_features")}
    # The faces in this footage may be too small to read.
    assert {f"child_{measure}" for measure in trends.MEASURES if not measure.startswith("face")} <= features
    assert "C01 · 1. seans" in built.study.report_of("C01-1").read_text(encoding="utf-8")


def test_an_export_of_a_run_describes_every_feature(built, tmp_path):
    assert CliRunner().invoke(main, ["export", str(built.root), str(tmp_path), "--format", "duckdb"]).exit_code == 0
    with duckdb.connect(tmp_path / "playlens.duckdb", read_only=True) as db:
        undescribed = 'SELECT feature FROM segment_features EXCEPT SELECT "column" FROM codebook'
        assert db.sql(undescribed).fetchall() == []


def test_a_swap_from_the_review_page_is_applied_without_decoding_again(copied):
    query = "select t_s, x0 from skeleton_tracks where camera = 'cam1' and role = ? and t_s < 1 order by all"
    child = copied.rows(query, "child")
    reviews.append(copied.study, {"session_id": "C01-1", "camera": "cam1", "start_s": 0, "end_s": 1}, "swap")
    rebuilt = copied.rebuilt_by_run()
    assert copied.rows(query, "therapist") == child != [] and ("C01-1", "tracklets") not in rebuilt
