"""The features with which Baran and Xue (2011) predict a noun's number, restated over dependency trees."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..corpus import Column, Corpus
from ..corpus.column import fold
from ..corpus.evidence import Evidence
from ..corpus.layers import NUMBER
from ..corpus.universal import base_relation
from ..formats.model_file import State, require, require_array
from ..learning.features import hash_column
from ..runtime import Runtime
from ..runtime.arrays import Bools, Floats, Ints
from .draft import Draft
from .structure import child
from .templates import AGREEMENT, INFLECTION, listed

_PLURAL, _SINGULAR = "Plur", "Sing"
# The paper calls a word usually plural from 55%. The other bounds say how usually.
_SHARES = [0.05, 0.15, 0.3, 0.42, 0.55, 0.7, 0.85]
_LEAST_EVIDENCE = 0.3
_WELL_ATTESTED = 3
_LIST = 2 * len(_SHARES) + 3
_LETTERS = {"usualending": slice(-1, None), "usualbeginning": slice(1)}

# The paper's fifteen features by its own names, with the atom that gives each.
PAPER_FEATURES = {
    "word": "form",
    "left_word": "form@-1",
    "right_word": "form@1",
    "common_number": "usual",
    "word_pos": "tag",
    "left_pos": "tag@-1",
    "right_pos": "tag@1",
    "quantifier": "written@quantifier",
    "measure_word": "written@measure",
    "determiner": "written@determiner",
    "adverb_following": "written@adverb",
    "np_is_np_number": "counted@equated",
    "np_is_np_pos": "tag@equated",
    "appositive_number": "counted@apposed",
    "appositive_pos": "tag@apposed",
}
OTHER_FEATURES = "other_number_features"
NUMBER_FEATURES = (*PAPER_FEATURES, OTHER_FEATURES)
_OTHERS = listed("""
    tag usual, tag usualending, usual usualending, tag usualbeginning, tag prefix1, usual relation, usual tag@1
    tag written@-1, tag written@-2, tag written@-3, tag written@-2 tag@-1, tag written@1, tag written@2
    tag relation stem@head
    written@determiner written@measure tag@quantifier, written@quantifier written@measure, tag written@first
    tag counted@conjunct, tag written@numeral, tag written@numeral gap, suffix1@-1 tag, prefix1@-1 tag, prefix1@-2 tag
