"""Scoring a system's output against gold annotation or reference translations."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, TypeAlias, TypedDict, Unpack, overload

from .. import formats
from .. import metrics as scorers
from ..corpus import Corpus, Links, Text
from ..corpus.soundness import check_corpus, check_links
from ..formats import plain
from ..metrics import LinkScores, Scores, TagScores, TranslationScores
from ..runtime import AnnoportError, InputError, Progress
from ..runtime.errors import excerpt
from ..runtime.files import STANDARD_INPUT, display_name
from .inputs import ColumnNames, Reader, TextLike, listed
from .link_files import read_links

Scored: TypeAlias = TextLike | Links
"""A file name, or something already read. Translations may be a list of strings."""

_OPTIONS_OF_KIND = {
    "links": ("link_base",),
    "trees": (),
    "entities": (),
    "features": (),
    "arguments": ("relations",),
    "number": (),
    "tags": ("column",),
    "translation": ("references", "baseline", "metrics", "lowercase", "tokenizer", "stemmer", "columns"),
}


class Options(TypedDict, total=False):
    format: str | None
    encoding: str
    seed: int
    progress: Progress | None
    link_base: int | None  # For `links`: whether the files count from 0 or from 1.
    relations: Sequence[str] | None  # For `arguments`: the relations that make one.
    column: str | None  # For `tags`: where the induced ones stand, `xpos` or `upos`.
    references: Sequence[TextLike] | None  # For `translation`, like the rest: further ones, besides the gold.
    baseline: TextLike | None
    metrics: Sequence[str] | None
    lowercase: bool
    tokenizer: str | None
    stemmer: str | None
    columns: ColumnNames  # One for each table, in the order gold, system, references, baseline.


@overload
def score(kind: Literal["links"], gold: Scored, system: Scored, **options: Unpack[Options]) -> LinkScores: ...
@overload
def score(kind: Literal["tags"], gold: Scored, system: Scored, **options: Unpack[Options]) -> TagScores: ...
@overload
def score(
    kind: Literal["translation"], gold: Scored, system: Scored, **options: Unpack[Options]
) -> TranslationScores: ...
@overload
def score(
    kind: Literal["trees", "entities", "features", "arguments", "number"],
    gold: Scored,
    system: Scored,
    **options: Unpack[Options],
) -> Scores: ...
@overload
def score(
    kind: str, gold: Scored, system: Scored, **options: Unpack[Options]
) -> Scores | LinkScores | TagScores | TranslationScores: ...
def score(
    kind: str, gold: Scored, system: Scored, **options: Unpack[Options]
) -> Scores | LinkScores | TagScores | TranslationScores:
    """Score `links`, `trees`, `entities`, `features`, `arguments`, `number`, `tags` or `translation`.

    Figures are fractions, except those of a translation; `seed` draws their intervals. A corpus file is CoNLL-U
    unless its extension or `format` says otherwise.
    """
    if kind not in _OPTIONS_OF_KIND:
        raise AnnoportError(f"{kind!r} is not a kind of score; choose from {', '.join(_OPTIONS_OF_KIND)}")
    reader = Reader(
        options.pop("format", None), options.pop("encoding", "utf-8"), progress=options.pop("progress", None)
    )
    seed = options.pop("seed", 0)
    own: dict[str, Any] = {name: value for name, value in options.items() if value is not None and value is not False}
    if foreign := [name for name in own if name not in _OPTIONS_OF_KIND[kind]]:
        raise AnnoportError(f"`score {kind}` takes no {foreign[0]}; leave that option out")
    if "relations" in own:
        from .settings import Settings  # It loads the learners, which other scores need not wait for.

        own["relations"] = Settings(relations=own["relations"]).relations
    others = listed(own.pop("references", []))
    if [gold, system, *others, own.get("baseline")].count(STANDARD_INPUT) > 1:
        raise AnnoportError("only one of the files can be standard input; name the others")
    if kind == "translation":
        return _score_translation([gold, *others], system, reader, seed, own)
    if kind == "links":
        expected, gold_name = _links(gold, "the gold", reader, own.get("link_base"))
        found, name = _links(system, "the system", reader, own.get("link_base"))
        return scorers.score_links(expected, found, seed, (gold_name, name))
    ours, theirs = _corpus(gold, "the gold", reader), _corpus(system, "the system", reader)
    return getattr(scorers, f"score_{kind}")(ours, theirs, seed, **own)


def _score_translation(
    references: list[Scored], system: Scored, reader: Reader, seed: int, options: dict[str, Any]
) -> TranslationScores:
    names = ["the reference", "the system", *["a further reference"] * (len(references) - 1), "the baseline"]
    given: list[TextLike] = []
    baseline = [options["baseline"]] if "baseline" in options else []
    for text, name in zip([references[0], system, *references[1:], *baseline], names, strict=False):
        if isinstance(text, Links):
            raise InputError(name, "must be a list of strings, or the name of a text file")
        given.append(text if isinstance(text, str | os.PathLike) else reader.read(text, name))
    head, rest = replace(reader, columns=options.pop("columns", None)).read_all(given[0], given[1:])
    if len(rest) >= len(given):
        raise AnnoportError(
            "--columns names more columns than there are files; name a table once for each of its texts"
        )
    first, *others = (own if isinstance(own, Text) else replace(plain.text_of(own), keys=None) for own in (head, *rest))
    found, *others = (_in_step(text, first) for text in others)
    if baseline:
        options["baseline"] = others.pop()
    if "metrics" in options:
        options["metrics"] = listed(options["metrics"])
    return scorers.score_translation([first, *others], found, seed, **options)


def _in_step(text: Text, reference: Text) -> Text:
    """The text's segments in the order of the reference's keys, or else without surplus blank lines at the end."""
    if text.keys and reference.keys:
        segment_of = dict(zip(text.keys, text.segments, strict=True))
        if missing := [key for key in reference.keys if key not in segment_of]:
            raise InputError(text.name, f"lacks the key {excerpt(missing[0])} of {reference.name}; give it a line")
        return Text([segment_of[key] for key in reference.keys], reference.keys, text.name)
    shared = min(len(text), len(reference))
    if any(segment.strip() for segment in (*text.segments[shared:], *reference.segments[shared:])):
        return text
    return Text([*text.segments[:shared], *reference.segments[shared:]], name=text.name)


def _links(links: Scored, name: str, reader: Reader, base: int | None) -> tuple[Links, str]:
    if isinstance(links, str | os.PathLike):
        return read_links(links, reader, base), display_name(links)
    if not isinstance(links, Links):
        raise InputError(name, "must be Links, or the name of a file of links")
    check_links(links, name)
    return links, name


def _corpus(corpus: Scored, name: str, reader: Reader) -> Corpus:
    if isinstance(corpus, str | os.PathLike):
        content = replace(reader, format=formats.format_of(corpus, reader.format, "conllu")).read(corpus)
        if not isinstance(content, Corpus):
            raise InputError(content.name, "is plain text by its name; give an annotated file, or use --format")
        return content
    if not isinstance(corpus, Corpus):
        raise InputError(name, "must be a Corpus, or the name of an annotated file")
    check_corpus(corpus)
    return corpus
