"""The work that `transfer` and `project` share: from texts as given to a target with linked, annotated sources."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from ..alignment import Guidance, link_posteriors
from ..alignment.guidance import check_links_fit
from ..alignment.linksets import merged
from ..annotation import Curriculum, Model, Tokenizer, Vocabulary, train_components
from ..annotation.structure import check_given_heads, check_lengths
from ..corpus import Corpus, Links, ParallelText, Text
from ..corpus.column import fold
from ..corpus.layers import COLUMN_LAYERS, ENTITIES, confidence_of, erase
from ..corpus.universal import foreign_labels
from ..formats import pharaoh
from ..pairing import pair_segments
from ..projection import Projector, Source, realigned
from ..runtime import AnnoportError, InputError, PathLike, Runtime
from ..segmentation import Rules
from .align import read_guidance
from .inputs import Reader, TextLike
from .knowledge import Knowledge, with_gold
from .sources import COLUMNS, choose_columns, columns_of, english_model, is_english, source_names

Sources: TypeAlias = PathLike | Text | Corpus | Sequence[TextLike]
_SUREST_LINK = 0.999


def listed(sources: Sources) -> Sequence[TextLike]:
    return [sources] if isinstance(sources, str | os.PathLike | Text | Corpus) else sources


@dataclass(frozen=True, eq=False)
class Job:
    target: Corpus
    sources: Sequence[Source]
    columns: Sequence[str]
    gold: Corpus | None  # Gold sentences that are not in the target.
    raw: Sequence[Corpus]
    rules: Rules | None  # What split the target; None if its words were given.
    curriculum: Curriculum
    allowed_labels: Sequence[str]
    links_given: bool

    @classmethod
    def prepare(
        cls,
        target: TextLike,
        sources: Sequence[TextLike],
        reader: Reader,
        runtime: Runtime,
        *,
        layers: Sequence[str] | None,
        knowledge: Knowledge,
        links: Sequence[PathLike | Links] = (),
        overwrite: bool = False,
    ) -> "Job":
        """Every input is read and checked before the sources are annotated and aligned."""
        if not sources or len(links) not in (0, len(sources)):
            raise AnnoportError(
                f"found {len(sources)} sources and {len(links)} files of links; "
                "give one source or more, and links for each or for none"
            )
        text = reader.read(target, "the target")
        contents = [reader.read(source, f"source {number}") for number, source in enumerate(sources, 1)]
        pairings = [pair_segments(content, text) for content in contents]
        columns = choose_columns(contents, layers)
        given_links = [item if isinstance(item, Links) else pharaoh.read(item, reader.encoding) for item in links]

        by_extension = replace(reader, format=None)
        gold = Corpus.concatenate([by_extension.annotated(part) for part in knowledge.gold]) if knowledge.gold else None
        splits = knowledge.read_splits(reader.encoding)
        is_raw = isinstance(text, Text) and not reader.tokenized
        if splits and not is_raw:
            raise InputError(text.name, "has its words already, and they are never changed; splits need raw text")
        rules = Rules(splits)
        corpus = reader.words(text, rules)
        if not corpus.word_count:
            raise InputError(corpus.name, "has no words")
        for column in columns if overwrite else ():
            corpus = erase(corpus, column)
        if gold is not None:
            check_given_heads(gold)
            corpus, gold = with_gold(corpus, gold)
        check_lengths(corpus)
        check_given_heads(corpus)
        named = [column for column in columns if column not in (*COLUMN_LAYERS, ENTITIES)]
        curriculum = Curriculum(named, knowledge.read_word_tags(reader.encoding))
        allowed = knowledge.read_labels(reader.encoding)
        raw = [by_extension.words(by_extension.read(part, "the raw text"), rules) for part in knowledge.raw]

        def split_english(content: Text | Corpus) -> Corpus:
            return reader.words(
                content, english_model().tokenizer if isinstance(content, Text) and is_english(content) else None
            )

        texts = [
            ParallelText(split_english(content), corpus, *pairing)
            for content, pairing in zip(contents, pairings, strict=True)
        ]
        for parallel in texts:
            _note_pairing(parallel, runtime)
        for parallel, item, found in zip(texts, links, given_links, strict=False):
            check_links_fit(found, parallel, "the links" if isinstance(item, Links) else item)
        guidance = read_guidance(
            texts,
            by_extension,
            word_lists=knowledge.word_lists,
            known_links=knowledge.known_links,
            extra=knowledge.extra,
            split_source=split_english,
            split_target=lambda content: reader.words(content, rules),
        )

        texts = [replace(parallel, source=_annotated(parallel.source, columns, runtime)) for parallel in texts]
        found_links = given_links or link_posteriors(texts, runtime, guidance)
        linked = [Source(*parts) for parts in zip(source_names(contents), texts, found_links, strict=True)]
        linked = linked if links else [_vouched(source, help_) for source, help_ in zip(linked, guidance, strict=True)]
        return cls(corpus, linked, columns, gold, raw, rules if is_raw else None, curriculum, allowed, bool(links))

    def learn(self, runtime: Runtime) -> tuple[Model, Corpus, Projector]:
        """A model, the target as annotated by that model together with the evidence, and the source of the evidence."""
        training = Corpus.concatenate([self.target, self.gold]) if self.gold else self.target
        vocabulary = Vocabulary.train(training, self.raw, runtime)
        sources = [replace(source, text=replace(source.text, target=training)) for source in self.sources]
        if not self.links_given:
            descriptions = vocabulary.descriptions(training)
            sources = [realigned(source, descriptions, runtime) if source.has("head") else source for source in sources]
        projector = Projector(sources, self.columns, self.allowed_labels)
        components, corpus = train_components(training, vocabulary, projector, self.curriculum, runtime)
        tokenizer = Tokenizer(self.rules.expansions) if self.rules else Tokenizer.train(training, runtime)
        model = Model(tokenizer, vocabulary, components)
        if any(not np.isnan(confidence_of(training, column)).all() for column in (*COLUMN_LAYERS, *self.columns)):
            # Values from an earlier draft were soft evidence in training, but in the result they are kept.
            corpus = model.apply(training, runtime, projector)
        if training is not self.target:
            own = corpus.take_segments(np.arange(self.target.segment_count))
            corpus = replace(own, keys=self.target.keys, texts=self.target.texts, name=self.target.name)
        return model, corpus, projector


def _annotated(source: Corpus, columns: Sequence[str], runtime: Runtime) -> Corpus:
    """An English source gets what it lacks of the columns, and a tree, which improves its links."""
    own = columns_of(source)
    if foreign := foreign_labels(source):
        runtime.progress.note(
            f"{source.name} has labels that are not UD's ({', '.join(foreign[:8])}); expect worse results"
        )
    elif {"upos", "head", *columns}.intersection(COLUMNS).difference(own) and is_english(source):
        return english_model().apply(source, runtime)
    return source


def _vouched(source: Source, guidance: Guidance) -> Source:
    """Make certain the links that the user's own links or word list confirm, and no others."""
    links, (words, targets) = source.links, source.ends
    weights = np.minimum(links.weight, _SUREST_LINK)
    if listed_pairs := {(fold(ours), fold(theirs)) for ours, theirs in guidance.word_list}:
        likely = np.flatnonzero(weights > 0.5)
        spelled = (
            form.map(fold).take(end[likely]).strings()
            for form, end in ((source.corpus.form, words), (source.text.target.form, targets))
        )
        weights[likely[np.fromiter((pair in listed_pairs for pair in zip(*spelled, strict=True)), bool)]] = 1
    links = replace(links, weight=weights)
    return replace(
        source, links=links if guidance.known_links is None else merged(links, guidance.known_links.above(1))
    )


def _note_pairing(text: ParallelText, runtime: Runtime) -> None:
    sources, targets = map(len, text.unpaired())
    if targets == np.count_nonzero(np.diff(text.target.segment_offsets)):
        raise InputError(text.source.name, f"has no words opposite any segment of {text.target.name}")
    if sources or targets:
        runtime.progress.note(
            f"Paired {len(text):,} segments by {text.paired_by}. "
            f"Left without a translation: {targets:,} in {text.target.name}, {sources:,} in {text.source.name}."
        )
