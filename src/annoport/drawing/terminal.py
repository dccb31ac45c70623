"""Trees and links in plain text."""

from collections.abc import Iterator, Sequence

from ..corpus import UNKNOWN, Sentence
from .lettering import printable, shortened, terminal_width
from .nodes import ROOT, Link, Node, check_links, nodes_of
from .svg import PENS

_LINK_MARKS = "●", "◐", "○"  # One for each pen.


def links_grid(source_words: Sequence[str], target_words: Sequence[str], links: Sequence[Link]) -> str:
    """A row for each source word and a column for each target word, with no final newline.

    Words stand only at the ends of lines, so the grid stays straight in any script.
    """
    check_links(links, len(source_words), len(target_words))
    cells = [["·"] * len(target_words) for _ in source_words]
    for source, target, weight in links:
        cells[source][target] = _LINK_MARKS[sum(weight < pen.least for pen in PENS[:-1])]
    lines = [f"{'│ ' * column}┌ {column} {printable(word)}" for column, word in enumerate(target_words)]
    digits = len(str(len(source_words) - 1))
    lines += [f"{' '.join(cells[row])}  {row:>{digits}} {printable(word)}" for row, word in enumerate(source_words)]
    if any(weight < PENS[0].least for _, _, weight in links):
        lines.append("   ".join(f"{mark} {pen.meaning}" for mark, pen in zip(_LINK_MARKS, PENS, strict=True)))
    return "\n".join(lines)


def tree_text(sentence: Sentence) -> str:
    """A line for each word, below its head, with no final newline. A predicted value is followed by its confidence."""
    nodes = nodes_of([sentence])
    table = []
    for word, branch in _branches(nodes):
        node = nodes[word]
        table.append(
            [
                branch + shortened(node.form),
                shortened(node.tag or UNKNOWN),
                "" if node.tag_confidence is None else f"{node.tag_confidence:.2f}",
                shortened(node.relation or UNKNOWN),
                "" if node.arc_confidence is None else f"{node.arc_confidence:.2f}",
            ]
        )
    widths = [max(map(terminal_width, column)) for column in zip(*table, strict=True)]
    padded = (
        [cell + " " * (width - terminal_width(cell)) for cell, width in zip(row, widths, strict=True) if width]
        for row in table
    )
    return "\n".join("  ".join(row).rstrip() for row in padded)


def _branches(nodes: list[Node]) -> Iterator[tuple[int, str]]:
    """Each word, depth first, with the lines that lead to it. A `?` stands for an unknown head, or one in a cycle."""
    children: dict[int | None, list[int]] = {}
    for word, node in enumerate(nodes):
        children.setdefault(node.head, []).append(word)
    seen: set[int] = set()
    for top in [*children.get(ROOT, []), *children.get(None, []), *range(len(nodes))]:
        stack = [] if top in seen else [(top, "", "") if nodes[top].head == ROOT else (top, "? ", "  ")]
        while stack:
            word, branch, indent = stack.pop()
            seen.add(word)
            yield word, branch
            unseen = [child for child in children.get(word, []) if child not in seen]
            stack += [(child, indent + "└─ ", indent + "   ") for child in unseen[-1:]]
            stack += [(child, indent + "├─ ", indent + "│  ") for child in reversed(unseen[:-1])]
