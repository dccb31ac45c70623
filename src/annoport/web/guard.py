"""Keeping other sites and accounts away from the server, and anything foreign out of the page."""

import re
from collections.abc import Callable

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .accounts import Address

MAX_BODY = 2**22
# On any port, so that the page can be reached through `ssh -L`.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, admits: Callable[[Address], bool]) -> None:
        self._app, self._admits = app, admits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(scope["method"], scope["path"], Headers(scope=scope))
        if not self._admits(tuple(scope["client"])):
            refusal = 403, "This page is for the account that started it. If that is you, start it with --any-account."
        answer = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self._app
        await answer(scope, receive, send_with_headers)


def _refusal(method: str, path: str, headers: Headers) -> tuple[int, str] | None:
    host = headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):  # Another site's name can be made to resolve to this computer.
        return 403, "Open this page as 127.0.0.1 or localhost."
    foreign_call = path.startswith("/api/") and headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if foreign_call or headers.get("origin", f"http://{host}") != f"http://{host}":
        return 403, "Requests from other sites are refused."
    if method in ("GET", "HEAD"):
        return None
    if headers.get("content-type", "").partition(";")[0] != "application/json":
        return 415, "Send JSON."
    length = headers.get("content-length", "")
    if not length.isdecimal() or int(length) > MAX_BODY or "transfer-encoding" in headers:
        return 413, f"A request must state its length, and can have up to {MAX_BODY >> 20} MiB."
    return None
