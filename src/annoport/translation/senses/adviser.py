"""Word senses for the decoder: the senses of a word or phrase are its translations in the aligned text.

The voters for words judge every option, through the links inside it. Those for phrases judge whole options.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ... import annotation
from ...corpus import Corpus
from ...formats.model_file import State, require, require_array
from ...lexical.senses import Committee, Contexts, FeatureSet, Settings
from ...lexical.senses.contexts import valued
from ...lexical.senses.model import Describer
from ...runtime import Runtime
from ...runtime.arrays import Bools, Floats, Ints, offsets_of, owners, places_in, ranks_in_groups
from ..advice import TABLE, Offer, Options
from ..extraction import extract
from ..text import AlignedText, Source, Vocabulary
from .expectations import Expectations
from .hashing import run_hashes, scrambled

_LONGEST = 3
_FEWEST_EXAMPLES, _MOST_PHRASES = 20, 3000
_MOST_PHRASE_EXAMPLES = 800
_MOST_SENSES = 12  # And one more, for all other translations.
_SETTINGS = Settings(
    fewest=3,
    most_examples=3000,
    smallest=0.05,
    smoothing=30.0,
    epochs=3,
    rate=0.08,
    rounds=20,
    landmarks=8,
    components=6,
    exemplars=100,
    trust=(0.22, 0.07, 0.6, 0.05),
)
_FEATURES = FeatureSet(
    first=valued("word@-1, word@-2, word@-2 word@-1, tag@-1, subclass@-1, subclass@-2, tag@-2 tag@-1, suffix2@-1", 1.0)
    | valued("word@opening, word@closing, word@penult, word@penult word@antepenult", 0.7),
    last=valued("word@1, word@2, word@1 word@2, tag@1, subclass@1, subclass@2, tag@1 tag@2, suffix2@1", 1.0),
    bridges=[("word@-1", "word@1"), ("tag@-1", "tag@1")],
    around={"lemma": 1.0},
    sided={"word": 1.0},
    window=10,
    dependents={},
)


class Spans(NamedTuple):
    """Runs of source units, each with a hash of the run and one of its translation."""

    starts: Ints
    stops: Ints
    phrases: Ints
    translations: Ints


@dataclass(frozen=True, eq=False, repr=False)
class Inventory:
    """The common source phrases that have several translations, with their voters."""

    phrases: Ints  # Sorted hashes.
    pairs: Ints  # Sorted hashes of a phrase with a translation.
    senses: Ints  # For each of `pairs`, from 1. Sense 0 stands for all rarer translations.
    prior_offsets: Ints  # For each phrase.
    priors: Floats  # The log-probability of each sense, out of context.
    committee: Committee

    @classmethod
    def train(cls, spans: Spans, contexts: Contexts, settings: Settings, runtime: Runtime) -> "Inventory | None":
        pairs, first, pair_of, counts = np.unique(
            _pair_hashes(spans), return_index=True, return_inverse=True, return_counts=True
        )
        phrases, phrase_of = np.unique(spans.phrases[first], return_inverse=True)
        order, sizes = np.lexsort((-counts, phrase_of)), np.bincount(phrase_of)
        senses = np.empty(len(pairs), np.int64)
        senses[order] = ranks_in_groups(phrase_of[order]) + 1
        senses *= (senses <= _MOST_SENSES) & (counts > 1)
        sense_counts = 1 + np.bincount(phrase_of[senses > 0], minlength=len(phrases))
        totals = np.bincount(phrase_of, counts) * (sizes > 1) * (sense_counts > 1)
        chosen = totals >= _FEWEST_EXAMPLES
        chosen[np.argsort(-totals, kind="stable")[_MOST_PHRASES:]] = False
        if not chosen.any():
            return None
        examples = np.flatnonzero(chosen[phrase_of][pair_of])
        words, labels = (np.cumsum(chosen) - 1)[phrase_of[pair_of[examples]]], senses[pair_of[examples]]
        starts, stops, offsets = spans.starts[examples], spans.stops[examples], offsets_of(sense_counts[chosen])
        committee = Committee.train(
            lambda rows: contexts.features(starts[rows], stops[rows]),
            *(words, labels, sense_counts[chosen], settings, runtime),
        )
        seen, word = np.bincount(offsets[words] + labels, minlength=offsets[-1]) + 0.5, owners(offsets)
        priors, listed = np.log(seen / np.bincount(word, seen)[word]), chosen[phrase_of] & (senses > 0)
        return cls(phrases[chosen], pairs[listed], senses[listed], offsets, priors.astype(np.float32), committee)

    @classmethod
    def restore(cls, state: State) -> "Inventory":
        parts: State = state | {"committee": Committee.from_state(state["committee"])}
        inventory, sizes = cls(**parts), parts["committee"].voters.senses
        require_array(inventory.phrases, np.uint64, len(sizes))
        pairs = len(require_array(inventory.pairs, np.uint64, None))
        require(pairs and len(sizes), "an inventory of senses is empty")
        require_array(inventory.senses, np.int64, pairs, below=sizes.max())
        require_array(inventory.priors, np.float32, sizes.sum())
        offsets = require_array(inventory.prior_offsets, np.int64, None)
        require(np.array_equal(offsets, offsets_of(sizes)), "the senses' priors do not fit")
        return inventory

    def state(self) -> State:
        return vars(self) | {"committee": self.committee.state()}

    def gains(self, spans: Spans, contexts: Contexts) -> Floats:
        """How much the context raises the log-probability of each span's translation; 0 where there are no voters."""
        words, gains = places_in(self.phrases, spans.phrases), np.zeros(len(spans.starts), np.float32)
        if not len(asked := np.flatnonzero(words >= 0)):
            return gains
        starts, stops, words = spans.starts[asked], spans.stops[asked], words[asked]
        _, first, query = np.unique(starts * len(self.phrases) + words, return_index=True, return_inverse=True)
        opinions = self.committee.opinions(words[first], *contexts.features(starts[first], stops[first]))
        senses = np.append(self.senses, 0)[places_in(self.pairs, _pair_hashes(spans)[asked])]
        senses *= senses < self.committee.voters.senses[words]  # Hashes hide which phrase a stored sense is of.
        gains[asked] = self.committee.pooled(opinions)[query, senses] - self.priors[self.prior_offsets[words] + senses]
        return gains


