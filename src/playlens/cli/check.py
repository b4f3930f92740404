"""playlens check"""

import click

from playlens.cli.options import sessions_argument
from playlens.study import Study


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


@click.command("check")
@sessions_argument
def command(study: Study) -> None:
    """Read every input, process nothing, and list problems by file and line. Exits 1 on any."""
    from playlens.readers.survey import Survey

    survey = Survey(study)
    problems = survey.problems()
    for problem in problems:
        click.echo(f"{'Error' if problem.severity == 'error' else 'Warning'}: {study.shorten(problem)}")
    errors = sum(problem.severity == "error" for problem in problems)
    outcome = (
        f"{_counted(errors, 'error')}, {_counted(len(problems) - errors, 'warning')}" if problems else "no problems"
    )
    click.echo(f"Checked {_counted(len(survey.sessions), 'session')}: {outcome}.")
    if problems:
        raise SystemExit(1)
