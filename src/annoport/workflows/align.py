"""Aligning the words of a parallel text."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..alignment import Aligner, Alignment, Guidance, link_posteriors
from ..alignment.aligner import train
from ..alignment.blocks import Blocks
from ..alignment.decoding import LEAST, THRESHOLD, Found, Selection
from ..alignment.guidance import lengths_of
from ..alignment.spaces import words_between_spaces
from ..alignment.symmetrization import ONE_WAY_THRESHOLD, check_method
from ..corpus import Corpus, Links, ParallelText, Text
from ..formats import joint, pharaoh, scored_links
from ..formats import lexicon as lexicon_format
from ..neural.encoder import Encoder
from ..runtime import AnnoportError, Cluster, PathLike, Progress, Runtime, refuse_to_overwrite, write_text
from ..runtime.files import written_together
from ..segmentation import split_text
from .inputs import ColumnNames, Reader, TextLike, files_of
from .link_files import read_links
from .parallel_reading import ParallelReader, Splitter
from .streaming import Output, deliver, file_of

Item = TypeVar("Item")
WordList = PathLike | Sequence[tuple[str, str]]
Extra = PathLike | tuple[TextLike, TextLike]
"""A file of `source ||| target` lines, or a source and a target."""

_FEW_PAIRS = 100


def align(
    source: TextLike,
    target: TextLike | None = None,
    output: Output | None = None,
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
    link_base: int | None = None,
    extra: Sequence[Extra] = (),
    via: Sequence[TextLike] = (),
    thorough: bool = False,
    encoder: PathLike | None = None,
    tokenize: bool = False,
    format: str | None = None,
    encoding: str = "utf-8",
    columns: ColumnNames = None,
    lenient: bool = False,
    threads: int | None = None,
    cluster: "Cluster | None" = None,
    progress: Progress | None = None,
) -> Alignment:
    """Link the words of two texts, or of one file of `source ||| target` lines, and write the files that are named.

    The options are those of `annoport align`, which docs/alignment.md describes. `output` may also be a function,
    such as `sys.stdout.writelines`, which gets the lines of links as they come.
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
    inputs += [encoder, *files_of(source), *files_of(target)]
    refuse_to_overwrite([file_of(output), save, scores, lexicon, tokens, kept], inputs)

    aligner = model if model is None or isinstance(model, Aligner) else Aligner.load(model)
    if aligner is not None and encoder is not None:
        aligner, encoder = _with_encoder_at(aligner, encoder), None
    opened = None if encoder is None else Encoder.open(encoder)

    def split(text: Text | Corpus) -> Corpus:
        if isinstance(text, Corpus):
            return text
        words = split_text(text) if tokenize else words_between_spaces(text)
        return words if tokenize or scores is not None else replace(words, texts=None)  # Only offsets need the lines.

    selection = Selection(threshold, symmetrize, min_score)
    reader = Reader(format, encoding, columns=columns, lenient=lenient, progress=progress)
    parallel = ParallelReader(reader, split, split)
    with Runtime(threads, progress=progress, cluster=cluster) as runtime, written_together():
        texts = parallel.with_others(source, target, via) if via else []
        blocks = Blocks(texts[:1]) if via else parallel.blocks(source, target)
        known = [] if known_links is None else [known_links]
        (guidance,) = read_guidance(
            [blocks],
            reader,
            word_lists=word_lists,
            known_links=known,
            link_base=link_base,
            extra=extra,
            split_source=split,
            split_target=split,
        )
        _note_gaps(blocks, guidance, runtime.progress, training=aligner is None and opened is None)

        found: Iterator[Found]
        if via:
            probable = link_posteriors(texts, runtime, [guidance, *[Guidance()] * len(via)], opened)[0]
            found = iter([selection.apply(probable, *lengths_of(blocks))])
        elif aligner is None:
            training = train(blocks, runtime, guidance, thorough=thorough, encoder=opened)
            aligner, found = training.aligner, training.stream(runtime, selection)
            if save is not None and (remembered := blocks.sizes[0]) < len(blocks):
                runtime.progress.note(f"With --model, pairs after the first {remembered:,} may get other links.")
        else:
            found = aligner.stream(blocks, runtime, selection, guidance.known_links)
        if aligner is not None and save is not None:
            aligner.save(save)

        result = Alignment(blocks, aligner)
        runs = result.gather(found)
        if output is not None:
            deliver(output, (lines for links in runs for lines in pharaoh.render(links)))
        deque(runs, 0)  # Whatever no output has drawn.
        if min_score:
            runtime.progress.note(
                f"{result.count_scoring(min_score)} of {len(result)} pairs score {min_score} or more."
            )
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
    texts: Sequence[ParallelText | Blocks],
    reader: Reader,
    *,
    word_lists: Sequence[WordList] = (),
    known_links: Sequence[PathLike | Links] = (),
    link_base: int | None = None,
    extra: Sequence[Extra] = (),
    split_source: Splitter | None = None,
    split_target: Splitter | None = None,
) -> list[Guidance]:
    """The guidance for each text. With several texts, give each kind of help once for each, `""` where there is none.

    The splitters give words to extra texts that are raw; the default is the reader's.
    """
    if len(known_links) > len(texts):
        raise AnnoportError(f"found {len(known_links)} files of known links; give at most one for each source")
    parallel = ParallelReader(reader.for_other_files(), split_source or reader.words, split_target or reader.words)
    return [
        Guidance(
            [entry for word_list in lists for entry in _read_word_list(word_list, reader)],
            read_links(links[0], reader, link_base, lengths_of(text), partial=True) if links else None,
            [parallel.blocks(*item) if isinstance(item, tuple) else parallel.blocks(item) for item in extras],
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


def _note_gaps(blocks: Blocks, guidance: Guidance, progress: Progress, training: bool) -> None:
    source, target = np.sum([list(map(len, text.unpaired())) for text in blocks.texts], 0)
    if source or target:
        progress.note(f"{source} source and {target} target segments have nothing opposite them, and get no links.")
    if len(blocks.texts) == 1 and blocks.texts[0].paired_by == "key":
        progress.note(
            f"Paired {len(blocks)} segments by key. Lines follow the target's order; --scores gives the keys."
        )
    if training and len(blocks) + sum(map(len, guidance.extra_texts)) + len(guidance.word_list) < _FEW_PAIRS:
        progress.note(f"{len(blocks)} pairs are too few to learn much from; add --extra text or a --word-list.")
