"""The trained translator."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from ..corpus import Corpus
from ..formats.model_file import State, read_model, require, require_array, write_model
from ..runtime import AnnoportError, PathLike, Runtime, shard_ranges
from ..runtime.arrays import Bools, Floats
from .advice import FIRM, LITERAL, Adviser, Offer
from .decoder import BATCH, BEAM, DISTORTION_LIMIT, Decoder, limits_of
from .literals import find_literals
from .markup import Mark, markup_error
from .reading import Reading, cut_long_sentences, spoken_units
from .results import Assembly, Draft, Translation, drafts_of
from .text import Source, Vocabulary
from .word_order import MAX_UNITS
from .writing import Writing

_KIND, _VERSION = "translation", 1
MAX_BEAM = MAX_NBEST = 1000


def check_search(beam: int, distortion_limit: int, nbest: int) -> None:
    for name, value, least, most in (
        ("the beam", beam, 1, MAX_BEAM),
        ("the n-best size", nbest, 1, MAX_NBEST),
        ("the distortion limit", distortion_limit, 0, MAX_UNITS),
    ):
        if not least <= value <= most:
            raise AnnoportError(f"{name} must be from {least} to {most}, not {value}")


@dataclass(frozen=True, eq=False, repr=False)
class Translator:
    reading: Reading
    vocabulary: Vocabulary  # Of the source.
    decoder: Decoder
    weights: Floats  # Of `decoder.features`.
    writing: Writing

    def translate(
        self,
        text: Corpus,
        runtime: Runtime | None = None,
        *,
        marks: Sequence[Mark] = (),
        nbest: int = 1,
        beam: int = BEAM,
        distortion_limit: int = DISTORTION_LIMIT,
        tokenized: bool = False,
    ) -> list[Translation]:
        """A translation of each segment. `marks` count words of the text. If `tokenized`, words stay apart."""
        check_search(beam, distortion_limit, nbest)
        source, opens, offers = self._pieces(text, marks)
        closes, limits = np.roll(opens, -1), limits_of(beam, distortion_limit, nbest)
        offered_in = [offer.sentence for offer in offers]

        def work(shard: tuple[int, int]) -> list[list[Draft]]:
            first, last = shard
            part = source.take(np.arange(first, last))
            own = offers[bisect_left(offered_in, first) : bisect_left(offered_in, last)]
            marked = [offer._replace(sentence=offer.sentence - first) for offer in own]
            batch = self.decoder.prepare(part, self.writing.pieces, marked, (opens[first:last], closes[first:last]))
            found = self.decoder.decode(batch, self.weights, limits, nbest)
            return drafts_of(found, batch, part, self.decoder.vocabulary, self.writing, self.weights)

        shards = shard_ranges(source.offsets, BATCH)
        drafts: Iterator[list[Draft]] = chain.from_iterable((runtime or Runtime()).map(work, shards, "Translating"))
        assembly = Assembly(self.writing, self.decoder.features, tokenized, nbest)
        words, bounds = text.form.strings(), text.segment_word_offsets.tolist()
        sizes = np.diff(np.searchsorted(source.word_of[source.offsets[:-1]], bounds)).tolist()
        translations = [
            assembly.translation(list(islice(drafts, size)), words[first:last], first)
            for size, first, last in zip(sizes, bounds, bounds[1:], strict=False)
        ]
        next(drafts, None)  # Lets the stage end.
        return translations

    def save(self, path: PathLike) -> None:
        state = {name: getattr(self, name).state() for name in ("reading", "decoder", "writing")} | {
            "source": self.vocabulary.words,
            "target": self.decoder.vocabulary.words,
            "advisers": {name: adviser.state() for name, adviser in self.decoder.advisers.items()},
            "weights": dict(zip(self.decoder.features, self.weights.tolist(), strict=True)),
        }
        write_model(path, _KIND, _VERSION, state)

    @classmethod
    def load(cls, path: PathLike) -> "Translator":
        def restore(state: State) -> Translator:
            source, target = Vocabulary.restore(state["source"]), Vocabulary.restore(state["target"])
            advisers = {name: _restore_adviser(name, own, source, target) for name, own in state["advisers"].items()}
            decoder = Decoder.restore(state["decoder"], source, target, advisers)
            weights = np.array([float(state["weights"][name]) for name in decoder.features])
            require_array(weights, np.float64, None)
            return cls(Reading.restore(state["reading"]), source, decoder, weights, Writing.restore(state["writing"]))

        return read_model(path, _KIND, _VERSION, restore, mapped=True)

    def __repr__(self) -> str:
        return f"<Translator of {len(self.decoder.table)} phrase pairs>"

    def _pieces(self, text: Corpus, marks: Sequence[Mark]) -> tuple[Source, Bools, list[Offer]]:
        """What the decoder takes one at a time, whether each opens a sentence, and the marks as offers for them."""
        marked, inside = np.zeros((2, text.word_count + 1), bool)
        for mark in marks:
            marked[mark.start : mark.stop] = inside[mark.start + 1 : mark.stop] = True
        literals = [literal for literal in find_literals(text) if not marked[literal[0] : literal[1]].any()]
        for start, stop, _ in literals:
            marked[start:stop] = True
        bounds = text.sentence_offsets[~inside[text.sentence_offsets]]
        source = self.reading.source(text, bounds, self.vocabulary)[0]
        if self.reading.speech:
            source = source.keep(spoken_units(source) | marked[source.word_of])
        wanted = [(mark.start, mark.stop, *own, FIRM) for mark in marks for own in mark.translations]
        wanted += [(*literal, 1.0, LITERAL) for literal in literals]
        spans = np.searchsorted(source.word_of, [own[:2] for own in wanted]).tolist()
        held = np.zeros(len(source.ids), bool)
        for start, stop in spans:
            held[start : stop - 1] = True
        offsets, offers = cut_long_sentences(source, held), []
        for (word, _, spelling, probability, force), (start, stop) in zip(wanted, spans, strict=True):
            piece = int(np.searchsorted(offsets, start, "right")) - 1
            base = int(offsets[piece])
            if stop <= offsets[piece + 1]:
                offers.append(Offer(piece, start - base, stop - base, spelling, probability, force))
            elif force == FIRM:
                segment = int(np.searchsorted(text.segment_word_offsets, word, "right")) - 1
                raise markup_error(text, segment, f"a tag holds over {MAX_UNITS} words or pieces; mark less")
        return replace(source, offsets=offsets), np.isin(offsets[:-1], source.offsets), sorted(offers)


def _restore_adviser(name: str, state: State, source: Vocabulary, target: Vocabulary) -> Adviser:
    # Imported here, so that a model without them need not wait for their libraries.
    if name == "senses":
        from .senses import SenseAdviser

        return SenseAdviser.restore(state, source, target)
    require(name == "names", "an adviser is unknown")
    from .names import NameAdviser

    return NameAdviser.restore(state, source, target)
