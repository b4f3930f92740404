"""Tables: learning."""
