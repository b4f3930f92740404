"""Measures how FER+ frames its faces, for the constants in playlens/face/pose.py.

python training/calibrate_expression_framing.py ferplus_train.npz
"""

import argparse
from pathlib import Path

import cv2
import numpy as np

from playlens.face.crops import Square
from playlens.face.finding import FaceFinder
from playlens.face.pose import LEVEL_PITCH_DEGREES

SIDE, N_FACES = 48, 1500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    images = np.load(parser.parse_args().data)["images"][:N_FACES]
    finder, middle = FaceFinder(), np.full(2, SIDE / 2)
    found = (finder.find(cv2.cvtColor(image, cv2.COLOR_GRAY2RGB), Square(middle, 2 * SIDE)) for image in images)
    poses = [pose for pose in found if pose]
    # The picture's middle is taken for a fixed point in the head, seen from each face's direction.
    directions = np.vstack([pose.width * pose.axes[1:, :2].T for pose in poses])
    shifts = np.concatenate([middle - pose.origin[:2] for pose in poses])
    below_and_behind = np.linalg.lstsq(directions, shifts)[0]
    sides = np.array([SIDE / pose.width for pose in poses])
    print(f"{len(poses)} of {len(images)} faces found")
    print(f"LEVEL_PITCH_DEGREES = {np.median([pose.pitch for pose in poses]) + LEVEL_PITCH_DEGREES:.1f}")
    print(f"FRAME_SIDE = {np.median(sides):.2f}  # standard deviation {sides.std():.2f}")
    print("FRAME_BELOW, FRAME_BEHIND = {:.2f}, {:.2f}".format(*below_and_behind))
    print(f"The centres scatter by {np.std(shifts - directions @ below_and_behind):.1f} pixels.")


if __name__ == "__main__":
    main()
