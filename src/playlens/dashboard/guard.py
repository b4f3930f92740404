"""Who may ask, and what the browser may do with the answer."""

import secrets
from collections.abc import Callable, Iterable
from html import escape
from urllib.parse import urlsplit

from flask import Flask, Response, g, request

from playlens.dashboard.visit import wording

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_LIBRARIES = ("/_dash-component-suites/", "/assets/")  # code, which may be cached, unlike anything about a child


def _cookie_name() -> str:
    # Cookies ignore ports, and two studies may be served side by side.
    return f"playlens-token-{urlsplit(request.host_url).port}"


def _is_foreign() -> bool:
    """Whether another site is behind the request: through its own name for this address, or from one of its pages."""
    if urlsplit(request.host_url).hostname not in _LOOPBACK_NAMES:
        return True
    if request.origin not in (None, request.host_url.rstrip("/")):
        return True
    followed_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    return request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not followed_link


def _ask_for_token() -> Response:
    say = wording()
    advice = say("Open the address that playlens printed when it started, or paste its token here.")
    page = f"""<!DOCTYPE html><html lang="{say.language}"><title>playlens</title>
        <body style="font: 16px system-ui, sans-serif; max-width: 34em; margin: 20vh auto"><h1>playlens</h1>
        <form><p><label for="token">{escape(advice)}</label></p>
        <input id="token" name="token" type="password" size="40" autofocus> <button>{escape(say("Open"))}</button>"""
    return Response(page, 403)


def guard(server: Flask, token: str, inline_scripts: Callable[[], Iterable[str]]) -> None:
    """`inline_scripts` gives the hashes of the only scripts that may run without a file."""

    def is_token(offered: str) -> bool:
        return secrets.compare_digest(offered.encode(), token.encode())

    @server.before_request
    def admit() -> Response | None:
        if _is_foreign():
            return Response("The dashboard answers only its own pages, at 127.0.0.1 or localhost.", 403)
        g.brought_token = is_token(request.args.get("token", ""))
        return None if g.brought_token or is_token(request.cookies.get(_cookie_name(), "")) else _ask_for_token()

    @server.after_request
    def restrict(response: Response) -> Response:
        if g.get("brought_token"):
            response.set_cookie(_cookie_name(), token, httponly=True, samesite="Lax")
        response.headers["Content-Security-Policy"] = (
            f"default-src 'self'; script-src 'self' {' '.join(inline_scripts())}; style-src 'self' 'unsafe-inline'; "
            "img-src 'self' data: blob:; font-src 'self' data:; "
            "frame-ancestors 'none'; form-action 'self'; base-uri 'none'; object-src 'none'"
        )
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        if not request.path.startswith(_LIBRARIES):
            response.headers["Cache-Control"] = "no-store"
        return response
