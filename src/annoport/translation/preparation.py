"""From a text and its translation to aligned sentence pairs, some of them set aside for tuning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from ..alignment import Aligner
from ..corpus import Column, Corpus, Links, ParallelText
from ..formats.arpa import Ngrams
from ..formats.phrase_table import PhrasePair
from ..runtime import AnnoportError, Runtime
from ..runtime.arrays import Bools, Ints, offsets_of, owners, take_groups
from .clitics import Clitics
from .exchange import split_sources
from .reading import Reading, spoken_units
from .text import RESERVED, AlignedText, Sentences, Source, Vocabulary
from .units import Splitter
from .word_order import MAX_UNITS
from .writing import Writing

_HELD_OUT, _HELD_OUT_SHARE = 1000, 0.1
_MOST_WORDS = 20_000_000  # Training takes about 2 GB for each million.
_LENGTH_RATIO = 2.5
_THRESHOLD = 0.35


@dataclass(frozen=True)
class Material:
    """What a translator is made from."""

    text: ParallelText
    dev: ParallelText | None = None
    target_texts: Sequence[Corpus] = ()  # More text for the language model.
    language_model: Ngrams | None = None  # In place of our own.
    phrase_pairs: Sequence[PhrasePair] = ()  # In place of our own.
    tokenized: bool = False
    split: bool = True
    speech: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Prepared:
    reading: Reading
    writing: Writing
    text: AlignedText  # With the tuning pairs.
    weak_links: Links
    held_out: Bools
    target_text: Sentences
    phrase_pairs: Sequence[PhrasePair]
    language_model: Ngrams | None
    has_dev: bool  # Whether the user named the pairs that are held out.


def prepare(material: Material, runtime: Runtime) -> Prepared:
    texts = [_whole_pairs(text, runtime) for text in (material.text, material.dev) if text is not None]
    source, target = (Corpus.concatenate(sides) for sides in zip(*texts, strict=True))
    if max(source.word_count, target.word_count) > _MOST_WORDS:
        raise AnnoportError(f"the parallel text has over {_MOST_WORDS:,} words on one side; train on a part of it")
    # A transcript does not show where its sentences end, so a translator for speech learns from whole segments.
    source_bounds, target_bounds = _sentence_pairs(source, target, not material.speech)
    trained_words = texts[0][0].word_count

    splitter = Splitter.train(source.form.take(slice(trained_words))) if material.split else None
    reading = Reading(splitter, material.speech)
    ours, source_vocabulary = reading.source(source, source_bounds)
    phrase_pairs = split_sources(material.phrase_pairs, reading.split)
    source_vocabulary = Vocabulary.of(chain(source_vocabulary.words, *(pair.source for pair in phrase_pairs)))

    everything = Corpus.concatenate([target, *material.target_texts])
    imported = list(chain.from_iterable(pair.target for pair in phrase_pairs))
    imported += material.language_model.vocabulary[len(RESERVED) :] if material.language_model else ()
    clitics = Clitics(frozenset()) if material.tokenized else Clitics.train(everything.form.table)
    if imported:  # Words must be split as the other tool split them.
        clitics = Clitics(clitics.pieces.intersection(imported))
    writing, pieces, offsets = Writing.train(everything, clitics, material.tokenized)
    pieces = pieces.compact()
    target_vocabulary = Vocabulary.of(chain(pieces.table, imported))
    ids, end = target_vocabulary.ids(pieces), offsets[target.word_count]
    theirs = Sentences(ids[:end], offsets[target_bounds])
    more = Sentences(ids[end:], offsets[everything.sentence_offsets[len(target) :]] - end)

    weak = _links(ours.units, ours.offsets, pieces.take(slice(end)), theirs.offsets, runtime)
    if material.speech:  # Only now, since the target's punctuation would else draw the links of real words.
        ours, weak = _as_spoken(ours, weak)
    text = AlignedText(ours, theirs, weak.above(_THRESHOLD), source_vocabulary, target_vocabulary)
    held_out = source_bounds[:-1] >= trained_words if material.dev else _chosen_for_tuning(ours, runtime)
    return Prepared(
        reading, writing, text, weak, held_out, more, phrase_pairs, material.language_model, material.dev is not None
    )


def _whole_pairs(text: ParallelText, runtime: Runtime) -> tuple[Corpus, Corpus]:
    if not text.whole.any():
        raise AnnoportError(f"{text.source.name} and {text.target.name} have no pair with words on both sides")
    if unpaired := sum(map(len, text.unpaired())):
        names = f"{text.source.name} and {text.target.name}"
        runtime.progress.note(f"{unpaired} segment(s) of {names} have no words opposite them, and are not used.")
    return replace(
        text, source_segments=text.source_segments[text.whole], target_segments=text.target_segments[text.whole]
    ).sides


def _sentence_pairs(source: Corpus, target: Corpus, split: bool) -> tuple[Ints, Ints]:
    """Each side's bounds in words. A pair is split if its sides have as many sentences, of lengths that match."""
    sides = source, target
    even = np.flatnonzero((np.diff(source.segment_offsets) == np.diff(target.segment_offsets)) & split)
    (ours, offsets), (theirs, _) = (take_groups(side.segment_offsets, even) for side in sides)
    pair = owners(offsets)
    shares = [
        (np.diff(side.sentence_offsets)[own] + 1) / np.diff(side.segment_word_offsets)[even[pair]]
        for side, own in zip(sides, (ours, theirs), strict=True)
    ]
    odd = np.abs(np.log(shares[0] / shares[1])) > np.log(_LENGTH_RATIO)
    matching = np.bincount(pair, odd, len(even))[pair] == 0
    return (
        np.union1d(source.segment_word_offsets, source.sentence_offsets[ours[matching]]),
        np.union1d(target.segment_word_offsets, target.sentence_offsets[theirs[matching]]),
    )


def _links(ours: Column, our_offsets: Ints, theirs: Column, their_offsets: Ints, runtime: Runtime) -> Links:
    pairs = np.arange(len(our_offsets) - 1)
    text = ParallelText(Corpus.of_forms(ours, our_offsets), Corpus.of_forms(theirs, their_offsets), pairs, pairs)
    return Aligner.train(text, runtime, quick=True).apply(text, runtime)


def _as_spoken(source: Source, links: Links) -> tuple[Source, Links]:
    spoken = spoken_units(source)
    starts, before = source.offsets[links.pair_of_link()], offsets_of(spoken)
    places = (before[starts + links.source] - before[starts]).astype(np.int32)
    return source.keep(spoken), replace(links, source=places).keep(spoken[starts + links.source])


def _chosen_for_tuning(source: Sentences, runtime: Runtime) -> Bools:
    """Sentences that occur once, since a copy left in training would make long phrases look too good."""
    mixed = runtime.random("tuning sentences").integers(2**62, size=source.ids.max() + 1)
    _, first, copies = np.unique(
        np.add.reduceat(mixed[source.ids], source.offsets[:-1]), return_index=True, return_counts=True
    )
    usable = np.sort(first[(copies == 1) & (source.lengths[first] <= MAX_UNITS)])
    chosen, wanted = np.zeros(len(source), bool), min(_HELD_OUT, int(_HELD_OUT_SHARE * len(source)))
    chosen[runtime.random("tuning sentences").permutation(usable)[:wanted]] = True
    return chosen
