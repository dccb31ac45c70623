"""Serving the review page on this computer."""

import os
import socket
import threading
import webbrowser
from collections.abc import Callable

import uvicorn

from ..runtime import AnnoportError, PathLike, Progress
from ..workflows.reviewing import Review
from ..workspace.workspace import note_misfits
from .accounts import Listener
from .app import create_app

USUAL_PORT = 8470
_LOOPBACK = "127.0.0.1"


def review(
    path: PathLike,
    *,
    port: int | None = None,
    browser: bool = True,
    any_account: bool = False,
    encoding: str = "utf-8",
    threads: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    ready: Callable[[str], object] | None = None,
) -> None:
    """Serve the correction page for a transfer's folder or a CoNLL-U file, until interrupted.

    With no `port`, or with 0, a free one is chosen. `ready` is called with the page's address. `threads` and `seed`
    are for retraining. On Linux the computer's other accounts are refused, unless `any_account`.
    """
    progress = progress or Progress()
    with (
        Review(path, encoding=encoding, threads=threads, seed=seed) as session,
        Listener(_listening(port), any_account=any_account) as listener,
    ):
        note_misfits(session.workspace.misfits(), progress)
        if not listener.guarded:
            progress.note("Any account on this computer can open the page while it runs.")
        address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        config = uvicorn.Config(
            create_app(session, listener.admits),
            loop="asyncio",  # Another would not ask the listener for its connections.
            log_config=None,
            access_log=False,
            proxy_headers=False,
            ws="none",
            lifespan="off",
        )
        # On a thread, since a notebook's main thread has an event loop already.
        server = uvicorn.Server(config)
        serving = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        serving.start()
        try:
            if ready:
                ready(address)
            if browser:  # A text browser would not return.
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            while serving.is_alive():
                serving.join(1)
        except KeyboardInterrupt:
            pass
        finally:
            server.should_exit = True
            serving.join(3)


def _listening(port: int | None) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, USUAL_PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is None:
            return _listening(0)
        reason = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise AnnoportError(f"cannot listen on port {port}: {reason}; choose another with --port") from None
    # Connections inherit this. Without it, an answer's body waits 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
