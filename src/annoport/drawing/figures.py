"""Pictures of a tree, of links, and of both."""

from collections.abc import Sequence

from ..corpus import Sentence
from .nodes import Link, Node, check_links, nodes_of, with_confidence
from .row import Row
from .svg import MARGIN, Canvas, Svg

_LINK_HEIGHTS = 56, 170


def tree_svg(sentence: Sentence) -> Svg:
    """A sentence with its tags and arcs, as far as they are known."""
    row = Row(nodes_of([sentence]))
    canvas = Canvas(row.width, row.right_to_left)
    row.draw(canvas, MARGIN, arcs_above=True)
    return canvas.finish(row.height + 2 * MARGIN, sentence.text)


def links_svg(source_words: Sequence[str], target_words: Sequence[str], links: Sequence[Link]) -> Svg:
    """Source words above target words. A link is (source position, target position, probability)."""
    return _linked_rows(Row([Node(word) for word in source_words]), Row([Node(word) for word in target_words]), links)


def pair_svg(source: Sequence[Sentence], target: Sequence[Sentence], links: Sequence[Link]) -> Svg:
    """One segment: source trees above, target trees below. Link positions count words through the segment."""
    return _linked_rows(Row(nodes_of(source)), Row(nodes_of(target)), links)


def _linked_rows(source: Row, target: Row, links: Sequence[Link]) -> Svg:
    check_links(links, len(source.nodes), len(target.nodes))
    width = max(source.width, target.width)
    source.stretch(width)
    target.stretch(width)
    # As in an interlinear edition, both rows run the target's way. Otherwise every link would cross every other.
    canvas = Canvas(width, target.right_to_left)
    longest = max((abs(source.centres[i] - target.centres[j]) for i, j, _ in links), default=0)
    top = MARGIN + source.height
    bottom = top + min(max(longest / 4, _LINK_HEIGHTS[0]), _LINK_HEIGHTS[1])
    bend = (bottom - top) / 3
    for i, j, weight in sorted(links, key=lambda link: link[2]):
        start, end = source.centres[i], target.centres[j]
        points = [(start, top), (start, top + bend), (end, bottom - bend), (end, bottom)]
        with canvas.tooltip(with_confidence(f"{source.nodes[i].form} – {target.nodes[j].form}", weight)):
            canvas.line("M{}C{} {} {}", points, canvas.pen(weight), opacity=0.35 + 0.65 * min(max(weight, 0), 1))
    source.draw(canvas, MARGIN, arcs_above=True)
    target.draw(canvas, bottom, arcs_above=False)
    description = " / ".join(" ".join(node.form for node in row.nodes) for row in (source, target))
    return canvas.finish(bottom + target.height + MARGIN, description)
