"""playlens demo"""

from pathlib import Path

import click

from playlens.cli.run import run_and_summarise
from playlens.cli.sql import print_answer
from playlens.study import Study

_QUESTIONS = {
    "Real footage of two adults and a bystander: who was tracked on each camera": """
        SELECT camera, role, count(*) AS skeletons, round(avg(role_confidence), 2) AS role_confidence
        FROM skeleton_tracks GROUP BY ALL ORDER BY ALL""",
    "Simulated cohort: each scale's error on children left out, beside guessing the mean": """
        SELECT scale, n_children, round(mse, 2) AS mse, round(baseline_mse, 2) AS baseline_mse,
            round(p_value, 3) AS p_value
        FROM regressors ORDER BY scale""",
}


@click.command("demo")
@click.argument("folder", default="demo", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
def command(folder: Path) -> None:
    """Make a demo study from real footage and a simulated cohort, and run it."""
    from playlens.demo.study import write_demo

    study = Study(folder)
    write_demo(study)
    if not run_and_summarise(study):
        raise SystemExit(1)
    for title, query in _QUESTIONS.items():
        click.echo(f"\n{title}")
        print_answer(study, query)
    click.echo(
        f"Next: playlens up {folder}\n"
        "  It prints two links. In the dashboard, click a child. In Dagster, click Lineage.\n"
        f"  The checks: {(study.data_docs / 'index.html').as_uri()}"
    )
