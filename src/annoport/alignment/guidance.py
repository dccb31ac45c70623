"""What a user knows about a parallel text before it is aligned."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..corpus import Links, ParallelText


@dataclass(frozen=True)
class Guidance:
    """Help for the alignment of one parallel text."""

    word_list: Sequence[tuple[str, str]] = ()  # (source, target) translations.
    known_links: Links | None = None  # An entry for each pair of the text.
    extra_texts: Sequence[ParallelText] = ()  # Used only for training.