""")


def number_templates(without: Collection[str]) -> list[str]:
    """The templates for `Number`, but for those that use a feature in `without`."""
    dropped = {PAPER_FEATURES[name] for name in without if name in PAPER_FEATURES}
    others = [] if OTHER_FEATURES in without else [*INFLECTION, *AGREEMENT, *_OTHERS]
    chosen = dict.fromkeys([*PAPER_FEATURES.values(), *others])
    return [template for template in chosen if dropped.isdisjoint(template.split())] or ["first"]


@dataclass(frozen=True, eq=False)
class NumberClues:
    """How often each word is plural. It annotates nothing itself, but gives `Morphology` the atoms for number."""

    words: Sequence[str]
    counts: Floats  # [words, 2]: singular and plural.

    columns = ()

    @classmethod
    def train(cls, draft: Draft, more: Sequence[Corpus]) -> tuple["NumberClues", Draft]:
        """`more` are corpora whose `Number` also counts toward what is usual."""
        own = _number_votes(draft.evidence(NUMBER))
        votes = np.concatenate([own, *(_number_votes(Evidence.of_layer(corpus, NUMBER)) for corpus in more)])
        types = Column.concatenate(corpus.form for corpus in (draft.corpus, *more)).map(fold)
        counts = _sums(types.codes, votes, len(types.table))
        seen = np.flatnonzero(counts.sum(axis=1) >= _LEAST_EVIDENCE)
        clues = cls([types.table[code] for code in seen.tolist()], counts[seen])
        # A word's own vote is left out, or the usual number of a rare word would give its label away.
        own[draft.corpus.form.map(fold).indices_in(clues.words) < 0] = 0
        return clues, clues._describe(draft, own)

    @classmethod
    def from_state(cls, state: State) -> "NumberClues":
        counts = require_array(state["counts"], np.float32, len(state["words"]), 2)
        require(counts.min(initial=0) >= 0, "a count is negative")
        return cls(**state)

    def state(self) -> State:
        return {"words": self.words, "counts": self.counts}

    def apply(self, draft: Draft, runtime: Runtime) -> Draft:
        return self._describe(draft, np.zeros((len(draft.items), 2), np.float32))

    @cached_property
    def _index(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    @cached_property
    def _damped(self) -> Floats:
        """The counts, such that each word counts about once for its ending, however frequent it is."""
        return np.vstack([self.counts * (1 / (self.counts.sum(axis=1, keepdims=True) + 1)), [0, 0]])

    @cached_property
    def _by_letter(self) -> dict[str, tuple[Sequence[str], Floats]]:
        """For each of `_LETTERS`, the letters and their damped counts. The last row is for unknown ones."""
        parts = {name: Column.encode([word[part] for word in self.words]) for name, part in _LETTERS.items()}
        return {
            name: (own.table, _sums(own.codes, self._damped[:-1], len(own.table) + 1)) for name, own in parts.items()
        }

    def _describe(self, draft: Draft, own: Floats) -> Draft:
        corpus = draft.corpus
        types = corpus.form.map(fold)
        index = np.array([self._index.get(word, -1) for word in types.table])
        counts = np.vstack([self.counts, [0, 0]])[index].take(types.codes, axis=0)
        atoms = {"usual": _usual(counts - own), "written": hash_column(types)}
        for name, (letters, sums) in self._by_letter.items():
            found = Column.encode([word[_LETTERS[name]] for word in types.table]).indices_in(letters)
            atoms[name] = _usual(sums[found] - self._damped[index]).take(types.codes)
        positions = related_words(corpus)
        atoms["counted"] = np.where(positions["conjunct"] > np.arange(len(types)), _LIST, atoms["usual"])
        atoms["gap"] = np.where(positions["numeral"] < 0, 0, np.arange(len(types)) - positions["numeral"]).astype(
            np.uint8
        )
        return draft.knowing(atoms, positions)


def _number_votes(evidence: Evidence) -> Floats:
    evidence = evidence.relabelled([_SINGULAR, _PLURAL])
    return np.where(evidence.binding[:, None], evidence.certain.toarray(), evidence.pooled().toarray())


def _sums(groups: Ints, rows: Floats, size: int) -> Floats:
    return np.column_stack([np.bincount(groups, column, size) for column in rows.T]).astype(np.float32)


def _usual(counts: Floats) -> Ints:
    total = counts.sum(axis=1)
    kind = np.digitize(counts[:, 1] / np.maximum(total, 1e-6), _SHARES) * 2 + (total >= _WELL_ATTESTED) + 1
    return (kind * (total >= _LEAST_EVIDENCE)).astype(np.uint8)


def related_words(corpus: Corpus) -> dict[str, Ints]:
    """For each word, the words that bear on its number, or -1."""
    head, relation, tag = corpus.head_words().astype(np.int32), corpus.deprel.map(base_relation), corpus.upos
    words = np.arange(len(head), dtype=np.int32)

    def of(found: Ints, others: Ints) -> Ints:
        return np.where(others < 0, -1, found[others])

    def either(*choices: Ints) -> Ints:
        return np.select([choice >= 0 for choice in choices], choices, -1)

    def partner(linked: Bools) -> Ints:
        return either(np.where(linked, head, -1), child(head, linked))

    # UD hangs a classifier from its numeral or determiner. A parser that learned from English hangs it anywhere.
    counting = relation.isin("nummod") | tag.isin("NUM")
    modifier = child(head, relation.isin("clf"))
    quantifier = either(child(head, counting, last=True), of(child(head, counting), modifier))
    determiner = child(head, relation.isin("det") | tag.isin("DET"))
    opener = either(quantifier, determiner)
    following = np.where((opener >= 0) & (opener + 1 < words), opener + 1, -1)
    subject, has_copula = relation.isin("nsubj"), child(head, relation.isin("cop")) >= 0
    later_adverb = relation.isin("advmod") & (words > of(child(head, subject), head))
    numeral = np.append(-1, np.maximum.accumulate(np.where(tag.isin("NUM", "DET"), words, -1))[:-1])
    return {
        "quantifier": quantifier,
        "measure": either(modifier, of(modifier, opener), following),
        "determiner": determiner,
        "adverb": np.where(subject, of(child(head, later_adverb), head), -1),
        "equated": partner(subject & (head >= 0) & (has_copula & tag.isin("NOUN", "PROPN", "PRON"))[head]),
        "apposed": partner(relation.isin("appos")),
        "conjunct": partner(relation.isin("conj")),
        "numeral": np.where(words - numeral < np.minimum(corpus.ids, 6), numeral, -1),
    }
