"""Sensors that ask the planner what is stale and request it."""
