"""Tables: inputs."""
