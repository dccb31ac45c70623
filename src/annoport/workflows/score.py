"""Scoring a system's output against gold annotation."""

import os
from typing import Literal, TypeAlias, overload

from .. import formats
from ..corpus import Corpus, Links
from ..formats import pharaoh
from ..metrics import LinkScores, Scores, score_entities, score_features, score_links, score_trees
from ..runtime import AnnoportError, InputError, PathLike
from ..runtime.files import STANDARD_INPUT, display_name

Scored: TypeAlias = PathLike | Corpus | Links
"""A file name, or something already read."""

_CORPUS_SCORERS = {"trees": score_trees, "entities": score_entities, "features": score_features}


@overload
def score(
    kind: Literal["links"],
    gold: Scored,
    system: Scored,
    *,
    format: str | None = ...,
    encoding: str = ...,
    seed: int = ...,
) -> LinkScores: ...
@overload
def score(
    kind: Literal["trees", "entities", "features"],
    gold: Scored,
    system: Scored,
    *,
    format: str | None = ...,
    encoding: str = ...,
    seed: int = ...,
) -> Scores: ...
@overload
def score(
    kind: str, gold: Scored, system: Scored, *, format: str | None = ..., encoding: str = ..., seed: int = ...
) -> Scores | LinkScores: ...
def score(
    kind: str, gold: Scored, system: Scored, *, format: str | None = None, encoding: str = "utf-8", seed: int = 0
) -> Scores | LinkScores:
    """Score `links`, `trees`, `entities` or `features`. Figures are fractions; `seed` draws their intervals.

    A corpus file is CoNLL-U unless its extension or `format` says otherwise.
    """
    if kind != "links" and kind not in _CORPUS_SCORERS:
        raise AnnoportError(f"{kind!r} is not a kind of score; choose from links, {', '.join(_CORPUS_SCORERS)}")
    if gold == system == STANDARD_INPUT:
        raise AnnoportError("only one of the two files can be standard input; name the other")
    if kind == "links":
        (expected, gold_name), (found, name) = (
            _links(gold, "the gold", encoding),
            _links(system, "the system", encoding),
        )
        return score_links(expected, found, seed, (gold_name, name))
    ours, theirs = _corpus(gold, "the gold", format, encoding), _corpus(system, "the system", format, encoding)
    return _CORPUS_SCORERS[kind](ours, theirs, seed)


def _links(links: Scored, name: str, encoding: str) -> tuple[Links, str]:
    if isinstance(links, str | os.PathLike):
        return pharaoh.read(links, encoding), display_name(links)
    if not isinstance(links, Links):
        raise InputError(name, "must be Links, or the name of a file of links")
    return links, name


def _corpus(corpus: Scored, name: str, format: str | None, encoding: str) -> Corpus:
    if isinstance(corpus, str | os.PathLike):
        content = formats.read(corpus, format=formats.format_of(corpus, format, "conllu"), encoding=encoding)
        if not isinstance(content, Corpus):
            raise InputError(content.name, "is plain text by its name; give an annotated file, or use --format")
        return content
    if not isinstance(corpus, Corpus):
        raise InputError(name, "must be a Corpus, or the name of an annotated file")
    return corpus
