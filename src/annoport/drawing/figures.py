"""Pictures of a tree, of links, and of both."""

from collections.abc import Sequence
from typing import NamedTuple

from ..corpus import Sentence
from .nodes import Link, Node, check_links, nodes_of, with_confidence
from .row import Row
from .svg import MARGIN, Canvas, Svg

_LINK_HEIGHTS = 56, 120


class Band(NamedTuple):
    """A source's words, the first of which has the position `first` in its segment, and their links to the target."""

    name: str
    sentences: Sequence[Sentence]
    first: int
    links: Sequence[Link]  # With source positions counted from `first`.


def tree_svg(sentence: Sentence) -> Svg:
    """A sentence with its tags and arcs, as far as they are known."""
    row = Row(nodes_of([sentence]))
    canvas = Canvas(row.width, row.right_to_left)
    row.draw(canvas, MARGIN, arcs_above=True)
    return canvas.finish(row.height + 2 * MARGIN, sentence.text)


def links_svg(source_words: Sequence[str], target_words: Sequence[str], links: Sequence[Link]) -> Svg:
    """Source words above target words. A link is (source position, target position, probability)."""
    return _linked_rows([(Row(list(map(Node, source_words))), links)], Row(list(map(Node, target_words))))


def pair_svg(source: Sequence[Sentence], target: Sequence[Sentence], links: Sequence[Link]) -> Svg:
    """One segment: source trees above, target trees below. Link positions count words through the segment."""
    return _linked_rows([(Row(nodes_of(source)), links)], Row(nodes_of(target)))


def live_svg(bands: Sequence[Band], target: Sentence) -> Svg:
    """For the review page: each source above a copy of the target's words, and the target's tree below the last.

    Groups have `data-row` (a source's name, or empty for the target), `data-word` (a position) and `data-layer`.
    """
    sources = [(Row(nodes_of(band.sentences), band.name, band.first), band.links) for band in bands]
    return _linked_rows(sources, Row(nodes_of([target])), live=True)


def _linked_rows(sources: Sequence[tuple[Row, Sequence[Link]]], target: Row, live: bool = False) -> Svg:
    rows = [*(source for source, _ in sources), target]
    width = max(row.width for row in rows)
    for row in rows:
        row.stretch(width)
    # As in an interlinear edition, all rows run the target's way. Otherwise every link would cross every other.
    canvas, top = Canvas(width, target.right_to_left, live), float(MARGIN)
    for number, (source, links) in enumerate(sources, 1):
        check_links(links, len(source.nodes), len(target.nodes))
        bottom = _draw_links(canvas, source, target, links, top + source.height)
        source.draw(canvas, top, arcs_above=True)
        top = bottom + (target.echo(canvas, bottom) + MARGIN if number < len(sources) else 0)
    target.draw(canvas, top, arcs_above=not sources)
    description = " / ".join(" ".join(node.form for node in row.nodes) for row in rows)
    return canvas.finish(top + target.height + MARGIN, description)


def _draw_links(canvas: Canvas, source: Row, target: Row, links: Sequence[Link], top: float) -> float:
    """Returns where they end."""
    longest = max((abs(source.centres[i] - target.centres[j]) for i, j, _ in links), default=0)
    bottom = top + min(max(longest / 4, _LINK_HEIGHTS[0]), _LINK_HEIGHTS[1])
    bend = (bottom - top) / 3
    for i, j, weight in sorted(links, key=lambda link: link[2]):
        start, end = source.centres[i], target.centres[j]
        points = [(start, top), (start, top + bend), (end, bottom - bend), (end, bottom)]
        text = with_confidence(f"{source.nodes[i].form} – {target.nodes[j].form}", weight)
        with canvas.tooltip(text, row="", word=j, layer="links", source=source.name, position=source.first + i):
            canvas.line("M{}C{} {} {}", points, canvas.pen(weight), opacity=0.35 + 0.65 * min(max(weight, 0), 1))
    return bottom
