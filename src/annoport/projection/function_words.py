"""Frequent target words that translate nothing: case markers, particles and auxiliaries that the source lacks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..corpus import Corpus
from ..corpus.characters import PUNCTUATION, WORD, character_kinds
from ..corpus.column import fold
from ..corpus.evidence import Evidence, Matrix, head_options, vote_matrix
from ..runtime.arrays import Bools, Floats, Ints
from .source import Source

NAME = "usage"
_FUNCTION_TAGS = ("ADP", "AUX", "CCONJ", "DET", "PART", "SCONJ")
_NOMINAL_TAGS = ("NOUN", "PROPN", "PRON", "NUM")
_LEAST_FREQUENCY = 4e-4  # A word four times as frequent as this is fully a candidate.
_MOST_CONTENT_LINKS = 0.4  # A type that is linked to content words this often is no function word.
_EXPLAINED = 0.7  # A type that is linked this often needs no help.
_TAG_VOTE = 0.4
_HABIT, _HABIT_VOTE = 0.25, 0.5  # A type has a usual tag if this share of its words is linked to that tag.
# The chance that the first, second or third content word on a side is the host.
_LEFT_HOSTS, _RIGHT_HOSTS = (0.85, 0.15), (0.6, 0.3, 0.1)


@dataclass(frozen=True, eq=False)
class FunctionWords:
    corpus: Corpus
    strength: Floats  # For each word: how surely it is a function word that no link accounts for.
    hosts: Matrix  # Words by words: the content word that each probably leans on.
    nominal: Floats  # How usually the host of each word's type is a noun, not a verb.
    usual_tags: Evidence  # For a frequent word that is unlinked here, what it is linked to elsewhere.

    @classmethod
    def find(cls, sources: Sequence[Source]) -> "FunctionWords":
        target = sources[0].text.target
        types, kinds = target.form.map(fold).codes, character_kinds(target.form)
        counts = np.bincount(types)[types]

        def linked(*tags: str) -> Floats:
            """Each word's link weight to source words with these tags, or with any."""
            chosen = (one.corpus.upos.isin(*tags) if tags else np.ones(one.corpus.word_count) for one in sources)
            return np.mean(
                [one.matrix @ words.astype(np.float32) for one, words in zip(sources, chosen, strict=True)], 0
            )

        def by_type(values: Floats, weights: Floats | None = None) -> Floats:
            weights = np.ones(len(types)) if weights is None else weights
            return (np.bincount(types, values * weights) / (np.bincount(types, weights) + 1e-6))[types]

        covered = [source.covered("upos") for source in sources]
        paired = np.logical_or.reduce(covered)
        # A source that lacks a segment says nothing of its words, so the others speak for it.
        coverage = np.maximum(np.mean(covered, 0), 1 / len(sources))
        mass, functional = linked() / coverage, linked(*_FUNCTION_TAGS) / coverage
        frequency = np.clip(np.log(counts / max(len(types) * _LEAST_FREQUENCY, 4)) / np.log(4), 0, 1) * (kinds == WORD)
        content_rate = by_type(mass - functional, paired)
        function = frequency * np.clip(1 - content_rate / _MOST_CONTENT_LINKS, 0, 1)
        content = (function < 0.4) & (by_type(functional, paired) < 0.3) & (kinds != PUNCTUATION)

        leftward = _leans_left(sources, target, types, kinds == PUNCTUATION)
        hosts = _hosts(target, content, kinds == PUNCTUATION, leftward)
        nouns, verbs = (hosts @ linked(*tags) for tags in (_NOMINAL_TAGS, ("VERB", "ADJ")))
        nominal = by_type(nouns) / (by_type(nouns + verbs) + 1e-6)
        unexplained = np.clip(1 - by_type(mass, paired) / _EXPLAINED, 0, 1)
        habits = np.column_stack([by_type(linked(tag) / coverage, paired) for tag in _FUNCTION_TAGS])
        habits *= (habits > _HABIT) * (_HABIT_VOTE * function * (1 - np.minimum(mass, 1)) * paired)[:, None]
        usual_tags = Evidence.soft(_FUNCTION_TAGS, NAME, sparse.csr_array(habits.astype(np.float32)))
        return cls(target, function * (1 - np.minimum(mass, 1)) * unexplained * paired, hosts, nominal, usual_tags)

    def tag_evidence(self) -> Evidence:
        words = np.flatnonzero(self.strength > 0.01)
        adposition = 1 / (1 + np.exp(-12 * (self.nominal[words] - 0.5)))
        shares = np.concatenate([adposition, 1 - adposition]) * np.tile(self.strength[words], 2) * _TAG_VOTE
        votes = vote_matrix(np.tile(words, 2), np.repeat([0, 1], len(words)), shares, (len(self.strength), 2))
        guessed = Evidence.soft(["ADP", "AUX"], NAME, votes).relabelled(_FUNCTION_TAGS)
        return Evidence.soft(_FUNCTION_TAGS, NAME, guessed.pooled() + self.usual_tags.pooled())

    def head_evidence(self) -> Evidence:
        found = self.hosts.tocoo()
        words, hosts = found.coords
        weights = found.data * self.strength[words]
        kept = weights > 0.01
        shape = len(self.strength), head_options(self.corpus)
        return Evidence.soft(None, NAME, vote_matrix(words[kept], self.corpus.ids[hosts[kept]], weights[kept], shape))


def _leans_left(sources: Sequence[Source], target: Corpus, types: Ints, punctuation: Bools) -> Floats:
    """The probability that each word's host is on its left.

    A word that leans left may stand before a pause, but not after one. Where that does not tell, it goes as the
    language's adpositions go.
    """
    left = right = 1.0
    for source in sources:
        words, targets = source.ends
        adpositions = source.corpus.upos.isin("ADP")[words] * source.links.weight
        heads = source.heads[words]
        for step in (1, 2):
            left += adpositions @ source.weight_between(heads, targets - step)
            right += adpositions @ source.weight_between(
                heads, np.where(targets + step < len(types), targets + step, -1)
            )
    usual = np.clip(np.log(left / right), -2, 2)
    after_pause = np.roll(punctuation, 1) | (target.ids == 1)
    before_pause = np.roll(punctuation | (target.ids == 1), -1)
    slack = np.bincount(types) * 0.01 + 1
    leaning = np.log((np.bincount(types, before_pause) + slack) / (np.bincount(types, after_pause) + slack))
    return 1 / (1 + np.exp(-2 * (leaning[types] + usual)))


def _hosts(target: Corpus, content: Bools, punctuation: Bools, leftward: Floats) -> Matrix:
    """Votes for the nearest content words on each side. A word that precedes its host is often farther from it."""
    index, places = np.arange(len(content)), np.flatnonzero(content)
    sentence = target.sentence_of_word
    words, hosts, weights = [], [], []
    sides = (
        (-1, leftward, np.searchsorted(places, index) - 1, _LEFT_HOSTS),
        (1, 1 - leftward, np.searchsorted(places, index, "right"), _RIGHT_HOSTS),
    )
    for side, share, nearest, chances in sides:
        for step, chance in enumerate(chances):
            nth = nearest + side * step
            found = np.flatnonzero((nth >= 0) & (nth < len(places)) & ~content & ~punctuation)
            found = found[sentence[places[nth[found]]] == sentence[found]]
            words.append(found)
            hosts.append(places[nth[found]])
            weights.append(chance * share[found])
    return vote_matrix(np.concatenate(words), np.concatenate(hosts), np.concatenate(weights), (len(content),) * 2)
