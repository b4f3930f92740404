"""Expressive movement of one body, and synchrony and distance between two."""
