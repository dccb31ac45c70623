"""The work that `transfer`, `project` and `bootstrap` share: linking annotated sources, and learning from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from ..alignment import Guidance, link_posteriors
from ..alignment.guidance import check_links_fit
from ..alignment.linksets import merged
from ..annotation import Model, Tokenizer, Vocabulary
from ..annotation.training import train_components
from ..corpus import Corpus, Links, ParallelText, Text
from ..corpus.column import fold
from ..corpus.universal import UPOS_TAGS
from ..formats.model_file import State
from ..projection import Projector, Source, realigned
from ..runtime import AnnoportError, InputError, PathLike, Runtime
from ..workspace import corrected_links
from ..workspace.stages import NOT_KEPT, Stages
from .align import read_guidance
from .assignment import Assignment
from .inputs import TextLike
from .link_files import read_links
from .relearning import Learned
from .sources import annotated_source, source_names, split_source

Sources: TypeAlias = PathLike | Text | Corpus | Sequence[TextLike]
_SUREST_LINK = 0.999


class Lesson(NamedTuple):
    corpus: Corpus  # The target's `training`, or that with more labels.
    vocabulary: Vocabulary
    projector: Projector


@dataclass(frozen=True, eq=False)
class Job:
    assignment: Assignment
    sources: Sequence[Source]
    links_given: bool
    stages: Stages

    @classmethod
    def prepare(
        cls, assignment: Assignment, runtime: Runtime, links: Sequence[PathLike | Links] = (), stages: Stages = NOT_KEPT
    ) -> "Job":
        """Annotate the sources and align them, unless their `links` are given."""
        texts, reader, knowledge = assignment.texts, assignment.reader, assignment.knowledge
        if len(links) not in (0, len(texts)):
            raise AnnoportError(f"found {len(texts)} sources and {len(links)} files of links; give each one, or none")
        for parallel in texts:
            _note_pairing(parallel, runtime)
        given_links = [
            read_links(one, reader, knowledge.link_base, text) for one, text in zip(links, texts, strict=False)
        ]
        guidance = read_guidance(
            texts,
            reader.for_other_files(),
            word_lists=knowledge.word_lists,
            known_links=knowledge.known_links,
            extra=knowledge.extra,
            link_base=knowledge.link_base,
            split_source=lambda content: split_source(content, reader),
            split_target=lambda content: reader.words(content, assignment.target.tokenizer),
        )

        wholes, columns = [parallel.source for parallel in texts], assignment.columns
        names, texts = source_names(wholes), [parallel.without_spare_source() for parallel in texts]
        texts = [
            replace(parallel, source=annotated_source(parallel.source, whole, name, columns, runtime, stages))
            for name, whole, parallel in zip(names, wholes, texts, strict=True)
        ]
        tags = set(assignment.allowed_labels).intersection(UPOS_TAGS) if texts and "upos" in columns else set()
        if tags and not any(tags.intersection(one.source.upos.values()) for one in texts):
            raise AnnoportError("no source has any of the tags that --labels lists; list more, or none")
        use = assignment.curriculum.encoder
        stages = stages.given(texts, guidance, use, runtime.seed)
        align = partial(link_posteriors, texts, runtime, guidance, use.encoder if use else None)
        found_links = given_links or _links_stage("word links", align, texts, stages)
        linked = [Source(*parts) for parts in zip(names, texts, found_links, strict=True)]
        linked = linked if links else [_vouched(source, help_) for source, help_ in zip(linked, guidance, strict=True)]
        linked = [replace(source, links=corrected_links(source, assignment.folder)) for source in linked]
        return cls(assignment, linked, bool(links), stages.given([source.links for source in linked]))

    def learn(self, runtime: Runtime, induced_tags: int | None = None) -> Learned:
        """What the target gives is kept, even if it is a draft."""
        if (target := self.assignment.target).is_draft:
            advice = "To predict them again, give the plain text as the target and this file as --gold."
            runtime.progress.note(f"{target.corpus.name} is a draft, and its values are kept. {advice}")
        asked = self.assignment
        stages = self.stages.given(
            *(target.corpus, target.gold, target.raw, induced_tags),
            *(asked.columns, asked.curriculum, asked.allowed_labels, asked.rules),
        )
        job = replace(
            self, assignment=replace(asked, curriculum=replace(asked.curriculum, stages=stages)), stages=stages
        )
        return job.learn_from(job.lesson(runtime, induced_tags), runtime, keep_drafts=target.is_draft)

    def lesson(self, runtime: Runtime, induced_tags: int | None = None) -> Lesson:
        asked, training = self.assignment, self.assignment.target.training
        learn_words = partial(Vocabulary.train, training, asked.target.raw, runtime, induced_tags)
        vocabulary = self.stages.run("word classes", learn_words, Vocabulary.state, Vocabulary.from_state)
        sources = [replace(source, text=replace(source.text, target=training)) for source in self.sources]
        if sources and not self.links_given:
            realign = partial(_realigned_links, sources, vocabulary, runtime)
            links = _links_stage("links by trees", realign, [source.text for source in sources], self.stages)
            sources = [replace(source, links=own) for source, own in zip(sources, links, strict=True)]
        return Lesson(training, vocabulary, Projector(sources, asked.columns, asked.allowed_labels, asked.rules))

    def learn_from(self, lesson: Lesson, runtime: Runtime, *, keep_drafts: bool = False) -> Learned:
        (training, vocabulary, projector), target = lesson, self.assignment.target
        components, corpus = train_components(training, vocabulary, projector, self.assignment.curriculum, runtime)
        model = Model(target.tokenizer or Tokenizer.train(training, runtime), vocabulary, components)
        if keep_drafts:  # In training they were only soft evidence.
            corpus = model.apply(training, runtime, projector)
        if target.gold:
            own = corpus.take_segments(np.arange(target.corpus.segment_count))
            corpus = replace(own, keys=target.corpus.keys, texts=target.corpus.texts, name=target.corpus.name)
        return Learned(model, corpus, projector)


def _links_stage(
    name: str, align: Callable[[], Sequence[Links]], texts: Sequence[ParallelText], stages: Stages
) -> Sequence[Links]:
    def restore(states: list[State]) -> Sequence[Links]:
        found = [Links(**state) for state in states]
        for links, text in zip(found, texts, strict=True):
            check_links_fit(links, text, name)
        return found

    return stages.run(name, align, lambda found: list(map(vars, found)), restore)


def _realigned_links(sources: Sequence[Source], vocabulary: Vocabulary, runtime: Runtime) -> list[Links]:
    descriptions = vocabulary.descriptions(sources[0].text.target)
    return [(realigned(source, descriptions, runtime) if source.has("head") else source).links for source in sources]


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
