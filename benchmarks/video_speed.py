"""Times `playlens run` on a filmed session against decoding it, and against a peer.

python benchmarks/video_speed.py STUDY [--part run|f32|peer ...] [--peer-model yolo11n-pose-384x640.onnx]

STUDY holds one session and is only read: each run starts from a fresh copy. Run it on a quiet machine.
"""

import argparse
import shutil
import tempfile
import time
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np
from measuring import PLAYLENS, Measurement, measure

from playlens.readers.folder import find_sessions
from playlens.readers.video import probe

RUNS = {"run": ("`playlens run`", {}), "f32": ("`playlens run` without bf16", {"PLAYLENS_PRECISION": "f32"})}
PARTS = (*RUNS, "peer")
THREADS, RATE_HZ, EXCERPT_S = 2, 5, 40
PEER_SCORE, PEER_SAME_BOX = 0.35, 0.65


def frames(path: Path):
    with av.open(path) as container:
        stream = container.streams.video[0]
        stream.cctx.thread_type, stream.cctx.thread_count = "AUTO", THREADS
        yield from container.decode(stream)


def time_decoding(paths: list[Path]) -> float:
    started = time.perf_counter()
    for path in paths:
        for _ in frames(path):
            pass
    return time.perf_counter() - started


def peer_boxes(session, rgb: np.ndarray) -> np.ndarray:
    (picture,) = session.get_inputs()
    height, width = picture.shape[2:]
    zoom = min(width / rgb.shape[1], height / len(rgb))
    padded = cv2.warpAffine(rgb, np.eye(2, 3) * zoom, (width, height), borderValue=(114, 114, 114))
    rows = session.run(None, {picture.name: cv2.dnn.blobFromImage(padded, 1 / 255)})[0][0].T
    rows = rows[rows[:, 4] > PEER_SCORE]
    boxes = np.column_stack([rows[:, :2] - rows[:, 2:4] / 2, rows[:, 2:4]]) / zoom
    return boxes[list(cv2.dnn.NMSBoxes(boxes.tolist(), rows[:, 4].tolist(), 0, PEER_SAME_BOX))].clip(0).astype(int)


def time_peer(paths: list[Path], model: Path) -> float:
    """YOLO-pose through ONNX Runtime with Farnebäck flow on its boxes, on an excerpt, scaled to the whole.

    It reads no faces and stores nothing, which is in its favour.
    """
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session, seconds = onnxruntime.InferenceSession(model, options), 0.0
    for path in paths:
        recording, started = probe([path]), time.perf_counter()
        every, excerpt_s = max(round(recording.fps / RATE_HZ), 2), min(EXCERPT_S, recording.duration_s)
        for number, frame in enumerate(islice(frames(path), round(excerpt_s * recording.fps))):
            if number % every == 0:
                boxes, before = peer_boxes(session, frame.to_ndarray(format="rgb24")), frame.to_ndarray(format="gray")
            elif number % every == 1:
                after = frame.to_ndarray(format="gray")
                for x, y, width, height in boxes:
                    pair = (grey[y : y + height, x : x + width] for grey in (before, after))
                    cv2.calcOpticalFlowFarneback(*pair, None, 0.5, 3, 15, 3, 5, 1.2, 0)
        seconds += (time.perf_counter() - started) * recording.duration_s / excerpt_s
    return seconds


def afterwards(study: Path, session_id: str) -> dict[str, Measurement]:
    (study / "corrections.csv").write_text(f"session_id,start,end,action\n{session_id},10,20,swap\n")
    return {
        "`playlens run` after a correction": measure([*PLAYLENS, "run", study]),
        "`playlens overlay`, 30 s": measure([*PLAYLENS, "overlay", study, session_id, study / ".clip.mp4"]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("study", type=Path)
    parser.add_argument("--part", action="append", choices=PARTS, help="by default, all that can be run")
    parser.add_argument("--peer-model", type=Path)
    options = parser.parse_args()
    parts = options.part or [part for part in PARTS if part != "peer" or options.peer_model]
    if "peer" in parts and not options.peer_model:
        parser.error("the peer needs --peer-model")

    (session,) = find_sessions(options.study / "sessions")[0].values()
    paths = [path for camera in session.cameras.values() for path in camera]
    decoding_s = time_decoding(paths)
    print("| what | seconds | times decoding | peak MB |\n|---|---|---|---|")
    print(f"| decoding in full on {THREADS} threads | {decoding_s:.0f} | 1 | |", flush=True)
    runs = {}
    for part, (name, environment) in RUNS.items():
        if part in parts:
            with tempfile.TemporaryDirectory() as copy:
                shutil.copytree(options.study / "sessions", Path(copy, "sessions"))
                found = {name: measure([*PLAYLENS, "run", copy], environment)}
                runs[name] = found[name].seconds
                found |= afterwards(Path(copy), session.session_id) if part == "run" else {}
            for what, (seconds, peak_mb, _) in found.items():
                print(f"| {what} | {seconds:.0f} | {seconds / decoding_s:.2f} | {peak_mb:.0f} |", flush=True)
    if "peer" in parts:
        peer_s = time_peer(paths, options.peer_model)
        print(f"| the peer, from {EXCERPT_S} s of each camera | {peer_s:.0f} | {peer_s / decoding_s:.2f} | |\n")
        for name, seconds in runs.items():
            print(f"{name} is {peer_s / seconds:.1f} times as fast as the peer.")


if __name__ == "__main__":
    main()
