"""The one address at which playlens listens."""

import socket

from playlens.problems import PlaylensError

HOST = "127.0.0.1"


def require_free_port(port: int, option: str) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise PlaylensError(
            f"Port {port} is in use or not allowed. Free it, or choose another with {option}."
        ) from error


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
