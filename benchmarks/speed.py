"""Times every feature through each interface, on a small and a large input, with peak memory: `make bench`.

python benchmarks/speed.py [--part commands|sensors|functions|models|dashboard|video ...]
    [--filmed STUDY ...] [--keep FOLDER]

All input is simulated afresh, except the video, which is the session in each --filmed. Run it on a quiet machine.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from secrets import token_hex

from function_speed import FUNCTIONS, sentences
from large_study import grown, small_study
from measuring import PLAYLENS, Measurement, measure

from playlens.store.manifests import Store, child_of
from playlens.study import Study

HERE = Path(__file__).parent
PARTS = ("commands", "sensors", "functions", "models", "dashboard", "video")
LARGE_SESSIONS = 3000
QUERY = "SELECT child_id, avg(valence) FROM text_affect JOIN sessions USING (session_id) GROUP BY ALL"


def show(what: str, sizes: Sequence[int], unit: str, results: Sequence[Measurement]) -> None:
    cells = [
        f"{size:,} {unit}: {each.seconds:.1f} s, {each.peak_mb:.0f} MB"
        for size, each in zip(sizes, results, strict=True)
    ]
    ratio = f"{results[1].seconds / results[0].seconds:.1f}× for {sizes[1] / sizes[0]:.0f}×"
    print("| " + " | ".join([what, *cells, ratio]) + " |", flush=True)


def add_session(study: Study, utterances: int = 1000) -> str:
    folder = study.sessions / f"NEW{token_hex(3)}" / "1"
    folder.mkdir(parents=True)
    lines = (f"{'ÇT'[number % 2]}: {line}\n" for number, line in enumerate(sentences(utterances)))
    (folder / "session.toml").write_text("simulated = true\n")
    (folder / "transcript.txt").write_text("".join(lines), encoding="utf-8")
    return f"{folder.parent.name}-1"


def land(study: Study, utterances: int = 1000) -> Measurement:
    add_session(study, utterances)
    return measure([*PLAYLENS, "run", study.root])


def on_a_new_session(study: Study, command: str) -> Measurement:
    session_id = add_session(study, 100)
    measure([*PLAYLENS, "run", study.root])
    shutil.rmtree(study.sessions / child_of(session_id))
    arguments = {
        "report": (session_id, study.root.with_suffix(".html")),
        "remove": (session_id, "--yes"),
        "forget": (child_of(session_id), "--yes"),
    }
    return measure([*PLAYLENS, command, study.root, *arguments[command]])


def studies_in(folder: Path) -> list[Study]:
    small, large = Study(folder / "small"), Study(folder / "large")
    if not small.root.exists():
        grown(small_study(small.root), large.root, LARGE_SESSIONS)
    for study in (small, large):  # those that were kept may be out of date
        measure([*PLAYLENS, "run", study.root])
    return [small, large]


def time_commands(studies: list[Study]) -> None:
    sizes = [len(Store(study).session_ids()) for study in studies]
    print(f"| `--help` | {measure([*PLAYLENS, '--help']).seconds:.2f} s | | |")
    for what, (name, *rest) in {"`run`, nothing to do": ["run"], "`check`": ["check"], "`sql`": ["sql", QUERY]}.items():
        show(what, sizes, "sessions", [measure([*PLAYLENS, name, study.root, *rest]) for study in studies])
    show("`run`, one more transcript of 1,000 utterances", sizes, "sessions", [land(study) for study in studies])
    lengths = (100, 10_000)
    show("`run`, one more transcript", lengths, "utterances", [land(studies[0], length) for length in lengths])
    for name in ("report", "remove", "forget"):
        show(f"`{name}`", sizes, "sessions", [on_a_new_session(study, name) for study in studies])


def time_landing(studies: list[Study]) -> None:
    from sensor_speed import time_sensors

    sizes = [len(Store(study).session_ids()) for study in studies]
    found = [time_sensors(study, partial(add_session, study)) for study in studies]
    moments = {
        "the longest tick": "tick_s",
        "from a drop to its first table": "started_s",
        "to the warehouse": "landed_s",
    }
    for what, field in moments.items():
        show(f"`up`, {what}", sizes, "sessions", [Measurement(getattr(each, field), each.peak_mb) for each in found])


def time_functions() -> None:
    for name, (_, unit, *sizes) in FUNCTIONS.items():
        runs = [measure([sys.executable, HERE / "function_speed.py", name, size]) for size in sizes]
        show(f"`{name}`", sizes, unit, [Measurement(float(run.output), run.peak_mb) for run in runs])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--part", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--filmed", type=Path, nargs="+", default=[], help="studies that hold one filmed session each")
    parser.add_argument("--keep", type=Path, help="a folder in which the simulated studies are kept for next time")
    options = parser.parse_args()
    print("| what | small | large | time for size |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for part, timing in {"commands": time_commands, "sensors": time_landing}.items():
            if part in options.part:
                timing(studies_in((options.keep or Path(scratch)).resolve()))
    if "functions" in options.part:
        time_functions()
    scripts = [("models", "statistics_speed.py"), ("dashboard", "dashboard_speed.py")]
    for part, script, *arguments in (*scripts, *(("video", "video_speed.py", study) for study in options.filmed)):
        if part in options.part:
            subprocess.run([sys.executable, HERE / script, *arguments], check=True)


if __name__ == "__main__":
    main()
