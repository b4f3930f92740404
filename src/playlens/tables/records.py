"""Tables: records."""
