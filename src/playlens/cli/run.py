"""playlens run"""

from collections import Counter

import click

from playlens.cli.options import sessions_argument
from playlens.study import Study


def run_and_summarise(study: Study) -> bool:
    """Whether everything went well."""
    from playlens.running.batch import run_study

    outcome = run_study(study)
    sessions, problems = outcome.edition.sessions, outcome.edition.problems
    errors = [f"{session.session_id}: {session.problem}" for session in sessions if session.status == "failed"]
    errors += [problem for problem, severity in problems if severity == "error"] + outcome.errors
    for problem, severity in problems:
        if severity == "warn":
            click.echo(f"Warning: {problem}", err=True)
    for error in errors:
        click.echo(f"Error: {error}", err=True)

    counts = ", ".join(f"{count} {status}" for status, count in Counter(each.status for each in sessions).items())
    if sessions:
        click.echo(f"Sessions: {counts}; {outcome.sessions_built} built now. Warehouse: {study.warehouse}")
    else:
        click.echo(f"No sessions yet. Put each in a folder {study.sessions}/<child>/<number>/.")
    return not errors


@click.command("run")
@sessions_argument
def command(study: Study) -> None:
    """Build whatever is missing or stale. Exits 1 if any session failed, after finishing the others."""
    if not run_and_summarise(study):
        raise SystemExit(1)
