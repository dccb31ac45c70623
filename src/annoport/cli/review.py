import sys
from contextlib import ExitStack
from typing import Annotated

from typer import Argument, Option

import annoport

from .options import Encoding, Quiet, Seed, Threads
from .stopping import raise_at_ctrl_c


def review(
    path: Annotated[str, Argument(metavar="DIR", help="A folder from `transfer`, or a CoNLL-U file.")],
    port: Annotated[
        int | None, Option(min=0, max=65535, metavar="N", help="The port. [default: 8470, or else a free one]")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    any_account: Annotated[bool, Option("--any-account", help="Let this computer's other accounts in too.")] = False,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    seed: Seed = 0,
    quiet: Quiet = False,
) -> None:
    """Search and correct in the browser, and retrain on the corrections.

    Each correction is stored at once, in the folder, or beside the file in FILE.review. The corpus's own file is never
    changed; `annoport export` writes the corrected text.

    \b
    Example:
      annoport review annoport-demo
    """
    from .progress import shown_progress

    def ready(address: str) -> None:
        bars.close()
        raise_at_ctrl_c()
        print(address, flush=True)
        if not quiet:
            print("Corrections are stored as you make them. Press Ctrl+C to stop.", file=sys.stderr)

    with ExitStack() as bars:
        annoport.review(
            path,
            port=port,
            browser=not no_browser,
            any_account=any_account,
            encoding=encoding,
            threads=threads,
            seed=seed,
            progress=bars.enter_context(shown_progress(quiet, compiles=False)),
            ready=ready,
        )
