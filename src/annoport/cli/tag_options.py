"""The option that `train`, `transfer` and `induce` share."""

from typing import Annotated

from typer import Option

_INDUCED = "Induce N tags (20 to 160 are usual), write them in XPOS, and let the parser see no others."
InducedTags = Annotated[int | None, Option(min=2, metavar="N", help=_INDUCED)]
