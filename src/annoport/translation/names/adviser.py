"""What the decoder is offered for names, numbers, dates and unknown words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import ClassVar

import numpy as np
import regex
from anyascii import anyascii

from ...corpus import Corpus
from ...corpus.spans import Span
from ...formats.gazetteer import Name, name_type
from ...formats.model_file import State, require, require_array
from ...learning.features import hash_column
from ...learning.sparse_weights import SparseWeights
from ...runtime import Runtime
from ...runtime.arrays import Bools, Floats, Ints, offsets_of, owners, places_in
from ..advice import FIRM, OPEN, Offer, Options
from ..clitics import JOIN
from ..text import UNSEEN, AlignedText, Source, Vocabulary
from ..units import normalized
from .gazetteer import Gazetteer
from .guessing import Guesser, best_guesses
from .numbers import Numbers
from .projected import projected_names
from .recognition import Method, Recognizer, restore_recognizer, source_words, train_recognizer
from .relatives import Relatives
from .rules import Mention, Run, translate_names
from .spelling import LATIN, Speller, main_scripts
from .strangers import familiar_words, strange_runs, stranger_at, train_judge
from .word_pairs import listed_pairs, mined_pairs

ORIGIN = "names"
_LONGEST_OFFER = 24
_DOUBT = 0.01
_WELL_KNOWN = 3  # A name seen this often is left to the table.
_FOREIGN_MARKS = regex.compile(r"[[\p{P}--\p{ASCII}]&&[\p{scx=Han}\p{scx=Arabic}\p{scx=Devanagari}]]+", regex.VERSION1)


@dataclass(frozen=True, eq=False, repr=False)
class NameAdviser:
    features: ClassVar[Mapping[str, float]] = {"guessed new words": 1.5, "guesses for known units": -0.5}

    gazetteer: Gazetteer
    recognizer: Recognizer | None
    numbers: Numbers
    relatives: Relatives
    speller: Speller
    judge: SparseWeights
    seen: Ints  # The sorted hashes of the training text's words.

    @classmethod
    def train(
        cls,
        text: AlignedText,
        runtime: Runtime,
        *,
        english: bool = False,
        names: Sequence[Name] = (),
        entities: Corpus | None = None,
        recognizer: Method = "tagger",
    ) -> "NameAdviser":
        """`english` tells if the target is. `entities` is source text with its names marked.

        Without that, a recognizer is learned from the target's names, unless names can just be copied.
        """
        ours, theirs, gazetteer = text.source_vocabulary.words, text.target_vocabulary.words, Gazetteer.of(names)
        mined, relatives = mined_pairs(text, runtime), Relatives.train(text)
        pairs = mined + listed_pairs(names)
        speller = Speller.train(pairs, text, runtime)
        if entities is None and main_scripts(ours)[:1] != main_scripts(theirs)[:1]:
            entities = projected_names(text, english, {target for _, target in mined}, speller, runtime)
        if entities is None and recognizer != "tagger":
            runtime.progress.note("The texts share a script, so no recognizer is trained unless --entities is given.")
        finder = None if entities is None else train_recognizer(entities, recognizer, gazetteer, runtime)

        words, unit_offsets = source_words(text.source)
        forms = words.form.map(normalized)
        judge = train_judge(text, unit_offsets, (forms.counts() == 1)[forms.codes], relatives, pairs, runtime)
        numbers = Numbers.train(ours, theirs, english)
        return cls(gazetteer, finder, numbers, relatives, speller, judge, np.unique(hash_column(forms)))

    @classmethod
    def restore(cls, state: State, source_vocabulary: Vocabulary, target_vocabulary: Vocabulary) -> "NameAdviser":
        judge = SparseWeights.from_state(state["judge"])
        require(len(judge.problem_offsets) == 2, "the weights of guesses are malformed")
        require(len(require_array(state["seen"], np.uint32, None)), "no word was seen")
        return cls(
            Gazetteer(state["gazetteer"]),
            state["recognizer"] and restore_recognizer(state["recognizer"]),
            Numbers(**state["numbers"]),
            Relatives.restore(state["relatives"], source_vocabulary, target_vocabulary),
            Speller.restore(state["speller"]),
            judge,
            state["seen"],
        )

    def state(self) -> State:
        parts = {name: getattr(self, name) for name in ("recognizer", "relatives", "speller", "judge")}
        plain = {"gazetteer": self.gazetteer.entries, "numbers": asdict(self.numbers), "seen": self.seen}
        return plain | {name: part and part.state() for name, part in parts.items()}

    @cached_property
    def _guesser(self) -> Guesser:
        return Guesser(self.relatives, self.speller, familiar_words(self.relatives.target))

    @cached_property
    def _proper(self) -> set[str]:
        """The target text's names, in lower case."""
        return {word.lower() for word in self.relatives.target.words if word.istitle() or not self.speller.capitals}

    def offer(self, source: Source, known: Bools) -> Iterator[Offer]:
        if not len(source.ids):
            return
        words, unit_offsets = source_words(source)
        sentence_of, offsets = owners(source.offsets).tolist(), source.offsets.tolist()
        units = [unit.strip(JOIN) or unit for unit in source.units.strings()]
        spaced = (source.spaced[source.word_of] & np.append(np.diff(source.word_of) != 0, True)).tolist()
        counted = [
            (first + start, first + stop, text, 1.0)
            for first, last in pairwise(offsets)
            for start, stop, text in self.numbers.translate(units[first:last], spaced[first:last])
        ]
        entered, new = list(self.gazetteer.find(units, source.offsets)), self._are_new(words)
        listed, found = self._names(source, words, unit_offsets, units, entered)
        pieces = [unit + " " * space for unit, space in zip(units, spaced, strict=True)]
        mentions = [
            Mention(start, kind, pieces[start:stop], source.written(start, stop)) for start, stop, kind in found
        ]
        # Inside a name, a word is unlikely to mean what similar words do.
        doubt = np.ones(len(units))
        for start, stop, *_ in [*listed, *(span for span in found if span.type == "PER")]:
            doubt[start:stop] = _DOUBT
        guessed = [
            (start, stop, text, chance * float(doubt[start:stop].max()))
            for start, stop, text, chance in self._unknown(source, unit_offsets, new, known)
        ]
        named = translate_names(mentions, self.speller, self._proper)
        # The pieces of a new word say nothing about a name that the user has listed.
        new_starts, edges = set(unit_offsets[:-1][new].tolist()), set(unit_offsets.tolist())
        firm = {(start, stop) for start, stop, _ in entered if start in new_starts and stop in edges}
        for runs, spans in (counted, set()), (chain(listed, named), firm), (guessed, set()):
            for start, stop, text, chance in runs:
                if stop - start <= _LONGEST_OFFER:
                    first, force = offsets[sentence := sentence_of[start]], FIRM if (start, stop) in spans else OPEN
                    yield Offer(sentence, start - first, stop - first, text, chance, force)

    def _are_new(self, words: Corpus) -> Bools:
        return places_in(self.seen, hash_column(words.form.map(normalized))) < 0

    def _names(
        self, source: Source, words: Corpus, unit_offsets: Ints, units: list[str], entered: Sequence[Span]
    ) -> tuple[list[Run], list[Span]]:
        """Translations from the gazetteer, which has the names `entered`, and the names that are left to the rules."""
        spans = list(entered)
        for first, last, kind in self.recognizer.find(words, self.gazetteer) if self.recognizer else ():
            start, stop = unit_offsets[[first, last]].tolist()
            if stop - start > 1 or self.relatives.counts[source.ids[start]] < _WELL_KNOWN:
                spans.append(Span(start, stop, name_type(kind)))
        translations = {span: self.gazetteer.translations("".join(units[span.start : span.stop])) for span in spans}
        listed = [(*span[:2], text, 1 / len(texts)) for span, texts in translations.items() for text in texts]
        return list(dict.fromkeys(listed)), [span for span, texts in translations.items() if not texts]

    def _unknown(self, source: Source, unit_offsets: Ints, new: Bools, known: Bools) -> Iterator[Run]:
        places = strange_runs(source, unit_offsets, new, known)
        strangers = [stranger_at(source, *place) for place in places]
        distinct = list(dict.fromkeys(strangers))
        best = dict(
            zip(distinct, best_guesses(self._guesser.guesses(distinct), self.judge, len(distinct)), strict=True)
        )
        for (start, stop, _), stranger in zip(places, strangers, strict=True):
            yield from ((start, stop, text, chance) for text, chance in best[stranger])
        for unit in np.flatnonzero(~known).tolist() if self.speller.scripts[:1] == [LATIN] else ():
            if _FOREIGN_MARKS.fullmatch(mark := source.units[unit]):
                yield unit, unit + 1, anyascii(mark), 1.0

    def score(self, source: Source, options: Options) -> Floats:
        """Tuning learns from these how far to trust words that the target text lacks, and to overrule the table."""
        new_words = np.diff(offsets_of(options.words >= len(self.relatives.target))[options.word_offsets])
        unseen, first = offsets_of(source.ids == UNSEEN), source.offsets[options.sentence]
        all_known = unseen[first + options.stop] == unseen[first + options.start]
        ours = options.origin == options.origins.index(ORIGIN)
        return (np.column_stack([new_words, all_known]) * ours[:, None]).astype(np.float32)
