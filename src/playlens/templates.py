"""The commented files that a new study starts with."""

import textwrap
from itertools import groupby

from playlens.config.reference import all_settings
from playlens.study import Study
from playlens.tables.schema import SCALES

_GUIDE = """\
This is a playlens study. playlens only reads your files; it writes warehouse.duckdb and .playlens/.

sessions/<child>/<number>/   one session, such as sessions/C01/3/, with any of:
    cam1.mp4, cam2.mp4       a file per camera, or a sub-folder of a camera's parts
    transcript.txt           lines such as "[01:05] Çocuk: ..." (or .docx .srt .vtt .cha .eaf .TextGrid .csv .xlsx)
    segments.csv             segment_no,kind,start,end    such as    1,play,00:30,12:00
    child.c3d                motion capture (or .bvh .trc .tsv)
    session.toml             date = 2026-03-04  and  therapist = "T1"
children.csv                 a row per child; diagnosis is internalizing, externalizing, comorbid or none
cpti.csv                     a row per scored segment and rater; scores run from 0 to 5, and empty means not scored
corrections.csv              such as    C01-3,cam1,02:10,02:25,swap    (swap, ignore or confirm)
clips/<emotion>/             optional motion-capture clips, to learn emotion from movement
playlens.toml                settings

Any table may be an .xlsx file instead. Then:  playlens check .   and   playlens run .   or   playlens up .
"""
_HEADERS = {
    "children": "child,age,sex,diagnosis,internalizing,externalizing",
    "cpti": f"child,session,segment,rater,{','.join(SCALES)}",
    "corrections": "session_id,camera,start,end,action",
}


def settings_template() -> str:
    lines = ["# playlens settings. Each is shown with its default; remove the # before one to change it."]
    for section, settings in groupby(all_settings(), lambda setting: setting.section):
        lines += ["", f"[{section}]"] if section else []
        for setting in settings:
            lines += ["", *textwrap.wrap(setting.description, 100, initial_indent="## ", subsequent_indent="## ")]
            lines.append(f"# {setting.key} = {setting.default or '...'}")
    return "\n".join(lines) + "\n"


def write_templates(study: Study) -> list[str]:
    """Writes those that are missing, and returns their names."""
    study.sessions.mkdir(parents=True, exist_ok=True)
    present = {path.stem.lower() for path in study.root.iterdir()}
    templates = {"README.txt": _GUIDE, "playlens.toml": settings_template()}
    templates |= {f"{stem}.csv": header + "\n" for stem, header in _HEADERS.items()}
    missing = [name for name in templates if name.partition(".")[0].lower() not in present]
    for name in missing:
        (study.root / name).write_text(templates[name], encoding="utf-8")
    return missing
