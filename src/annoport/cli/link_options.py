"""The option of every command that reads links."""

from typing import Annotated

from typer import Option

_HELP = "Whether files of links count words from 0 or from 1. [default: as the links and texts show]"
LinkBase = Annotated[int | None, Option(min=0, max=1, metavar="0|1", help=_HELP)]
