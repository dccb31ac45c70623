"""Options for every command that aligns words."""

from enum import StrEnum
from typing import Annotated

from typer import BadParameter, Option

WordLists = Annotated[
    list[str] | None,
    Option("--word-list", metavar="FILE", help="Known translations: a source word, a tab and a target word a line."),
]
KnownLinks = Annotated[
    list[str] | None,
    Option("--known-links", metavar="FILE", help="Links known to be right: a line of i-j for each pair."),
]
Extra = Annotated[
    list[str] | None,
    Option("--extra", metavar="FILE", help="More text, only to train the aligner: source ||| target lines."),
]
ExtraSources = Annotated[
    list[str] | None, Option("--extra-source", metavar="FILE", help="The source side of such a text in two files.")
]
ExtraTargets = Annotated[list[str] | None, Option("--extra-target", metavar="FILE", help="Its target side.")]


class Method(StrEnum):
    forward = "forward"
    reverse = "reverse"
    intersection = "intersection"
    union = "union"
    grow_diag = "grow-diag"
    grow_diag_final = "grow-diag-final"
    grow_diag_final_and = "grow-diag-final-and"


def extra_texts(
    joint: list[str] | None, sources: list[str] | None, targets: list[str] | None
) -> list[str | tuple[str, str]]:
    """The three options for extra text, as the `extra` that the library takes."""
    if len(sources or []) != len(targets or []):
        raise BadParameter("give one --extra-target for each --extra-source")
    return [*(joint or []), *zip(sources or [], targets or [], strict=True)]
