"""One aligned pair, as a user sees it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ..corpus import Links

if TYPE_CHECKING:
    from ..drawing import Svg


class Link(NamedTuple):
    source: int
    target: int
    confidence: float


@dataclass(frozen=True)
class AlignedPair:
    """Prints as `0-0 1-2`, and shows as a picture in a notebook."""

    source: list[str]
    target: list[str]
    links: list[Link]
    score: float  # From 0 to 1: how well the two sides account for each other.

    @classmethod
    def of(cls, source: list[str], target: list[str], links: Links, pair: int, score: float) -> "AlignedPair":
        weights = links.weight[links.slice_of(pair)].tolist()
        own = [Link(i, j, weight) for (i, j), weight in zip(links[pair], weights, strict=True)]
        return cls(source, target, own, float(score))

    def __str__(self) -> str:
        return " ".join(f"{link.source}-{link.target}" for link in self.links)

    def svg(self) -> "Svg":
        from ..drawing import links_svg

        return links_svg(self.source, self.target, self.links)

    def grid(self) -> str:
        """A picture for a terminal."""
        from ..drawing import links_grid

        return links_grid(self.source, self.target, self.links)

    def _repr_svg_(self) -> str:
        return self.svg()
