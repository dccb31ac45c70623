"""Trees and links as SVG, for reports and notebooks, and as text for a terminal."""

from .figures import Band, links_svg, live_svg, pair_svg, tree_svg
from .svg import Svg
from .terminal import links_grid, tree_text

__all__ = ["Band", "Svg", "links_grid", "links_svg", "live_svg", "pair_svg", "tree_svg", "tree_text"]
