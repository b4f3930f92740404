import numpy as np
import pytest
from support.bodies import clock, dancing, write_c3d, write_tsv


def take(seconds, seed, vigour=1.0, delay_s=0.0):
    return 1200 * dancing(clock(seconds, 25) - delay_s, seed, vigour)


def test_captures_and_labelled_clips_reach_the_warehouse(live):
    for seed, child in enumerate(("C01", "C02", "C03")):
        write_tsv(live.root / f"clips/lively/{child}/take.tsv", take(5, seed, 1.5), 25)
        write_tsv(live.root / f"clips/quiet/{child}_take.tsv", take(5, 10 + seed, 0.3), 25)
    live.write("clips/quiet/broken.c3d", "not a capture")
    session = live.add("C01/1", talk=None)
    write_tsv(session / "child.tsv", take(70, 20, 1.5), 25)
    write_c3d(session / "therapist.c3d", take(70, 20, 1.5, delay_s=1.2) + np.array([[2400], [0], [0]]), 25)
    live.write("sessions/C02/1/child.trc", "not a capture")
    live.run()

    assert live.statuses() == {"C01-1": "ok", "C02-1": "failed"}
    assert "child.trc" in live.value("select problem from sessions where session_id = 'C02-1'")
    counts = "select source, count(kinetic_energy), count(contraction_2d) from movement group by all"
    assert live.rows(counts) == [("capture", 2 * 70 * 25, 0)]
    assert live.rows("select signal, lead_s from synchrony") == [("movement", pytest.approx(1.2))]
    assert live.value("select value from room_use where feature = 'distance_mean'") == pytest.approx(2, abs=0.05)
    assert live.rows("select accuracy, left_out from movement_scores where learner = 'sparse_codes'") == [(1, "group")]
    by_energy = "select label, n_clips from movement_by_label where feature = 'kinetic_energy' order by mean"
    assert live.rows(by_energy) == [("quiet", 3), ("lively", 3)]
    assert live.value("select value from movement_codes where feature = 'child_score_lively'") > 0
    assert live.value("select count(*) from quality_results where not passed and detail like '%broken.c3d%'") == 1
    modalities = {modality for (modality,) in live.rows("select distinct modality from segment_features")}
    assert modalities >= {"child_movement", "therapist_movement", "synchrony", "room_use", "movement_codes"}

    live.write("playlens.toml", "[movement.synchrony]\nlag_s = 4\n")
    rebuilt = {asset for session_id, asset in live.rebuilt_by_run() if session_id == "C01-1"}
    assert "synchrony" in rebuilt
    assert not rebuilt & {"movement", "movement_codes", "room_use"}
