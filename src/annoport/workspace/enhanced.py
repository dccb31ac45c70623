"""Keeping a sentence's enhanced graph whole when its words or its basic tree change."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..corpus import NO_HEAD, UNKNOWN
from .passage import SOME_RELATION, EditableSentence

DEPS_COLUMN = 8


def has_graph(sentence: EditableSentence) -> bool:
    return any(word.deps != UNKNOWN for word in sentence.words)


@contextmanager
def keeping_graph(sentence: EditableSentence) -> Iterator[None]:
    """For changes to the basic tree. The arcs that mirror it follow by themselves, which may cut others off."""
    before = [word.deps for word in sentence.words]
    yield
    if before != [word.deps for word in sentence.words]:
        connect_graph(sentence)


def connect_graph(sentence: EditableSentence) -> None:
    """In the enhanced graph, a node that the root no longer reaches gets its arc of the basic tree."""
    rows = [line.split("\t") for _, line in sentence.frame.empty_nodes]
    words = sorted(range(1, len(sentence.words) + 1), key=lambda id_: len(sentence.ancestry(id_)))
    nodes = {str(id_): (word.deps, word.head, word.deprel) for id_ in words for word in [sentence.words[id_ - 1]]}
    nodes |= {row[0]: (row[DEPS_COLUMN], sentence.root, SOME_RELATION) for row in rows}
    arcs = {
        name: {
            (head, rest) for head, _, rest in (arc.partition(":") for arc in deps.split("|")) if rest and head != name
        }
        for name, (deps, _, _) in nodes.items()
    }
    reached = {"0"}
    for name, (_, head, relation) in nodes.items():
        while more := {other for other in arcs.keys() - reached if any(arc[0] in reached for arc in arcs[other])}:
            reached |= more
        if name not in reached and head != NO_HEAD:
            arcs[name].add((str(head), relation))

    def written(name: str) -> str:
        ordered = sorted(arcs[name], key=lambda arc: (list(map(int, arc[0].split("."))), arc[1]))
        return "|".join(map(":".join, ordered)) or UNKNOWN

    for id_, word in enumerate(sentence.words, 1):
        word.deps = written(str(id_))
    lines = ("\t".join([*row[:DEPS_COLUMN], written(row[0]), *row[DEPS_COLUMN + 1 :]]) for row in rows)
    places = (after for after, _ in sentence.frame.empty_nodes)
    sentence.frame = sentence.frame._replace(empty_nodes=tuple(zip(places, lines, strict=True)))
