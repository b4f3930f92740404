"""Running Dagster from the command line: one batch, or the UI with its daemon."""
