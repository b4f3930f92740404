"""Writes a study's tables into a folder."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from pathlib import Path

from playlens.exports import analysis
from playlens.exports.database import write_database
from playlens.exports.datasets import PUBLISHED, Dataset, Selection, codebook, flattened
from playlens.exports.formats import FORMATS, Format, write_csv
from playlens.presenting import cautions
from playlens.presenting.batches import at_hand
from playlens.presenting.play import Play
from playlens.presenting.queries import fetch, guesswork_scales
from playlens.presenting.wording import Wording
from playlens.problems import PlaylensError
from playlens.readers.folder import find_sessions
from playlens.store.files import replacing, write_bytes
from playlens.study import Study

NAMES = (analysis.NAME, *PUBLISHED)
ABOUT = "about_this_export.txt"


@dataclass
class Outcome:
    written: list[Dataset] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # by name, why
    remarks: list[str] = field(default_factory=list)


def _check(study: Study, out: Path, tables: Sequence[str]) -> None:
    place = out.resolve()
    # There, children.csv and segments.csv would overwrite the user's own files or be taken for them.
    if place == study.root.resolve() or any(
        place.is_relative_to(own.resolve()) for own in (study.sessions, study.home)
    ):
        raise PlaylensError(f"{out} holds the study's own files. Export into a folder of its own.")
    if (out / "sessions").is_dir():
        raise PlaylensError(f"{out} looks like a study. Export into a folder of its own.")
    if unknown := set(tables) - set(NAMES):
        raise PlaylensError(f"There is no table {', '.join(sorted(unknown))}. There are: {', '.join(NAMES)}.")


def _gather(selection: Selection, names: Sequence[str], limits: Format) -> Outcome:
    outcome = Outcome()
    for name in dict.fromkeys(names):
        if reason := selection.withheld(name):
            outcome.left_out[name] = reason
            continue
        dataset = analysis.analysis_segments(selection) if name == analysis.NAME else selection.dataset(name)
        dataset = flattened(dataset) if limits.flat else dataset
        if dataset.rows > limits.most_rows or dataset.rows * len(dataset.columns) > limits.most_cells:
            advice = "narrow it with --child, or use csv, parquet or duckdb"
            outcome.left_out[name] = f"its {dataset.rows:,} rows are too many for this format; {advice}"
        else:
            outcome.written.append(dataset)
    outcome.written.append(codebook(outcome.written))
    return outcome


def _write_documents(study: Study, selection: Selection, out: Path) -> list[str]:
    from playlens.exports.elan import write_eaf

    found, untimed = find_sessions(study.sessions)[0], 0
    for session_id in at_hand(selection.db, selection.sessions["session_id"].to_list()):
        play, cameras = Play(selection.db, session_id), found[session_id].cameras if session_id in found else {}
        write_eaf(play, cameras, out / f"{session_id}.eaf", selection.with_text)
        untimed += play.turns["t_s"].null_count()
    remarks = [f"ELAN documents, one for each session: {selection.sessions.height}."]
    return remarks + [f"Turns left out of them for want of a time: {untimed}."] * (untimed > 0)


def _remarks(selection: Selection) -> list[str]:
    say, sessions = Wording("en"), selection.sessions
    remarks = ["It HOLDS what was said in the sessions." if selection.with_text else "It holds no transcript text."]
    models = fetch(selection.db, "SELECT DISTINCT scale, beats_baseline, simulated FROM cpti_predictions")
    if caution := cautions.simulation(say, sessions["simulated"], models["simulated"].any()):
        remarks.append(caution)
    if guesswork := guesswork_scales(models):
        remarks.append(cautions.guesswork(say, guesswork))
    return remarks


def _about(outcome: Outcome) -> str:
    lines = [f"An export from playlens {version('playlens')}.", *outcome.remarks, cautions.research_only(Wording("en"))]
    lines += ["", *(f"{each.name} ({each.rows:,} rows): {each.description}" for each in outcome.written)]
    lines += ["", *(f"Left out: {name}, as {reason}." for name, reason in outcome.left_out.items())]
    return "\n".join(lines) + "\n"


def export(
    study: Study, selection: Selection, out: Path, kind: str, tables: Sequence[str] = (), decimal_comma: bool = False
) -> Outcome:
    """`tables` are those to write; none means all. ELAN holds no tables, so there they go beside it as CSV."""
    _check(study, out, tables)
    suffix = {"eaf": "csv", "duckdb": "parquet"}.get(kind, kind)
    form = Format(partial(write_csv, decimal_comma=decimal_comma)) if suffix == "csv" else FORMATS[suffix]
    outcome = _gather(selection, tables or ([analysis.NAME] if kind == "eaf" else NAMES), form)
    outcome.remarks += _remarks(selection)
    if kind == "duckdb":
        write_database(outcome.written, out / "playlens.duckdb")
    else:
        for dataset in outcome.written:
            with replacing(out / f"{dataset.name}.{suffix}") as scratch:
                form.write(dataset, scratch)
        # An earlier export's copy would pass for part of this one, with the words that this one leaves out.
        for name in outcome.left_out:
            (out / f"{name}.{suffix}").unlink(missing_ok=True)
    if kind == "eaf":
        outcome.remarks += _write_documents(study, selection, out)
    write_bytes(out / ABOUT, _about(outcome).encode())
    return outcome
