"""Scores who is who through `playlens run`: on staged sessions, on real close contact, and in an empty room.

python benchmarks/video_accuracy.py KIT WORK [--part staged|pairs|empty ...] [--seeds 101 102] [--pose-model FILE]

KIT is the evaluation kit, with data/video/ and tools/. WORK keeps the rendered sessions for the next time.
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import polars as pl
from measuring import PLAYLENS

PARTS = ("staged", "pairs", "empty")
STAGED_S, STAGED_OFFSET_S = 90, 3.2
# Spells of one_by_one.mp4, model-labelled from its frames, with a margin while people come and go.
EMPTY_S = [(0, 5.5), (21, 22), (46, 50), (71, 74), (88, 92), (121, 123), (137, 139)]
FROM_BEHIND_S = [(8, 18), (25, 42), (53, 67), (77, 85), (95, 117), (126, 133)]


def tool(options: argparse.Namespace, name: str, *arguments: object) -> str:
    command = [sys.executable, "-W", "ignore", options.kit / "tools" / f"{name}.py", *arguments]
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def run_study(options: argparse.Namespace, name: str, sessions: dict[str, list[Path]]) -> Path:
    """Builds a fresh study with each child's files as session 1, and returns its warehouse."""
    study = options.work / name
    shutil.rmtree(study, ignore_errors=True)
    for child, files in sessions.items():
        (folder := study / "sessions" / child / "1").mkdir(parents=True)
        for file in files:
            shutil.copyfile(file, folder / file.name)
    if options.pose_model:
        shutil.copyfile(options.pose_model, study / "pose.onnx")
        (study / "playlens.toml").write_text('[video]\npose_model = "pose.onnx"\n')
    subprocess.run([*PLAYLENS, "run", str(study)], check=True, stdout=sys.stderr)
    return study / "warehouse.duckdb"


def staged(options: argparse.Namespace) -> None:
    folders = {f"S{seed}": options.work / "rendered" / str(seed) for seed in options.seeds}
    for seed, folder in zip(options.seeds, folders.values(), strict=True):
        if not (folder / "segments.csv").exists():
            how = ("--seconds", STAGED_S, "--seed", seed, "--hard")
            tool(options, "stage_session", folder, "--truth", folder / "truth.csv", *how)
    warehouse = run_study(options, "staged", {child: list(folder.glob("*.mp4")) for child, folder in folders.items()})
    query = """select abs(offset_s - $offset), (select coalesce(sum(end_s - start_s), 0) from review_queue
               where session_id = $session) from videos where session_id = $session and camera = 'cam2'"""
    rows = []
    with duckdb.connect(warehouse, read_only=True) as db:
        for child, folder in folders.items():
            scores = json.loads(tool(options, "score_session", warehouse, f"{child}-1", folder / "truth.csv"))
            error_s, review_s = db.execute(query, {"offset": STAGED_OFFSET_S, "session": f"{child}-1"}).fetchall()[0]
            rows.append({"child": child, **scores, "offset_error_s": round(error_s, 3), "review_s": round(review_s, 1)})
            print(json.dumps(rows[-1]))
    means = pl.mean("found", "wrong", "phantom", "faces_found", "review_s").round(4)
    print(json.dumps(pl.DataFrame(rows).select(means, pl.sum("confusions"), pl.max("offset_error_s")).to_dicts()[0]))


def pairs(options: argparse.Namespace) -> None:
    clips = sorted((options.kit / "data" / "video" / "pairs").iterdir())
    warehouse = run_study(options, "pairs", {f"P{number}": [clip] for number, clip in enumerate(clips)})
    print(tool(options, "score_pairs", warehouse), end="")


def empty(options: argparse.Namespace) -> None:
    warehouse = run_study(options, "empty", {"E": [options.kit / "data" / "video" / "one_by_one.mp4"]})
    query = "select count(distinct t_s) from skeleton_tracks where t_s >= ? and t_s < ?"
    with duckdb.connect(warehouse, read_only=True) as db:
        for name, spells in (("empty room", EMPTY_S), ("from behind", FROM_BEHIND_S)):
            seen = sum(db.execute(query, spell).fetchall()[0][0] for spell in spells)
            print(f"{name}: somebody in {seen} of {5 * sum(end - start for start, end in spells):.0f} moments")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kit", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--part", action="append", choices=PARTS, help="by default, all")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(311, 331))
    parser.add_argument("--pose-model", type=Path, help="a one-stage ONNX model to score in place of BlazePose")
    options = parser.parse_args()
    for part in options.part or PARTS:
        {"staged": staged, "pairs": pairs, "empty": empty}[part](options)


if __name__ == "__main__":
    main()
