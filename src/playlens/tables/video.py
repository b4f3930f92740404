"""Tables: video."""
