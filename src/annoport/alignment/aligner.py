"""The trained word aligner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..corpus import Corpus, Links, ParallelText
from ..formats.model_file import State, read_model, write_model
from ..neural.encoder import Encoder
from ..runtime import PathLike, Runtime
from ..runtime.arrays import Ints
from .bitext import Bitext, Side
from .classifier import Classifier, encoder_classifier, shipped_classifier
from .comparison import Comparison
from .guidance import Guidance, Segments, check_links_fit, paired_words, training_text
from .lattice import fill_lattice
from .linksets import accumulated, merged, pair_scores, take_pairs, without_links
from .pairs import AlignedPair
from .statistics import Statistics
from .training import LARGE, QUICK, SMALL, Pass, classified_links, distinct_pieces, estimate, plan
from .vocabulary import Vocabulary

LEAST = 0.02  # Weaker links are not reported.
THRESHOLD = 0.45
_KIND, _VERSION = "alignment", 1
_WIDEST_BEAM = 3e-3


@dataclass(frozen=True, eq=False, repr=False)
class Aligner:
    """A pair's links depend on the model and the pair alone, so a saved model repeats its training output."""

    source: Vocabulary
    target: Vocabulary
    statistics: Statistics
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
        runtime = runtime or Runtime()
        *sides, known = training_text(text, guidance or Guidance())
        source, target = (Vocabulary.of_text(*side) for side in sides)
        comparison = Comparison.learn(text, encoder, runtime) if encoder else None
        bitext = _compared(bitext_of((source, target), sides, known), text, comparison, runtime)
        pieces = distinct_pieces(bitext, runtime)
        cells = int(bitext.cells(pieces).sum())
        careful = thorough or comparison is not None or (cells <= SMALL and not quick)
        classifier = shipped_classifier("deep" if careful or (cells <= LARGE and not quick) else "light")
        passes = QUICK if quick and cells <= 2 * SMALL else plan(cells, classifier if careful else None)
        statistics = estimate(bitext, pieces, passes, (source.unit_count, target.unit_count), runtime)
        beam = min(passes[-1].beam or 1, _WIDEST_BEAM)
        return cls(source, target, statistics, encoder_classifier() if comparison else classifier, beam, comparison)

    def apply(self, text: ParallelText, runtime: Runtime | None = None, known_links: Links | None = None) -> Links:
        """Every link with a probability of at least 0.02, with an entry for each pair."""
        return accumulated(self.apply_in_parts(text, runtime, known_links))

    def apply_in_parts(
        self, text: ParallelText, runtime: Runtime | None = None, known_links: Links | None = None
    ) -> Iterator[Links]:
        """As `apply`, for a run of pairs at a time."""
        if known_links is not None:
            check_links_fit(known_links, text)
        runtime = runtime or Runtime()
        bitext = bitext_of((self.source, self.target), paired_words(text), known_links)
        bitext = _compared(bitext, text, self.comparison, runtime)

        def link(run: tuple[int, int]) -> Links:
            links = self._links(bitext, *run)
            return links if known_links is None else merged(links, take_pairs(known_links, np.arange(*run)).above(1))

        return runtime.map(link, bitext.runs(), "Aligning")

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
            bitext = _compared(bitext, text, self.comparison, Runtime())
        links = self._links(bitext, 0, 1)
        score = pair_scores(links, sides[0].offsets[1:], sides[1].offsets[1:])[0]
        return AlignedPair.of(words[0], words[1], links.above(threshold), 0, score)

    def with_hints(self, text: ParallelText, runtime: Runtime, guidance: Guidance) -> "Aligner":
        """Train a little further on the same text and guidance, now with other known links."""
        *sides, known = training_text(text, guidance)
        bitext = _compared(bitext_of((self.source, self.target), sides, known), text, self.comparison, runtime)
        passes = [Pass(1, self.beam, 0.01, shipped_classifier("deep") if self.comparison else self.classifier)]
        units = self.source.unit_count, self.target.unit_count
        statistics = estimate(bitext, distinct_pieces(bitext, runtime), passes, units, runtime, self.statistics)
        return replace(self, statistics=statistics)

    def save(self, path: PathLike) -> None:
        parts = {name: getattr(self, name).state() for name in ("source", "target", "statistics", "classifier")}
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
            return cls(source, target, statistics, classifier, beam, comparison)

        return read_model(path, _KIND, _VERSION, restore)

    def __repr__(self) -> str:
        return f"<Aligner of {len(self.source.words)} source and {len(self.target.words)} target words>"

    def _links(self, bitext: Bitext, first: int, last: int) -> Links:
        """The links of a run of pairs."""
        bounds = np.searchsorted(bitext.pair, np.arange(first, last + 1))
        pieces: Ints = np.arange(bounds[0], bounds[-1])
        if not len(pieces):
            return without_links(last - first)
        parts = []
        for shard in bitext.shards(pieces, 2):  # More than one only if a pair is very long.
            lattice = fill_lattice(bitext.batch(shard), self.statistics, self.beam, count_jumps=False)
            parts.append(bitext.in_pairs(shard, classified_links(lattice, self.statistics, self.classifier, LEAST)))
        links = parts[0] if len(parts) == 1 else Links.concatenate(parts)
        return replace(links, offsets=links.offsets[bounds - bounds[0]])


def _compared(bitext: Bitext, text: ParallelText, comparison: Comparison | None, runtime: Runtime) -> Bitext:
    return replace(bitext, similarities=comparison.similarities(text, bitext, runtime)) if comparison else bitext


def bitext_of(vocabularies: Sequence[Vocabulary], sides: Sequence[Segments], known: Links | None) -> Bitext:
    source, target = (
        Side(*vocabulary.describe_text(side.form, side.upos), side.offsets, vocabulary.nested)
        for vocabulary, side in zip(vocabularies, sides, strict=True)
    )
    return Bitext.of(source, target, known)
