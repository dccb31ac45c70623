"""The choices that the papers on arguments and on number leave to the experimenter."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from ..annotation import settings
from ..annotation.arguments import FEATURE_GROUPS
from ..annotation.number import NUMBER_FEATURES
from ..corpus.arguments import ARGUMENT_RELATIONS
from ..corpus.layers import ARGUMENTS
from ..corpus.universal import RELATIONS, base_relation
from ..runtime import AnnoportError
from .inputs import listed

Consensus = Literal["word", "sentence"]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How arguments and noun number are projected and learned. The defaults measured best."""

    relations: Sequence[str] = ARGUMENT_RELATIONS  # Those that make a verb's dependent its argument.
    # Learn only from the arguments that all sources agree on, and drop each disputed word, or its whole sentence.
    consensus: Consensus | None = None
    prior: float = settings.ARGUMENT_PRIOR.precision  # The inverse variance of the Gaussian on the weights.
    cutoff: int = settings.ARGUMENT_PRIOR.least_count  # Features of arguments that occur less often are ignored.
    without: Sequence[str] = ()  # Feature groups of arguments, and features of number, to switch off.
    # A noun is plural if any noun linked to it is, and otherwise singular, even with no link.
    number_by_rule: bool = False

    def __post_init__(self) -> None:
        for name in ("relations", "without"):
            object.__setattr__(self, name, tuple(dict.fromkeys(listed(getattr(self, name)))))
        if wrong := [name for name in self.relations or [""] if base_relation(name) not in RELATIONS]:
            raise AnnoportError(
                f"{wrong[0]!r} is not a UD relation; name arguments as in {','.join(ARGUMENT_RELATIONS)}"
            )
        if wrong := [name for name in self.without if name not in (*FEATURE_GROUPS, *NUMBER_FEATURES)]:
            choices = ", ".join((*FEATURE_GROUPS, *NUMBER_FEATURES))
            raise AnnoportError(f"{wrong[0]!r} is not a feature that can be switched off; choose from {choices}")
        if self.consensus not in (None, *get_args(Consensus)):
            raise AnnoportError(f"consensus drops a `word` or a `sentence`, not {self.consensus!r}")
        if not (0 <= self.prior < float("inf") and self.cutoff >= 0):
            raise AnnoportError(f"found a prior of {self.prior} and a cut-off of {self.cutoff}; give numbers from 0 up")

    def check_apply_to(self, columns: Sequence[str], usual_numbers: bool) -> None:
        """Refuse choices that would change nothing."""
        usual, left_out = Settings(), set(self.without)
        changed = any(
            getattr(self, name) != getattr(usual, name) for name in ("relations", "consensus", "prior", "cutoff")
        )
        if ARGUMENTS not in columns and (changed or left_out.intersection(FEATURE_GROUPS)):
            raise AnnoportError("these options are for arguments, which are not among the layers; add them to --layers")
        if "feats" not in columns and (usual_numbers or self.number_by_rule or left_out.intersection(NUMBER_FEATURES)):
            raise AnnoportError(
                "these options are for noun number, and feats is not among the layers; add it to --layers"
            )
        if "alignment" in left_out and "parser" not in left_out:
            raise AnnoportError("alignment features stand in for a parser, so they are off already; add `parser` too")
