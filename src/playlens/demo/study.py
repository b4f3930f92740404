"""Lays out the demo study."""

import shutil

from playlens.demo.cohort import write_cohort
from playlens.demo.footage import FOOTAGE, demo_clips
from playlens.problems import PlaylensError
from playlens.readers.folder import visible_entries
from playlens.study import Study
from playlens.templates import write_templates

_NOTICE = f"""\
This is the playlens demo study. It holds no recording of a child.

sessions/LAB/1   Real footage. {FOOTAGE.purpose}, {FOOTAGE.licence}.
                 Both are adults; playlens calls the smaller one the child, and a bystander other.
sessions/SIM*    Simulated. The transcripts, children.csv and cpti.csv were made by a program,
                 so the models trained on them say nothing about real children.
"""


def write_demo(study: Study) -> None:
    """Does nothing to a demo that is there already, so that it can be edited and run again."""
    notice = study.root / "DEMO.md"
    if (study.root / "playlens.toml").exists() and notice.exists():
        return
    if visible_entries(study.root) and not notice.exists():
        raise PlaylensError(f"{study.root} holds other files. Give the demo a new or empty folder.")
    clips, lab = demo_clips(), study.sessions / "LAB" / "1"
    lab.mkdir(parents=True, exist_ok=True)
    notice.write_text(_NOTICE, encoding="utf-8")
    for number, clip in enumerate(clips, 1):
        shutil.copyfile(clip, lab / f"cam{number}.mp4")
    write_cohort(study)
    write_templates(study)
