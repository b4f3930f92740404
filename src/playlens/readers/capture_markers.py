"""Finds the common joints among a capture's markers, by their names."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from playlens.config.movement import JOINTS, Joint
from playlens.problems import InputError
from playlens.readers.cells import fold

# For each joint, choices from best to worst. "a+b" is the middle of two markers. These cover Kinect, pose
# estimators, Qualisys (sports, animation and CAST), Vicon Plug-in Gait, OptiTrack, Helen Hayes and OpenSim.
_ON_THE_SKIN = {
    "shoulder": "shoulder sjc shouldertop sho saj sae cap acr acromion acromium acro shoulderback",
    "elbow": "elbow ejc elbowout+elbowin hle+hme elb+melb lel+mel latelbow+medelbow elbowout elb hle lel",
    "wrist": "wrist wjc wristin+wristout wra+wrb rsp+uhe rsp+usp iwr+owr wristmed+wristlat faradius+faulna "
    "wristout wra wri wrs rsp hand",
    "hip": "hip hjc ias+ips asi+psi asis+psis fwt+bwt waistfront+waistback ftc gtr troc waist waistfront asi asis ias",
    "knee": "knee kjc kneeout+kneein fle+fme kne+knm kneelat+kneemed lfc+mfc kneeout kneelat kne fle lfc",
    "ankle": "ankle ajc ankleout+anklein fal+tam ank+med anklelat+anklemed lmal+mmal ankleout anklelat ank fal lmal",
}
# Animation rigs name bones, and a bone's place is that of the joint it starts from.
_BONES = {
    "shoulder": "upperarm uparm arm shldr humerus shoulder",
    "elbow": "lowerarm lowarm forearm radius elbow",
    "wrist": "wrist hand",
    "hip": "upperleg upleg thigh femur hip",
    "knee": "lowerleg lowleg shin calf tibia leg knee",
    "ankle": "ankle foot",
}
_HEAD = (
    "head headfront+headl+headr lfhd+rfhd+lbhd+rbhd lhdf+rhdf+lhdb+rhdb lah+rah+lph+rph lfhd+rfhd headl+headr "
    "leftear+rightear lear+rear nose headtop tophead headfront"
)
_SUBJECT = re.compile(r"^(.*:|bip\d*|mixamorig\d*|character\d*)", re.IGNORECASE)


def _spellings(side: str, part: str) -> list[str]:
    # Qualisys puts the side in the middle of WaistLFront.
    inside = part.replace("waist", f"waist{side[0]}")
    return [side + part, side[0] + part, part + side, part + side[0], *([inside] if inside != part else [])]


def _recognise(known: Mapping[str, int], vocabulary: Mapping[str, str]) -> dict[Joint, list[int]]:
    found: dict[Joint, list[int]] = {}
    for joint in JOINTS:
        side, _, part = joint.rpartition("_")
        for choice in (vocabulary[part] if side else _HEAD).split():
            markers = [
                [known[name] for name in (_spellings(side, piece) if side else [piece]) if name in known]
                for piece in choice.split("+")
            ]
            if all(markers):
                found[joint] = [spelled[0] for spelled in markers]
                break
    return found


def find_joints(path: Path, names: Sequence[str], mapped: Mapping[Joint, Sequence[str]]) -> dict[Joint, list[int]]:
    """For each joint that the file has, the markers whose middle it is. The user's mapping comes first."""
    plain = [fold(_SUBJECT.sub("", name)) for name in names]
    known = {name: index for index, name in enumerate(plain)}
    recognised = max(_recognise(known, _ON_THE_SKIN), _recognise(known, _BONES), key=len)
    # A study may mix marker sets, so a mapping applies only to the files that have its markers.
    as_typed = known | {fold(name): index for index, name in enumerate(names)}
    chosen = {
        joint: [as_typed[fold(marker)] for marker in markers]
        for joint, markers in mapped.items()
        if all(fold(marker) in as_typed for marker in markers)
    }
    for joint, markers in list(recognised.items()):
        if joint not in chosen and any(plain.count(plain[marker]) > 1 for marker in markers):
            if not chosen:
                raise InputError(path, f"has more than one {joint}, as if of two people; export each to its own file")
            del recognised[joint]
    found = recognised | chosen
    if not any(all(f"{side}_{part}" in found for part in ("shoulder", "elbow", "wrist")) for side in ("left", "right")):
        raise InputError(path, _how_to_map(names, found, [joint for joint in mapped if joint not in chosen]))
    return found


def _how_to_map(names: Sequence[str], found: Mapping[Joint, list[int]], unmatched: Sequence[str]) -> str:
    listed = ", ".join(name[:30] for name in names[:80]) + (", ..." if len(names) > 80 else "")
    mistyped = f"The markers given for {', '.join(unmatched)} are not in this file. " if unmatched else ""
    return (
        f"its marker set is not recognised. {mistyped}Map it in the settings (playlens.toml), under "
        '[movement.capture.markers], with a line per joint such as right_wrist = "WRIST" or right_elbow = '
        '["ELBOW_IN", "ELBOW_OUT"]. The shoulder, elbow and wrist of one arm are the least that will do. '
        f"Not found: {', '.join(joint for joint in JOINTS if joint not in found)}. Its markers: {listed or 'none'}"
    )
