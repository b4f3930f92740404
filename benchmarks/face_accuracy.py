"""Expression accuracy on FER+, from ready crops and through the video pass's face reader.

    python benchmarks/face_accuracy.py ferplus_valid.npz [--emoji-font NotoColorEmoji.ttf]

Only faces with more than five of ten votes for one class are judged. `uncertain` counts as wrong for crops.
With a colour emoji font it also counts the drawn toys and cartoons that are given a valence. It takes a minute.
"""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

import playlens
from playlens.config.face import FaceSettings
from playlens.face.pose import FRAME_SIDE
from playlens.face.reader import FaceReader
from playlens.tables.face import EXPRESSIONS, UNCERTAIN

# Nose, eyes and ears, then shoulders, in face widths from the middle of the face.
HEAD_AND_SHOULDERS = np.array(
    [(0, 0.08), (0.22, -0.15), (-0.22, -0.15), (0.5, -0.05), (-0.5, -0.05), (1.1, 1.3), (-1.1, 1.3)]
)
CARTOONS = {
    "toys and animals": "🧸🐻🐼🐵🐶🐱🤖🤡🪆⛄🦁🐷🐸🐰🦊🐯🐨🎃👽👹",
    "smileys": "😀😢😠😮🙂😐😭🌞🌝😱",
    "drawn people": "👧👦👶👩👨🎅👸🧒🧙👵",
}


def shrunk(image: np.ndarray, side: int) -> np.ndarray:
    return cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA)


def score_crops(images: np.ndarray, truth: np.ndarray, side: int) -> None:
    predicted = playlens.score_faces([shrunk(image, side) for image in images])["emotion"].to_numpy()
    right = predicted == truth
    recalls = {name: right[truth == name].mean() for name in EXPRESSIONS if name in truth}
    print(
        f"crops at {side} px: accuracy {right.mean():.3f} ± {1.96 * right.std() / len(right) ** 0.5:.3f}, "
        f"mean recall {np.mean(list(recalls.values())):.3f}, uncertain {np.mean(predicted == UNCERTAIN):.3f}"
    )
    print("   ", ", ".join(f"{name} {recall:.2f} of {np.sum(truth == name)}" for name, recall in recalls.items()))


def filmed(image: np.ndarray, width: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The face tilted, `width` pixels wide, on a plain wall and compressed, with keypoints that are a little off."""
    side = round(width * FRAME_SIDE)
    scene = np.pad(shrunk(image, side), side, constant_values=rng.integers(60, 200))
    tilt = cv2.getRotationMatrix2D((1.5 * side, 1.5 * side), rng.uniform(-20, 20), 1)
    scene = cv2.warpAffine(scene, tilt, scene.shape, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    _, packed = cv2.imencode(".jpg", scene, [cv2.IMWRITE_JPEG_QUALITY, 80])
    keypoints = np.zeros((17, 3))
    keypoints[:7, :2] = 1.5 * side + width * (HEAD_AND_SHOULDERS + rng.normal(0, 0.15, 2))
    keypoints[:7, 2] = 1
    return cv2.imdecode(packed, cv2.IMREAD_COLOR), keypoints


def score_scenes(images: np.ndarray, truth: np.ndarray, width: int) -> None:
    rng, reader = np.random.default_rng(0), FaceReader(FaceSettings())
    scenes = [filmed(image, width, rng) for image in images]
    started = time.process_time()
    readings = [reader.read(*scene) for scene in scenes]
    cost_ms = 1000 * (time.process_time() - started) / len(scenes)
    predicted = np.array([reading["emotion"] if reading else UNCERTAIN for reading in readings])
    read = predicted != UNCERTAIN
    given = playlens.score_faces([shrunk(image, round(width * FRAME_SIDE)) for image in images[read]])["emotion"]
    print(
        f"scenes with {width} px faces: read {read.mean():.3f}, accuracy {np.mean(predicted[read] == truth[read]):.3f} "
        f"(the same faces as clean crops {np.mean(given.to_numpy() == truth[read]):.3f}), {cost_ms:.1f} ms a read"
    )


def score_cartoons(font_file: Path) -> None:
    rng, reader = np.random.default_rng(0), FaceReader(FaceSettings())
    font = ImageFont.truetype(font_file, 109)  # the one size that Noto's colour font holds
    for kind, characters in CARTOONS.items():
        readings = []
        for character in characters:
            picture = Image.new("RGB", (136, 136), "rosybrown")
            ImageDraw.Draw(picture).text((0, 4), character, font=font, embedded_color=True)
            readings += [reader.read(*filmed(np.array(picture.convert("L")), width, rng)) for width in (50, 36, 24)]
        scored = sum(bool(reading and reading["valence"] is not None) for reading in readings)
        print(f"{kind}: {scored} of {len(readings)} scenes are given a valence")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--scenes", type=int, default=1000, help="how many faces go through the face reader")
    parser.add_argument("--emoji-font", type=Path)
    arguments = parser.parse_args()
    with np.load(arguments.data) as file:
        votes = file["votes"][:, : len(EXPRESSIONS)]
        clear = votes.max(1) > 5
        images, truth = file["images"][clear], np.array(EXPRESSIONS)[votes[clear].argmax(1)]
    print(f"{len(images)} faces")
    for side in (48, 24, 16):
        score_crops(images, truth, side)
    for width in (36, 20):
        score_scenes(images[: arguments.scenes], truth[: arguments.scenes], width)
    if arguments.emoji_font:
        score_cartoons(arguments.emoji_font)


if __name__ == "__main__":
    main()
