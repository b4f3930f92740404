"""What the dashboard and the report both show: their queries, wording and colours."""
