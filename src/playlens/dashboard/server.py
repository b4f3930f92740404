"""Serves the dashboard on this machine's loopback address."""

import logging
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from waitress import wasyncore
from waitress.server import create_server

from playlens.dashboard.app import create_app
from playlens.loopback import HOST, require_free_port
from playlens.study import Study

_THREADS = 8  # a clip being made must not hold up the pages


@contextmanager
def serving(study: Study, port: int) -> Iterator[str]:
    """Serves in a background thread, and yields the address with its token. Port 0 takes any free port."""
    require_free_port(port, "--port")
    token = secrets.token_urlsafe(24)
    sockets: dict[int, object] = {}
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(create_app(study, token), sockets, host=HOST, port=port, threads=_THREADS)
    thread = threading.Thread(target=server.run, name="dashboard", daemon=True)
    thread.start()
    try:
        yield f"http://{HOST}:{server.effective_port}/?token={token}"
    finally:
        server.task_dispatcher.shutdown(timeout=2)
        # The loop ends when it has no sockets, and only its own thread may close them.
        server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
        thread.join(timeout=5)
