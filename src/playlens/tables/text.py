"""Tables: text."""
