"""Decides what is stale, from fingerprints of inputs, settings, models and code."""
