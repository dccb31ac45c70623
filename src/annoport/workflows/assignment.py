"""What a job is asked to do: its inputs, all read and checked before any long work begins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..annotation import Curriculum
from ..annotation.encoded import EncoderUse
from ..corpus import Corpus, ParallelText, Text
from ..corpus.layers import BUILT_IN_LAYERS, COLUMN_LAYERS, ENTITIES, given
from ..learning.weights import Prior
from ..pairing import merged_target, pair, pair_segments, parallel_text
from ..projection import Rules
from ..runtime import PathLike, Runtime
from ..workspace import with_corrections
from .inputs import Reader, TextLike, listed
from .knowledge import Knowledge
from .settings import Settings
from .sources import LAYERS, choose_columns, split_source
from .target import Target

_LEAST_TAUGHT = 1000


@dataclass(frozen=True, eq=False)
class Assignment:
    target: Target
    texts: Sequence[ParallelText]  # Each source beside the target.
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
    ) -> "Assignment":
        """`also` is a layer to add to those named, or to the usual ones. Raw English may follow by `with_source`."""
        text, contents = reader.read_all(target, sources)
        pairings = [pair_segments(content, text) for content in contents]
        annotated, layers = [*contents, *[Text([])] * english_to_come], layers and listed(layers)
        if also:
            usual = set(choose_columns(annotated, None) if layers is None and annotated else ())
            layers = [*(layers or (name for name, needed in LAYERS.items() if usual.issuperset(needed))), also]
        columns = choose_columns(annotated, layers)
        settings.check_apply_to(columns, bool(knowledge.usual_numbers))

        word_tags, allowed = knowledge.read_word_tags(reader.encoding), knowledge.read_labels(reader.encoding)
        prepared = Target.prepare(text, columns, knowledge, reader, runtime, overwrite=overwrite)
        corpus, pairings = merged_target(prepared.corpus, pairings)
        corpus = with_corrections(corpus, folder, runtime.progress)
        curriculum = Curriculum(
            labels=[column for column in columns if column not in BUILT_IN_LAYERS],
            word_tags=word_tags,
            only=[*columns, *([] if layers else _taught([corpus, *prepared.gold]))],
            relations=settings.relations,
            argument_prior=Prior(settings.prior, settings.cutoff),
            without=settings.without,
            usual_numbers=[Reader(encoding=reader.encoding).annotated(part) for part in knowledge.usual_numbers],
            encoder=encoder,
        )
        texts = [
            parallel_text(split_source(content, reader), corpus, pairing)
            for content, pairing in zip(contents, pairings, strict=True)
        ]
        rules = Rules(settings.relations, settings.consensus, settings.number_by_rule)
        return cls(
            replace(prepared, corpus=corpus), texts, columns, curriculum, allowed, rules, knowledge, reader, folder
        )

    def with_source(self, source: Text | Corpus, knowledge: Knowledge) -> "Assignment":
        text = pair(split_source(source, self.reader), self.target.corpus)
        return replace(self, texts=[*self.texts, text], knowledge=knowledge)


def _taught(parts: Sequence[Corpus]) -> list[str]:
    """The layers that the user's own annotation has enough of to learn, even if no source has them."""
    layers = (*COLUMN_LAYERS, ENTITIES)
    return [layer for layer in layers if sum(given(part, layer).sum() for part in parts) >= _LEAST_TAUGHT]
