import json

import numpy as np
from support.video_files import two_adults, write_video

from playlens.readers.video import probe

_CHILD_X = "select avg(x0) from skeleton_tracks where role = 'child' and camera = 'cam1'"
_DECODED = {"tracklets", "tracklet_flow", "tracklet_faces"}


def test_three_untidy_cameras_then_a_correction_a_hint_and_an_overlay(live, tmp_path):
    folder, pictures = live.add("Ç 01/1", talk=None), two_adults()
    write_video(folder / "cam1" / "1.MP4", pictures[:25])
    write_video(folder / "cam1" / "2.MP4", pictures[25:])
    cut = write_video(folder / "cam2.MKV", pictures)
    cut.write_bytes(cut.read_bytes()[: cut.stat().st_size // 2])
    write_video(folder / "köşe.mov", pictures, turns=1)
    live.write("sessions/Ç 01/1/session.toml", '[offsets]\n"köşe" = 0.4\n')
    live.run()

    assert live.statuses() == {"Ç 01-1": "ok"}
    assert live.rows("select camera, width, lost_s > 0, offset_s, offset_source from videos order by 1") == [
        ("cam1", 288, False, 0, "reference"),
        ("cam2", 288, True, 0, "unknown"),
        ("köşe", 288, False, 0.4, "given"),
    ]
    assert live.value("select count(distinct (camera, role)) from skeleton_tracks where role != 'other'") == 6
    warnings = str(live.rows("from quality_results where not passed"))
    assert "truncated" in warnings and "offset could not be told" in warnings

    child_x = live.value(_CHILD_X)
    live.write("corrections.csv", "session_id,camera,start,end,action\nÇ 01-1,cam1,0,2.2,swap\n")
    assert not {asset for _, asset in live.rebuilt_by_run()} & _DECODED
    assert live.value(_CHILD_X) > child_x + 30

    (live.root / "corrections.csv").unlink()
    live.write("sessions/Ç 01/1/session.toml", '[[hints]]\nrole = "child"\nside = "right"\n')
    assert not {asset for _, asset in live.rebuilt_by_run()} & _DECODED
    assert live.value(_CHILD_X) > child_x + 30

    done = live.command("overlay", "Ç 01-1", tmp_path / "clip.mp4", "--start", "0.4", "--end", "1.4")
    assert done.returncode == 0, done.stderr
    assert abs(probe([tmp_path / "clip.mp4"]).duration_s - 1) < 0.1


def test_openpose_skeletons_take_the_networks_place(live):
    folder = live.add("C01/1", talk=None)
    write_video(folder / "cam1.mp4", two_adults()[:25])
    across = [0, 0, -9, -12, -13, 9, 12, 13, -6, -6, -6, 6, 6, 6, -2, 2, -4, 4]
    down = [8, 20, 20, 37, 52, 20, 37, 52, 50, 73, 96, 50, 73, 96, 6, 6, 7, 7]
    for frame in range(25):
        people = [
            np.column_stack([x + frame + np.multiply(across, size), 300 + np.subtract(down, 100) * size, np.ones(18)])
            for x, size in ((200, 1.4), (60, 2.4))
        ]
        text = json.dumps({"people": [{"pose_keypoints_2d": each.ravel().tolist()} for each in people]})
        live.write(f"sessions/C01/1/cam1_json/cam1_{frame:012}_keypoints.json", text)
    live.run()
    noses = live.rows("select keypoints[1][1] from skeleton_tracks where role = 'child' order by t_s")
    assert noses == [(200,), (205,), (210,), (215,), (220,)]
