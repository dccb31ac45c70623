"""The choices that projection leaves open."""

from collections.abc import Sequence
from typing import NamedTuple

from ..corpus.arguments import ARGUMENT_RELATIONS


class Rules(NamedTuple):
    """`workflows.settings` explains these."""

    relations: Sequence[str] = ARGUMENT_RELATIONS
    consensus: str | None = None
    number_by_rule: bool = False
