"""What a picture shows of each word."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ..corpus import Sentence
from ..corpus.layers import confidence_of
from ..runtime import AnnoportError

Link: TypeAlias = tuple[int, int, float]
"""A source position, a target position, and the probability that they are linked."""

ROOT = -1


class Node(NamedTuple):
    """What is unknown is None, and so is the confidence of what is certain."""

    form: str
    tag: str | None = None
    head: int | None = None  # A position among the nodes, or ROOT.
    relation: str | None = None
    tag_confidence: float | None = None
    head_confidence: float | None = None
    relation_confidence: float | None = None

    @property
    def arc_confidence(self) -> float | None:
        """The lower of the head's and the relation's."""
        return min((own for own in (self.head_confidence, self.relation_confidence) if own is not None), default=None)


def nodes_of(sentences: Sequence[Sentence]) -> list[Node]:
    """The words of the sentences, in one row."""
    nodes: list[Node] = []
    for sentence in sentences:
        start = len(nodes)
        alone = sentence.corpus.take_sentences(np.array([sentence.index]))
        marks = zip(*(confidence_of(alone, layer).tolist() for layer in ("upos", "head", "deprel")), strict=True)
        for word, confidences in zip(sentence, marks, strict=True):
            head = None if word.head is None else start + word.head - 1 if word.head else ROOT
            rounded = (None if math.isnan(value) else round(value, 4) for value in confidences)
            nodes.append(Node(word.form, word.upos, head, word.deprel, *rounded))
    return nodes


def check_links(links: Sequence[Link], source_length: int, target_length: int) -> None:
    for source, target, _ in links:
        if not (0 <= source < source_length and 0 <= target < target_length):
            raise AnnoportError(
                f"the link {source}-{target} is outside a pair of {source_length} and {target_length} words; "
                "count positions from 0, source first"
            )


def with_confidence(text: str, confidence: float | None) -> str:
    return text if confidence is None else f"{text} ({confidence:.2f})"
