"""Aligning the words of a parallel text."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from ..alignment import Aligner, Alignment, Guidance, link_posteriors
from ..alignment.aligner import LEAST, THRESHOLD
from ..alignment.guidance import check_links_fit
from ..alignment.symmetrization import ONE_WAY_THRESHOLD, check_method
from ..corpus import Corpus, Links, ParallelText, Text
from ..formats import joint, pharaoh, scored_links
from ..formats import lexicon as lexicon_format
from ..neural.encoder import Encoder
from ..pairing import pair
from ..runtime import AnnoportError, InputError, PathLike, Progress, Runtime, refuse_to_overwrite, write_text
from ..runtime.files import display_name
from ..segmentation import split_on_spaces, split_text
from .inputs import Reader, TextLike

Item = TypeVar("Item")
WordList = PathLike | Sequence[tuple[str, str]]
Extra = PathLike | tuple[TextLike, TextLike]
"""A file of `source ||| target` lines, or a source and a target."""
Splitter = Callable[[Text | Corpus], Corpus]

_FEW_PAIRS = 100


def align(
    source: TextLike,
    target: TextLike | None = None,
    output: PathLike | None = None,
    *,
    save: PathLike | None = None,
    model: PathLike | Aligner | None = None,
    threshold: float | None = None,
    symmetrize: str | None = None,
    min_score: float = 0,
    scores: PathLike | None = None,
    lexicon: PathLike | None = None,
    tokens: PathLike | None = None,
    kept: PathLike | None = None,
    word_lists: Sequence[WordList] = (),
    known_links: PathLike | Links | None = None,
    extra: Sequence[Extra] = (),
    via: Sequence[TextLike] = (),
    thorough: bool = False,
    encoder: PathLike | None = None,
    tokenize: bool = False,
    format: str | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    progress: Progress | None = None,
) -> Alignment:
    """Link the words of two texts, or of one file of `source ||| target` lines, and write the files that are named.

    The options are those of `annoport align`, which docs/alignment.md describes.
    """
    threshold = (ONE_WAY_THRESHOLD if symmetrize else THRESHOLD) if threshold is None else threshold
    if not LEAST <= threshold <= 1 or not 0 <= min_score <= 1:
        raise AnnoportError(f"the threshold must be from {LEAST} to 1, and the least score from 0 to 1")
    if symmetrize:
        check_method(symmetrize)
    if model is not None and (word_lists or extra or thorough):
        raise AnnoportError("--word-list, --extra and --thorough are for training; use them with --save, not --model")
    if via and (model is not None or save is not None):
        raise AnnoportError("links that use --via depend on more than one model; leave out --save and --model")
    extra_files = [file for item in extra for file in (item if isinstance(item, tuple) else [item])]
    inputs = [source, target, model, known_links, *word_lists, *extra_files, *via]
    _check_outputs([output, save, scores, lexicon, tokens, kept], inputs)

    runtime, reader = Runtime(threads, progress=progress), Reader(format, encoding)
    aligner = model if model is None or isinstance(model, Aligner) else Aligner.load(model)
    if aligner is not None and encoder is not None:
        aligner, encoder = _with_encoder_at(aligner, encoder), None
    opened = None if encoder is None else Encoder.open(encoder)

    def split(text: Text | Corpus) -> Corpus:
        if isinstance(text, Corpus):
            return text
        words = split_text(text) if tokenize else split_on_spaces(text)
        return words if tokenize or scores is not None else replace(words, texts=None)  # Only offsets need the lines.

    if target is None:
        text = _read_joint(source, reader, split, split)
    else:
        text = _read_parallel((source, target), reader, split, split)
    known = [] if known_links is None else [known_links]
    (guidance,) = read_guidance(
        [text], reader, word_lists=word_lists, known_links=known, extra=extra, split_source=split, split_target=split
    )
    others = [pair(split(reader.read(other, "the other translation")), text.target) for other in via]
    _note_gaps(text, guidance, runtime.progress, training=aligner is None and opened is None)

    if others:
        probable = iter(link_posteriors([text, *others], runtime, [guidance, *[Guidance()] * len(others)], opened)[:1])
    else:
        aligner = aligner or Aligner.train(text, runtime, guidance, thorough=thorough, encoder=opened)
        if save is not None:
            aligner.save(save)
        probable = aligner.apply_in_parts(text, runtime, guidance.known_links)
    result = Alignment.of(text, probable, aligner, threshold=threshold, method=symmetrize, min_score=min_score)
    if min_score:
        runtime.progress.note(f"{(result.scores >= min_score).sum()} of {len(result)} pairs score {min_score} or more.")

    if output is not None:
        write_text(output, pharaoh.render(result.links))
    if scores is not None:
        write_text(scores, scored_links.render(result.scored_pairs()))
    if lexicon is not None:
        write_text(lexicon, lexicon_format.render(result.lexicon()))
    if tokens is not None:
        write_text(tokens, joint.render((one.source, one.target) for one in result))
    if kept is not None:
        write_text(kept, joint.render((one.source, one.target) for one in result if one.links))
    return result


def read_guidance(
    texts: Sequence[ParallelText],
    reader: Reader,
    *,
    word_lists: Sequence[WordList] = (),
    known_links: Sequence[PathLike | Links] = (),
    extra: Sequence[Extra] = (),
    split_source: Splitter | None = None,
    split_target: Splitter | None = None,
) -> list[Guidance]:
    """The guidance for each text. With several texts, give each kind of help once for each, `""` where there is none.

    The splitters give words to extra texts that are raw; the default is the reader's.
    """
    if len(known_links) > len(texts):
        raise AnnoportError(f"found {len(known_links)} files of known links; give at most one for each source")
    splitters = split_source or reader.words, split_target or reader.words
    return [
        Guidance(
            [entry for word_list in lists for entry in _read_word_list(word_list, reader)],
            _read_links(links[0], text, reader) if links else None,
            [_read_parallel(item, reader, *splitters) for item in extras],
        )
        for text, lists, links, extras in zip(
            texts,
            _for_each(word_lists, len(texts), "--word-list"),
            _for_each(known_links, len(texts), "--known-links"),
            _for_each(extra, len(texts), "--extra"),
            strict=True,
        )
    ]


def _with_encoder_at(aligner: Aligner, name: PathLike) -> Aligner:
    if (comparison := aligner.comparison) is None:
        raise AnnoportError("the saved aligner uses no encoder; leave out --encoder, or train one with it and --save")
    return replace(aligner, comparison=replace(comparison, encoder=comparison.encoder.moved_to(name)))


def _for_each(items: Sequence[Item], sources: int, option: str) -> list[list[Item]]:
    if isinstance(items, str):
        raise AnnoportError(f"{option} takes a list of files; write [{items!r}]")
    if sources > 1 and len(items) not in (0, sources):
        raise AnnoportError(f'with {sources} sources, give {option} once for each in their order, as "" for none')
    groups = [[item] for item in items] if sources > 1 and items else [list(items)] * sources
    return [[item for item in group if item not in ("", ("", ""))] for group in groups]


def _read_word_list(word_list: WordList, reader: Reader) -> Sequence[tuple[str, str]]:
    if isinstance(word_list, Sequence) and not isinstance(word_list, str):
        return word_list
    return lexicon_format.read_word_list(word_list, reader.encoding)


def _read_links(given: PathLike | Links, text: ParallelText, reader: Reader) -> Links:
    if isinstance(given, Links):
        return given
    links = pharaoh.read(given, reader.encoding)
    # Lines of no links at the end may be missing or spare: editors add and drop them.
    if len(links) < len(text) or links.offsets[len(text)] == links.offsets[-1]:
        offsets = links.offsets[np.minimum(np.arange(len(text) + 1), len(links))]
        links = Links(offsets, links.source, links.target, links.weight)
    check_links_fit(links, text, display_name(given))
    return links


def _read_parallel(given: Extra, reader: Reader, split_source: Splitter, split_target: Splitter) -> ParallelText:
    if not isinstance(given, tuple):
        return _read_joint(given, reader, split_source, split_target)
    source = split_source(reader.read(given[0], "the source"))
    return pair(source, split_target(reader.read(given[1], "the target")))


def _read_joint(given: TextLike, reader: Reader, split_source: Splitter, split_target: Splitter) -> ParallelText:
    if isinstance(given, str | os.PathLike):
        sides = joint.read(given, reader.encoding)
    elif isinstance(lines := reader.read(given), Text):
        sides = joint.parse(lines.segments, lines.name)
    else:
        raise InputError(lines.name, "needs a translation to be aligned with; give a target too")
    numbers = np.arange(len(sides[0]))
    return ParallelText(split_source(sides[0]), split_target(sides[1]), numbers, numbers)


def _check_outputs(outputs: Sequence[PathLike | None], inputs: Sequence[object]) -> None:
    named = [Path(output).resolve() for output in outputs if output is not None]
    for output in outputs:
        refuse_to_overwrite(output, inputs)
        if output is not None and named.count(Path(output).resolve()) > 1:
            raise InputError(output, "is named for two outputs; give each its own file")


def _note_gaps(text: ParallelText, guidance: Guidance, progress: Progress, training: bool) -> None:
    source, target = map(len, text.unpaired())
    if source or target:
        progress.note(f"{source} source and {target} target segments have nothing opposite them, and get no links.")
    if text.paired_by == "key":
        progress.note(f"Paired {len(text)} segments by key. Lines follow the target's order; --scores gives the keys.")
    if training and len(text) + sum(map(len, guidance.extra_texts)) + len(guidance.word_list) < _FEW_PAIRS:
        progress.note(f"{len(text)} pairs are too few to learn much from; add --extra text or a --word-list.")