@dataclass(frozen=True, eq=False, repr=False)
class SenseAdviser:
    features: ClassVar[Mapping[str, float]] = {
        "word senses": 0.1,
        "phrase senses": 0.15,
        "expected words": 0.12,
        "expected pairs": 0.05,
    }

    vocabulary: annotation.Vocabulary
    feature_set: FeatureSet
    words: Inventory | None  # None if the text is too small.
    phrases: Inventory | None
    expectations: Expectations

    @classmethod
    def train(cls, text: AlignedText, runtime: Runtime) -> "SenseAdviser":
        source, found = text.source, extract(text)
        vocabulary = annotation.Vocabulary.train(_corpus(source), [], runtime)
        contexts, (ours, theirs) = _contexts(source, vocabulary, _FEATURES), text.linked
        words = _word_spans(source, np.arange(len(source.ids)), ours, text.target.ids[theirs])
        starts, lengths, target_starts, target_lengths = (
            column[found.source_length <= _LONGEST].astype(np.int64) for column in found[:4]
        )
        translations = run_hashes(text.target.ids, target_starts, target_lengths)
        phrases = Spans(starts, starts + lengths, run_hashes(source.ids, starts, lengths), translations)
        by_word = Inventory.train(words, contexts, _SETTINGS, runtime)
        by_phrase = Inventory.train(phrases, contexts, _SETTINGS._replace(most_examples=_MOST_PHRASE_EXAMPLES), runtime)
        return cls(vocabulary, _FEATURES, by_word, by_phrase, Expectations.train(text, runtime))

    @classmethod
    def restore(cls, state: State, source_vocabulary: Vocabulary, target_vocabulary: Vocabulary) -> "SenseAdviser":
        words, phrases = (stored and Inventory.restore(stored) for stored in state["inventories"])
        vocabulary = annotation.Vocabulary.from_state(state["vocabulary"])
        chosen = FeatureSet.from_state(state["chosen"])
        return cls(vocabulary, chosen, words, phrases, Expectations.restore(state["expectations"]))

    def state(self) -> State:
        inventories = [inventory and inventory.state() for inventory in (self.words, self.phrases)]
        parts = {"vocabulary": self.vocabulary.state(), "expectations": self.expectations.state()}
        return parts | {"chosen": self.feature_set, "inventories": inventories}

    def offer(self, source: Source, known: Bools) -> Iterable[Offer]:
        """Every sense is in the table already."""
        return ()

    def score(self, source: Source, options: Options) -> Floats:
        scores = np.zeros((len(options), len(self.features)), np.float32)
        tabled = options.origin == options.origins.index(TABLE)
        if not len(options):
            return scores
        contexts, before = _contexts(source, self.vocabulary, self.feature_set), source.offsets[options.sentence]
        starts, lengths = before + options.start, options.stop - options.start
        if self.words:
            covered, word_of_link = offsets_of(lengths), owners(options.link_offsets)
            option_of_link, option = owners(options.word_offsets)[word_of_link], owners(covered)
            linked = (covered[:-1] - options.start)[option_of_link] + options.links
            units = np.arange(covered[-1]) + (starts - covered[:-1])[option]
            gains = self.words.gains(_word_spans(source, units, linked, options.words[word_of_link]), contexts)
            scores[:, 0] = np.bincount(option, gains, len(options))
        if self.phrases:
            translations = run_hashes(options.words, options.word_offsets[:-1], np.diff(options.word_offsets))
            spans = Spans(starts, starts + lengths, run_hashes(source.ids, starts, lengths), translations)
            scores[:, 1] = self.phrases.gains(spans, contexts)
        scores *= tabled[:, None]
        scores[:, 2:] = self.expectations.scores(source, options)
        return scores


def _corpus(source: Source) -> Corpus:
    return Corpus.of_forms(source.units.compact(), np.unique(source.offsets))


def _contexts(source: Source, vocabulary: annotation.Vocabulary, chosen: FeatureSet) -> Contexts:
    """The ends of a sentence often show its tense and mood, however far away they are."""
    items, sentence = Describer(vocabulary, None).items(_corpus(source), Runtime(1)), owners(source.offsets)
    first, end = source.offsets[sentence], source.offsets[sentence + 1]
    ends = {name: np.maximum(end - back, first) for back, name in enumerate(("closing", "penult", "antepenult"), 1)}
    return Contexts(items.extended({}, ends | {"opening": first}), chosen, np.ones(len(items), np.float32))


def _word_spans(source: Source, units: Ints, linked: Ints, target_words: Ints) -> Spans:
    """A unit's translation is the set of words linked to it, which may be empty. `linked` indexes `units`."""
    translations = np.zeros(len(units), np.uint64)
    np.add.at(translations, linked, scrambled(target_words))
    return Spans(units, units + 1, scrambled(source.ids[units]), translations)


def _pair_hashes(spans: Spans) -> Ints:
    return scrambled(spans.phrases) + spans.translations
