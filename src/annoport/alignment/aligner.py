"""The trained word aligner."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..corpus import Corpus, Links, ParallelText
from ..formats.model_file import State, read_model, write_model
from ..neural.encoder import Encoder
from ..runtime import PathLike, Runtime
from ..runtime.arrays import Ints
from .bitext import Bitext, Side
from .blocks import Blocks, in_blocks
from .classifier import Classifier, encoder_classifier, shipped_classifier
from .comparison import Comparison
from .decoding import THRESHOLD, Decoder, Found, Run, Selection, decode, runs_of
from .guidance import Guidance, Part, TrainingText, check_links_fit
from .linksets import accumulated
from .own_links import Ledger, Memory, OwnLinks
from .pairs import AlignedPair
from .similarity import Similarities
from .statistics import Statistics
from .training import LARGE, QUICK, SMALL, Material, Pass, estimate, plan
from .vocabulary import Census, Vocabulary

_KIND, _VERSION = "alignment", 1
_WIDEST_BEAM = 3e-3


@dataclass(frozen=True, eq=False, repr=False)
class Aligner:
    """A pair's links depend on the model and the pair alone.

    A model remembers the pairs of its training text's first block, so for those it repeats its training output.
    """

    source: Vocabulary
    target: Vocabulary
    statistics: Statistics
    memory: Memory
    classifier: Classifier
    beam: float
    comparison: Comparison | None = None

    @classmethod
    def train(
        cls,
        text: ParallelText,
        runtime: Runtime | None = None,
        guidance: Guidance | None = None,
        *,
        thorough: bool = False,
        quick: bool = False,
        encoder: Encoder | None = None,
    ) -> "Aligner":
        """Learn from a text. If `thorough`, a large text gets the care that a small one always does.

        If `quick`, even a small text gets only a few light passes. An `encoder` is used as far as it proves to know
        the languages.
        """
        blocks, runtime = in_blocks(text), runtime or Runtime()
        return train(blocks, runtime, guidance or Guidance(), thorough=thorough, quick=quick, encoder=encoder).aligner

    def apply(self, text: ParallelText, runtime: Runtime | None = None, known_links: Links | None = None) -> Links:
        """Every link with a probability of at least 0.02, with an entry for each pair."""
        found = self.stream(in_blocks(text), runtime or Runtime(), Selection(), known_links)
        return accumulated(part.links for part in found)

    def stream(
        self, blocks: Blocks, runtime: Runtime, selection: Selection, known_links: Links | None = None
    ) -> Iterator[Found]:
        """The selected links of one run of pairs after another."""
        if known_links is not None:
            check_links_fit(known_links, blocks)

        def runs() -> Iterator[Run]:
            for text, known in zip(blocks.texts, blocks.cut(known_links), strict=True):
                bitext = bitext_of((self.source, self.target), Part.of(text, known), self.comparison, runtime)
                cells = int(bitext.cells(np.arange(len(bitext))).sum()) * len(blocks) // max(len(text), 1)
                yield from runs_of(bitext, len(text), known, partial(self._recall, bitext), cells)

        return _decoded(self, runs(), len(blocks), runtime, selection)

    def align_pair(
        self, source: str | Sequence[str], target: str | Sequence[str], threshold: float = THRESHOLD
    ) -> AlignedPair:
        """Align two lists of words, or two strings that have spaces between their words."""
        words = [side.split() if isinstance(side, str) else list(side) for side in (source, target)]
        sides = [
            Side(
                vocabulary.describe(side),
                np.arange(len(side), dtype=np.int32),
                np.array([0, len(side)]),
                vocabulary.nested,
            )
            for vocabulary, side in zip((self.source, self.target), words, strict=True)
        ]
        bitext = Bitext.of(sides[0], sides[1])
        if self.comparison:
            only = np.zeros(1, np.int64)
            text = ParallelText(Corpus.of_words(words[:1]), Corpus.of_words(words[1:]), only, only)
            bitext = replace(bitext, similarities=self.comparison.similarities(text, bitext, Runtime()))
        (run,) = runs_of(bitext, 1, None, partial(self._recall, bitext), 0)
        links, scores = decode(Decoder(self.statistics, self.classifier, self.beam, Selection(threshold)), run)
        return AlignedPair.of(words[0], words[1], links, 0, scores[0])

    def with_hints(self, text: ParallelText, runtime: Runtime, guidance: Guidance) -> "Aligner":
        """Train a little further on the same text and guidance, now with other known links."""
        parts = TrainingText(in_blocks(text), guidance)
        material = Material(bitext_of((self.source, self.target), part, self.comparison, runtime) for part in parts)
        passes = [Pass(1, self.beam, 0.01, shipped_classifier("deep") if self.comparison else self.classifier)]
        units = self.source.unit_count, self.target.unit_count
        statistics, ledger = estimate(material, passes, units, runtime, (self.statistics, self.memory))
        return replace(self, statistics=statistics, memory=material.memory(ledger))

    def save(self, path: PathLike) -> None:
        parts = {name: getattr(self, name).state() for name in ("source", "target", "statistics", "classifier")}
        parts["statistics"] |= self.memory.state()
        parts |= {"comparison": self.comparison.state()} if self.comparison else {}
        write_model(path, _KIND, _VERSION, parts | {"beam": self.beam})

    @classmethod
    def load(cls, path: PathLike) -> "Aligner":
        def restore(state: State) -> Aligner:
            source, target = Vocabulary.restore(state["source"]), Vocabulary.restore(state["target"])
            statistics = Statistics.restore(state["statistics"], (source.unit_count, target.unit_count))
            beam = min(max(1e-6, float(state["beam"])), _WIDEST_BEAM)
            comparison = Comparison.restore(state["comparison"]) if "comparison" in state else None
            classifier = Classifier.restore(state["classifier"], with_encoder=comparison is not None)
            return cls(source, target, statistics, Memory.restore(state["statistics"]), classifier, beam, comparison)

        return read_model(path, _KIND, _VERSION, restore)

    def __repr__(self) -> str:
        return f"<Aligner of {len(self.source.words)} source and {len(self.target.words)} target words>"

    def _recall(self, bitext: Bitext, pieces: Ints) -> OwnLinks:
        return self.memory.recall(bitext.fingerprints(pieces))


class Training(NamedTuple):
    """An aligner, with the text that it has just learned from and what each piece gave to its counts."""

    aligner: Aligner
    blocks: Blocks
    known_links: Links | None
    material: Material
    ledger: Ledger

    def stream(self, runtime: Runtime, selection: Selection) -> Iterator[Found]:
        """As `Aligner.stream`, but every pair is judged without its own counts, remembered by the model or not."""

        def recall(numbers: Ints, pieces: Ints) -> OwnLinks:
            return self.ledger.recall(numbers[pieces])

        def runs() -> Iterator[Run]:
            sizes, known = self.blocks.sizes, self.blocks.cut(self.known_links)
            for pairs, links, (bitext, numbers, _) in zip(sizes, known, self.material, strict=False):
                yield from runs_of(bitext, pairs, links, partial(recall, numbers), self.material.cells)

        return _decoded(self.aligner, runs(), len(self.blocks), runtime, selection)


def train(
    blocks: Blocks,
    runtime: Runtime,
    guidance: Guidance,
    *,
    thorough: bool = False,
    quick: bool = False,
    encoder: Encoder | None = None,
) -> Training:
    """See `Aligner.train`."""
    parts = TrainingText(blocks, guidance)
    source, target = vocabularies_of(parts)
    comparison = Comparison.learn(blocks.texts[0], encoder, runtime) if encoder else None
    material = Material(bitext_of((source, target), part, comparison, runtime) for part in parts)
    cells = material.cells
    careful = thorough or comparison is not None or (cells <= SMALL and not quick)
    classifier = shipped_classifier("deep" if careful or (cells <= LARGE and not quick) else "light")
    passes = QUICK if quick and cells <= 2 * SMALL else plan(cells, classifier if careful else None)
    statistics, ledger = estimate(material, passes, (source.unit_count, target.unit_count), runtime)
    beam = min(passes[-1].beam or 1, _WIDEST_BEAM)
    classifier = encoder_classifier() if comparison else classifier
    aligner = Aligner(source, target, statistics, material.memory(ledger), classifier, beam, comparison)
    return Training(aligner, blocks, guidance.known_links, material, ledger)


def vocabularies_of(parts: Iterable[Part]) -> tuple[Vocabulary, Vocabulary]:
    source, target = Census(), Census()
    for part in parts:
        source.add(*part.source)
        target.add(*part.target)
    return source.vocabulary(), target.vocabulary()


def bitext_of(
    vocabularies: Sequence[Vocabulary], part: Part, comparison: Comparison | None = None, runtime: Runtime | None = None
) -> Bitext:
    source, target = (
        Side(*vocabulary.describe_text(side.form, side.upos), side.offsets, vocabulary.nested)
        for vocabulary, side in zip(vocabularies, (part.source, part.target), strict=True)
    )
    bitext = Bitext.of(source, target, part.known_links)
    if comparison is None:
        return bitext
    if part.text is None:
        return replace(bitext, similarities=Similarities.of([], comparison.gauge.trust))
    return replace(bitext, similarities=comparison.similarities(part.text, bitext, runtime or Runtime()))


def _decoded(
    aligner: Aligner, runs: Iterator[Run], pairs: int, runtime: Runtime, selection: Selection
) -> Iterator[Found]:
    decoder = Decoder(aligner.statistics, aligner.classifier, aligner.beam, selection)
    with runtime.stage("Aligning", pairs) as advance:
        for found in runtime.spread(decode, decoder, runs):
            advance(len(found.links))
            yield found
