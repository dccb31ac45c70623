"""How verbs are used in a parsed corpus: the five features of Merlo and Stevenson (2001), and general ones."""

import re
from collections.abc import Sequence
from itertools import combinations, compress

import numpy as np
from scipy import sparse

from ...corpus import UNKNOWN, Column, Corpus
from ...corpus.column import fold
from ...corpus.layers import ENTITIES, labels_of
from ...corpus.universal import base_relation
from ...runtime import InputError
from ...runtime.arrays import Bools, Floats, Ints
from .tally import Features, Sparse, Tally, axes, selection, share_of

_ANIMATE_PRONOUNS = "i", "we", "you", "he", "she", "they", "who"
_FRAME_SLOTS = "nsubj", "obj", "iobj", "obl", "ccomp", "xcomp"
_CONTENT_TAGS = "NOUN", "VERB", "ADJ", "ADV"
_UNINFORMATIVE = "punct", "aux", "cc", "mark"
_WINDOW = 5


class Usage:
    """The uses of all a corpus's verbs. Those that are not listed show what is ordinary."""

    def __init__(self, corpus: Corpus, verbs: Sequence[str]) -> None:
        self._corpus, self._head, self._form = corpus, corpus.head_words(), corpus.form.map(fold)
        self._is_verb = corpus.upos.isin("VERB")
        if not self._is_verb.any() or not corpus.deprel.known.any():
            raise InputError(corpus.name, "has no verbs in trees; parse it first, as with `annoport annotate en`")
        self._relation = corpus.deprel.map(base_relation)
        self._under_verb = (self._head >= 0) & self._is_verb[self._head]
        self._lemma = self._lemmas(verbs)
        self._verbs, self._pooling = verbs, selection(verbs, self._lemma.table)
        self.counts = self._count(self._is_verb)
        if not self.counts.any():
            raise InputError(corpus.name, "has none of the listed verbs; list English verbs in their base form")
        self._passive = self._is_verb & (
            self._has(corpus.deprel.isin("aux:pass", "nsubj:pass", "csubj:pass", "auxpass", "nsubjpass", "obl:agent"))
            | labels_of(corpus, "feats:Voice").isin("Pass")
        )
        self._object = self._under_verb & self._relation.isin("obj", "dobj")
        subject = self._under_verb & self._relation.isin("nsubj", "nsubjpass")
        self._subject = subject & ~self._passive[self._head]
        transitive = self._has(self._object)[self._head]
        self._slots = {
            "transitive-subject": self._subject & transitive,
            "intransitive-subject": self._subject & ~transitive,
            "object": self._object | (subject & ~self._subject),
        }

    def forms(self) -> dict[str, str]:
        """The verb that each form stands for most often."""
        tally = self._tally(self._form, self._is_verb)
        owners = tally.counts.argmax(axis=0).tolist()
        return {form: self._lemma.table[code] for form, code in zip(tally.values, owners, strict=True) if code}

    def paper_features(self) -> Features:
        corpus = self._corpus
        past = labels_of(corpus, "feats:VerbForm").isin("Part") & labels_of(corpus, "feats:Tense").isin("Past")
        participle = self._is_verb & (corpus.xpos.isin("VBN", "VVN") | past | self._passive)
        animate = self._subject & self._form.isin(*_ANIMATE_PRONOUNS)
        return {
            "ANIM": share_of(self._count(self._head[animate]), self._count(self._head[self._subject])),
            "TRANS": share_of(self._count(self._has(self._object) | self._passive), self.counts),
            "PASS": share_of(self._count(self._passive), self.counts),
            "VBN": share_of(self._count(participle), self.counts),
            "CAUS": self._overlap(self._subject, self._object),
        }

    def general_features(self) -> Features:
        corpus, pooling, lemma = self._corpus, self._pooling, self._lemma
        marks = np.flatnonzero(self._relation.isin("case") & (self._head >= 0) & self._under_verb[self._head])
        prepositions = Tally.of(lemma.codes[self._head[self._head[marks]]], len(lemma.table), lemma.take(marks))
        modifiers = self._under_verb & (self._relation.isin("advmod") | corpus.deprel.isin("compound:prt"))
        features = self._tally(self._frames(), self._is_verb).shares("frame", pooling)
        features |= self._tally(corpus.xpos, self._is_verb).shares("form", pooling)
        features |= self._tally(self._relation, self._is_verb).shares("role", pooling)
        features |= self._tally(corpus.upos, lemma.known).shares("category", pooling)
        features |= prepositions.shares("preposition", pooling, self.counts)
        for (first, ours), (second, theirs) in combinations(self._slots.items(), 2):
            features[f"overlap:{first}/{second}"] = self._overlap(ours, theirs)
        kind = self._noun_kinds()
        features |= self._dependents(kind, self._subject).shares("subject-kind", pooling)
        features |= self._dependents(kind, self._slots["object"]).shares("object-kind", pooling)
        features |= self._dependents(lemma, self._subject).typical("subject", pooling)
        features |= self._dependents(lemma, self._slots["object"]).typical("object", pooling)
        features |= self._dependents(lemma, modifiers).typical("adverb", pooling)
        near = self._neighbours()
        features |= near.typical("near", pooling)
        frequency = np.bincount(lemma.codes[self._is_verb], minlength=len(lemma.table))
        features |= axes("topic-axis", near.counts, lemma.table, frequency, pooling)
        features |= axes("syntax-axis", self._contexts(prepositions), lemma.table, frequency, pooling)
        endings = Column.encode([verb.split()[0][-2:] for verb in self._verbs])
        rows = np.arange(len(endings))
        return features | Tally.of(rows, len(rows), endings).shares("ending", sparse.eye_array(len(rows)))

    def _lemmas(self, verbs: Sequence[str]) -> Column:
        """Lemmas, whose table has every listed verb. One that is missing, or no word of the corpus, is guessed anew."""
        corpus = self._corpus
        lemma = corpus.lemma.map(fold)
        bases = [verb.split()[0] for verb in verbs]
        base_of = {form: base for base in bases for form in _regular_forms(base)} | {base: base for base in bases}
        guess = self._form.map(lambda form: base_of.get(form, UNKNOWN))
        attested = lemma.known & lemma.isin(*self._form.take(np.flatnonzero(self._is_verb)).values(), *bases)
        lemma = guess.where(guess.known & self._is_verb & ~attested, lemma.where(lemma.known, self._form))
        lemma = Column.concatenate([lemma, Column.encode(verbs)]).take(slice(corpus.word_count))
        phrasal = {verb: lemma.table.index(verb) for verb in verbs if " " in verb}
        for particle in np.flatnonzero(self._under_verb & corpus.deprel.isin("compound:prt")).tolist():
            head = self._head[particle]
            lemma.codes[head] = phrasal.get(f"{lemma[head]} {self._form[particle]}", lemma.codes[head])
        return lemma

    def _has(self, dependents: Bools) -> Bools:
        """The verbs that govern one of these words."""
        return np.bincount(self._head[dependents & self._under_verb], minlength=len(self._head)) > 0

    def _count(self, verbs: Bools | Ints) -> Floats:
        return self._pooling @ np.bincount(self._lemma.codes[verbs], minlength=len(self._lemma.table))

    def _tally(self, values: Column, words: Bools) -> Tally:
        return Tally.of(self._lemma.codes[words], len(self._lemma.table), values.take(np.flatnonzero(words)))

    def _dependents(self, values: Column, words: Bools) -> Tally:
        verbs = self._lemma.codes[self._head[words]]
        return Tally.of(verbs, len(self._lemma.table), values.take(np.flatnonzero(words)))

    def _overlap(self, first: Bools, second: Bools) -> Floats:
        """The share of two slots' fillers that occur in both. Each counts as often as in the slot that has it more."""
        nouns = self._corpus.upos.isin("NOUN", "PROPN")
        ours, theirs = (self._pooling @ self._dependents(self._lemma, slot & nouns).counts for slot in (first, second))
        return share_of((ours.maximum(theirs) * ((ours * theirs) > 0)).sum(1), (ours + theirs).sum(1))

    def _frames(self) -> Column:
        slots = {"passive": self._passive} | {name: self._has(self._relation.isin(name)) for name in _FRAME_SLOTS}
        codes = sum(filled.astype(np.int64) << bit for bit, filled in enumerate(slots.values()))
        names = [
            "+".join(compress(slots, (code >> bit & 1 for bit in range(len(slots))))) or "bare"
            for code in range(1 << len(slots))
        ]
        return Column.of_labels(np.asarray(codes), names)

    def _noun_kinds(self) -> Column:
        """A name's entity type, `animate` for such a pronoun, else the tag."""
        entity = self._corpus.attribute(ENTITIES).map(lambda tag: tag[2:] or UNKNOWN)
        pronoun = self._form.map(lambda form: "animate" if form in _ANIMATE_PRONOUNS else UNKNOWN)
        return pronoun.where(pronoun.known, entity.where(entity.known, self._corpus.upos))

    def _neighbours(self) -> Tally:
        """The content words near a lemma. Its uses as a noun count too, which helps most with rare verbs."""
        lemma, sentence, content = self._lemma, self._corpus.sentence_of_word, self._corpus.upos.isin(*_CONTENT_TAGS)
        following = sparse.csr_array((len(lemma.table),) * 2)
        for gap in range(1, _WINDOW + 1):
            first = np.flatnonzero(content[:-gap] & content[gap:] & (sentence[:-gap] == sentence[gap:]))
            following += Tally.of(lemma.codes[first], len(lemma.table), lemma.take(first + gap)).counts
        return Tally(following + following.T, lemma.table)

    def _contexts(self, prepositions: Tally) -> Sparse:
        """Counts of each verb's prepositions and, relation by relation, of its dependents and heads."""
        tallies, heads = [prepositions], self._lemma.take(self._head)
        for name in self._relation.values():
            if name not in _UNINFORMATIVE:
                words = self._relation.isin(name) & (self._head >= 0)
                tallies += (
                    self._dependents(self._lemma, words & self._under_verb),
                    self._tally(heads, words & self._is_verb),
                )
        return sparse.hstack([tally.counts for tally in tallies], format="csr")


def _regular_forms(verb: str) -> list[str]:
    stem = re.sub(r"(?<=[^aeiou])y$", "i", verb)
    forms = [verb + "s", stem + "es", stem.removesuffix("e") + "ed", verb.removesuffix("e") + "ing", verb + "ing"]
    return [*forms, verb + verb[-1] + "ed", verb + verb[-1] + "ing"]
