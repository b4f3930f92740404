"""Tables: face."""
