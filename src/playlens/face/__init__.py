"""Finds a head's face, its pose and its expression."""
