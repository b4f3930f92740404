"""playlens models"""

import click


@click.command("models")
@click.option("--offline", is_flag=True, help="Only list and verify; exit 1 if any is missing or damaged.")
def command(offline: bool) -> None:
    """List, fetch and verify the pretrained models. PLAYLENS_MODELS names their folder."""
    from playlens.models.catalogue import MODELS
    from playlens.models.shelf import condition, ensure, shelf_folder

    click.echo(f"Models in {shelf_folder()}")
    all_ready = True
    for model in MODELS.values():
        if (found := condition(model)) != "ready" and not offline:
            click.echo(f"Fetching {model.source}...", err=True)
            ensure(model)
            found = "ready"
        all_ready &= found == "ready"
        click.echo(f"{found:8}{model.pin:42}{model.licence:12}{model.purpose}")
    if not all_ready:
        raise SystemExit(1)
