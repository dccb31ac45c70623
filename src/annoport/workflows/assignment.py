"""What a job is asked to do: its inputs, all read and checked before any long work begins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..annotation.encoded import EncoderUse
from ..annotation.training import Curriculum
from ..corpus import Corpus, ParallelText, Text
from ..corpus.layers import BUILT_IN_LAYERS, COLUMN_LAYERS, ENTITIES, given
from ..learning.weights import Prior
from ..pairing import Pairing, merged_target, pair, pair_segments, parallel_text
from ..pairing.drift import Stretch, repair_drift
from ..pairing.layout import by_sentence, in_paragraphs
from ..pairing.sentences import align_sentences
from ..projection import Rules
from ..runtime import AnnoportError, PathLike, Runtime
from ..workspace import with_corrections
from .inputs import Reader, TextLike, listed
from .knowledge import Knowledge
from .pair import running_text
from .settings import Settings
from .sources import LAYERS, choose_columns, split_source
from .target import Target

_LEAST_TAUGHT = 1000
_NAMED_STRETCHES = 3


@dataclass(frozen=True, eq=False)
class Assignment:
    target: Target
    texts: Sequence[ParallelText]  # Each source beside the target.
    drift: Sequence[Sequence[Stretch]]  # For each source, where it was out of step.
    columns: Sequence[str]
    curriculum: Curriculum
    allowed_labels: Sequence[str]
    rules: Rules
    knowledge: Knowledge
    reader: Reader
    folder: PathLike | None  # Corrections that were made there are put into the target and its links.

    @classmethod
    def read(
        cls,
        target: TextLike,
        sources: Sequence[TextLike],
        reader: Reader,
        runtime: Runtime,
        *,
        layers: Sequence[str] | None,
        knowledge: Knowledge,
        settings: Settings,
        encoder: EncoderUse | None = None,
        overwrite: bool = False,
        folder: PathLike | None = None,
        also: str | None = None,
        english_to_come: bool = False,
        unaligned: bool = False,
        keep_pairs: bool = False,
        links_given: bool = False,
    ) -> "Assignment":
        """`also` is a layer to add to those named, or to the usual ones. Raw English may follow by `with_source`.

        `unaligned` texts are paired by aligning their sentences. Others have their drift repaired, unless the user
        asks to `keep_pairs`, or has links for them.
        """
        text, contents = reader.read_all(target, sources)
        has_links = [own != "" for own in (*knowledge.known_links, *[""] * len(contents))]
        if unaligned and (keep_pairs or links_given or any(has_links)):
            raise AnnoportError(
                "--unaligned makes new pairs, so it cannot go with --keep-pairs or with links; "
                "run `annoport pair --sides` first, and make the links for its output"
            )
        if unaligned:
            text, *contents = (running_text(own, reader) for own in (text, *contents))
        pairings = None if unaligned else [pair_segments(content, text) for content in contents]
        annotated, layers = [*contents, *[Text([])] * english_to_come], layers and listed(layers)
        if also:
            usual = set(choose_columns(annotated, None) if layers is None and annotated else ())
            layers = [*(layers or (name for name, needed in LAYERS.items() if usual.issuperset(needed))), also]
        columns = choose_columns(annotated, layers)
        settings.check_apply_to(columns, bool(knowledge.usual_numbers))

        word_tags, allowed = knowledge.read_word_tags(reader.encoding), knowledge.read_labels(reader.encoding)
        prepared = Target.prepare(text, columns, knowledge, reader, runtime, overwrite=overwrite)
        corpus, texts = _paired(prepared.corpus, [split_source(own, reader) for own in contents], pairings, runtime)
        as_paired = unaligned or keep_pairs or links_given
        mended = [
            (own, []) if as_paired or linked else _in_step(own, runtime)
            for own, linked in zip(texts, has_links, strict=False)
        ]
        # Corrections come last, so that every run has the same segments and pairs.
        corpus = with_corrections(corpus, folder, runtime.progress)
        curriculum = Curriculum(
            labels=[column for column in columns if column not in BUILT_IN_LAYERS],
            word_tags=word_tags,
            only=[*columns, *([] if layers else _taught([corpus, *prepared.gold]))],
            relations=settings.relations,
            argument_prior=Prior(settings.prior, settings.cutoff),
            without=settings.without,
            usual_numbers=[reader.for_other_files().annotated(part) for part in knowledge.usual_numbers],
            encoder=encoder,
        )
        texts, drift = [replace(own, target=corpus) for own, _ in mended], [stretches for _, stretches in mended]
        rules = Rules(settings.relations, settings.consensus, settings.number_by_rule)
        prepared = replace(prepared, corpus=corpus)
        return cls(prepared, texts, drift, columns, curriculum, allowed, rules, knowledge, reader, folder)

    def with_source(self, source: Text | Corpus, knowledge: Knowledge) -> "Assignment":
        text = pair(split_source(source, self.reader), self.target.corpus)
        return replace(self, texts=[*self.texts, text], drift=[*self.drift, []], knowledge=knowledge)


def _paired(
    target: Corpus, sources: Sequence[Corpus], pairings: Sequence[Pairing] | None, runtime: Runtime
) -> tuple[Corpus, list[ParallelText]]:
    """The target, merged wherever a source needs it, and each source beside it. No `pairings` means unaligned."""
    if pairings is None:
        if in_paragraphs([target, *sources]):
            target, *sources = map(by_sentence, (target, *sources))
        pairings = [Pairing(align_sentences(own, target, runtime).groups, "sentence alignment") for own in sources]
    target, pairings = merged_target(target, pairings)
    return target, [parallel_text(own, target, pairing) for own, pairing in zip(sources, pairings, strict=True)]


def _in_step(text: ParallelText, runtime: Runtime) -> tuple[ParallelText, list[Stretch]]:
    mended, stretches = repair_drift(text, runtime)
    names = f"{text.target.name} and {text.source.name}"
    if mended is not text:
        longest = sorted(stretches, key=lambda stretch: -stretch.pairs)[:_NAMED_STRETCHES]
        places = ", ".join(f"{stretch.first} to {stretch.last}" for stretch in longest)
        more = f" and {len(stretches) - len(longest):,} more places" * (len(stretches) > len(longest))
        repaired, left_out = sum(one.repaired for one in stretches), sum(one.left_out for one in stretches)
        runtime.progress.note(
            f"{names} are out of step at {places}{more}. Segments repaired: {repaired:,}; left out: {left_out:,}. "
            "--keep-pairs pairs them as given."
        )
    elif stretches:
        runtime.progress.note(f"{names} do not look like translations of each other. They are paired as given.")
    return mended, stretches


def _taught(parts: Sequence[Corpus]) -> list[str]:
    """The layers that the user's own annotation has enough of to learn, even if no source has them."""
    layers = (*COLUMN_LAYERS, ENTITIES)
    return [layer for layer in layers if sum(given(part, layer).sum() for part in parts) >= _LEAST_TAUGHT]
