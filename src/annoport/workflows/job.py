"""The work that `transfer` and `project` share: from texts as given to a target with linked, annotated sources."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np

from ..alignment import Guidance, link_posteriors
from ..alignment.guidance import check_links_fit
from ..alignment.linksets import merged
from ..annotation import Curriculum, Model, Tokenizer, Vocabulary, train_components
from ..annotation.encoded import EncoderUse
from ..corpus import Corpus, Links, ParallelText, Text
from ..corpus.column import fold
from ..corpus.layers import ARGUMENTS, COLUMN_LAYERS, ENTITIES, given
from ..corpus.universal import UPOS_TAGS, foreign_labels
from ..formats import pharaoh
from ..learning.weights import Prior
from ..pairing import pair_segments
from ..projection import Projector, Rules, Source, realigned
from ..runtime import AnnoportError, InputError, PathLike, Runtime
from ..workspace import corrected_links, with_corrections
from .align import read_guidance
from .inputs import Reader, TextLike, listed
from .knowledge import Knowledge
from .relearning import Learned
from .settings import Settings
from .sources import COLUMNS, choose_columns, english_model, is_english, source_names
from .target import Target

Sources: TypeAlias = PathLike | Text | Corpus | Sequence[TextLike]
_SUREST_LINK = 0.999
_LEAST_TAUGHT = 1000
_COMPLETE = 0.95


class Lesson(NamedTuple):
    corpus: Corpus  # The target, followed by the gold sentences that are not in it.
    vocabulary: Vocabulary
    projector: Projector


@dataclass(frozen=True, eq=False)
class Job:
    target: Target
    sources: Sequence[Source]
    pairings: Sequence[ParallelText]  # As read, with the source segments that were then left out.
    columns: Sequence[str]
    curriculum: Curriculum
    allowed_labels: Sequence[str]
    rules: Rules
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
        settings: Settings,
        links: Sequence[PathLike | Links] = (),
        encoder: EncoderUse | None = None,
        overwrite: bool = False,
        folder: PathLike | None = None,
        check_columns: Callable[[Sequence[str]], object] | None = None,
    ) -> "Job":
        """Every input is read and checked before the sources are annotated and aligned.

        Corrections that were made in `folder` are put into the target and its links.
        """
        if not (sources or layers) or len(links) not in (0, len(sources)):
            raise AnnoportError(
                f"found {len(sources)} sources and {len(links)} files of links; "
                "give one source or more, and links for each or for none"
            )
        by_extension = replace(reader, format=None)
        text, contents = reader.read_all(target, sources)
        pairings = [pair_segments(content, text) for content in contents]
        columns = choose_columns(contents, layers and listed(layers))
        settings.check_apply_to(columns, bool(knowledge.usual_numbers))
        if check_columns:
            check_columns(columns)
        given_links = [item if isinstance(item, Links) else pharaoh.read(item, reader.encoding) for item in links]

        word_tags, allowed = knowledge.read_word_tags(reader.encoding), knowledge.read_labels(reader.encoding)
        prepared = Target.prepare(text, columns, knowledge, reader, runtime, overwrite=overwrite)
        corpus = with_corrections(prepared.corpus, folder, runtime.progress)
        prepared = replace(prepared, corpus=corpus)
        named = [column for column in columns if column not in (*COLUMN_LAYERS, ENTITIES, ARGUMENTS)]
        taught = [] if layers else _taught([corpus, *prepared.gold])
        curriculum = Curriculum(
            *(named, word_tags, [*columns, *taught]),
            *(settings.relations, Prior(settings.prior, settings.cutoff), settings.without),
            [by_extension.annotated(part) for part in knowledge.usual_numbers],
            encoder,
        )
        rules = Rules(settings.relations, settings.consensus, settings.number_by_rule)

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
            split_target=lambda content: reader.words(content, prepared.tokenizer),
        )

        as_read, texts = texts, [parallel.without_spare_source() for parallel in texts]
        texts = [replace(parallel, source=_annotated(parallel.source, columns, runtime)) for parallel in texts]
        tags = set(allowed).intersection(UPOS_TAGS)
        if (
            tags
            and "upos" in columns
            and texts
            and not any(tags.intersection(one.source.upos.values()) for one in texts)
        ):
            raise AnnoportError("no source has any of the tags that --labels lists; list more, or none")
        found_links = given_links or link_posteriors(texts, runtime, guidance, encoder.encoder if encoder else None)
        linked = [Source(*parts) for parts in zip(source_names(contents), texts, found_links, strict=True)]
        linked = linked if links else [_vouched(source, help_) for source, help_ in zip(linked, guidance, strict=True)]
        linked = [replace(source, links=corrected_links(source, folder)) for source in linked]
        return cls(prepared, linked, as_read, columns, curriculum, allowed, rules, bool(links))

    def learn(self, runtime: Runtime, induced_tags: int | None = None) -> Learned:
        if self.target.is_draft:
            advice = "To predict them again, give the plain text as the target and this file as --gold."
            runtime.progress.note(f"{self.target.corpus.name} is a draft, and its values are kept. {advice}")
        return self.learn_from(self.lesson(runtime, induced_tags), runtime)

    def lesson(self, runtime: Runtime, induced_tags: int | None = None) -> Lesson:
        training = Corpus.concatenate([self.target.corpus, *self.target.gold])
        vocabulary = Vocabulary.train(training, self.target.raw, runtime, induced_tags)
        sources = [replace(source, text=replace(source.text, target=training)) for source in self.sources]
        if sources and not self.links_given:
            descriptions = vocabulary.descriptions(training)
            sources = [realigned(source, descriptions, runtime) if source.has("head") else source for source in sources]
        return Lesson(training, vocabulary, Projector(sources, self.columns, self.allowed_labels, self.rules))

    def learn_from(self, lesson: Lesson, runtime: Runtime) -> Learned:
        (training, vocabulary, projector), target = lesson, self.target.corpus
        components, corpus = train_components(training, vocabulary, projector, self.curriculum, runtime)
        model = Model(self.target.tokenizer or Tokenizer.train(training, runtime), vocabulary, components)
        if self.target.is_draft:
            # Values from an earlier draft were soft evidence in training, but in the result they are kept.
            corpus = model.apply(training, runtime, projector)
        if self.target.gold:
            own = corpus.take_segments(np.arange(target.segment_count))
            corpus = replace(own, keys=target.keys, texts=target.texts, name=target.name)
        return Learned(model, corpus, projector)


def _taught(parts: Sequence[Corpus]) -> list[str]:
    """The layers that the user's own annotation has enough of to learn, even if no source has them."""
    layers = (*COLUMN_LAYERS, ENTITIES)
    return [layer for layer in layers if sum(given(part, layer).sum() for part in parts) >= _LEAST_TAUGHT]


def _annotated(source: Corpus, columns: Sequence[str], runtime: Runtime) -> Corpus:
    """An English source gets what it lacks of the columns, and a tree, which improves its links."""
    coverage = {column: given(source, column).mean() for column in COLUMNS if column in ("upos", "head", *columns)}
    if foreign := foreign_labels(source):
        listing = ", ".join(foreign[:8])
        runtime.progress.note(f"{source.name} has labels that are not UD's ({listing}); expect worse results")
    elif min(coverage.values()) < _COMPLETE and is_english(source):
        return english_model().apply(source, runtime)
    if sparse := [f"{column} for {share:.0%}" for column, share in coverage.items() if 0 < share < 0.5]:
        runtime.progress.note(f"{source.name} has {', '.join(sparse)} of its words; `annotate` can fill the gaps")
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
