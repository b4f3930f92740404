"""playlens overlay"""

from pathlib import Path

import click

from playlens.cli.options import study_argument
from playlens.problems import PlaylensError
from playlens.study import Study

DEFAULT_LENGTH_S = 30


def _seconds(_context: click.Context, _parameter: click.Parameter, typed: str | None) -> float | None:
    from playlens.readers.times import read_time

    try:
        return None if typed is None else read_time(typed).seconds
    except ValueError as error:
        raise click.BadParameter(f"{typed} {error}") from error


@click.command("overlay")
@study_argument
@click.argument("session_id")
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--camera", help="By default, the first.")
@click.option("--start", default="0", callback=_seconds, help="On the session's clock, as 1:05 or in seconds.")
@click.option("--end", callback=_seconds, help=f"By default, {DEFAULT_LENGTH_S} seconds after the start.")
@click.option("--show-faces", is_flag=True, help="Leave faces unblurred.")
@click.option("--sound", is_flag=True, help="Keep the camera's sound. Voices identify people too.")
def command(
    study: Study,
    session_id: str,
    out: Path,
    camera: str | None,
    start: float,
    end: float | None,
    show_faces: bool,
    sound: bool,
) -> None:
    """Write a clip of a session with skeletons and roles to OUT, an .mp4 file."""
    from playlens.presenting.queries import fetch
    from playlens.readers.folder import find_sessions
    from playlens.store.reading import connect
    from playlens.video.overlay import render_clip

    end = start + DEFAULT_LENGTH_S if end is None else end
    if out.suffix.lower() != ".mp4":
        raise PlaylensError(f"{out} should end in .mp4.")
    if out.resolve().is_relative_to(study.sessions.resolve()):
        raise PlaylensError(f"{out} is inside sessions/, where it would be taken for a camera. Put it elsewhere.")
    if end <= start:
        raise PlaylensError("--end must come after --start.")
    with connect(study) as db:
        videos = fetch(db, "FROM videos WHERE session_id = $session ORDER BY camera", session=session_id)
        if videos.is_empty():
            raise PlaylensError(f"The warehouse has no video of a session {session_id}.")
        if (camera := camera or videos["camera"][0]) not in videos["camera"]:
            raise PlaylensError(f"{session_id} has no camera {camera}; it has {', '.join(videos['camera'])}.")
        query = "FROM skeleton_tracks WHERE session_id = $session AND camera = $camera AND t_s BETWEEN $start AND $stop"
        tracks = fetch(db, query, session=session_id, camera=camera, start=start - 1, stop=end + 1)
    video = videos.filter(camera=camera).row(0, named=True)
    session = find_sessions(study.sessions)[0].get(session_id)
    paths = [session.folder / name for name in video["files"]] if session else []
    if not paths or not all(path.exists() for path in paths):
        raise PlaylensError(f"The video of {camera} is no longer in the folder of {session_id}.")
    render_clip(paths, video["offset_s"], tracks, start, end, out, blur_faces=not show_faces, sound=sound)
    click.echo(f"Wrote {out}")
