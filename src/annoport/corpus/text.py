"""Text before it has words."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Text:
    """Raw segments: lines, verses or paragraphs, with their keys if they have any."""

    segments: Sequence[str]
    keys: Sequence[str] | None = None
    name: str = "the text"

    def __len__(self) -> int:
        return len(self.segments)
