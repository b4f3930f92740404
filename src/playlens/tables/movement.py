"""Tables: movement."""
