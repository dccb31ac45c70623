"""The paper's lexical, alignment and contextual features of a verb and a word, in the target and in each source.

An atom `arg.X` or `verb.X` is the word's or the verb's own, and `1:X` is read in the first source.
"""

from collections.abc import Callable, Collection, Mapping
from functools import partial

import numpy as np

from ...corpus import Column, Corpus
from ...corpus.column import fold
from ...corpus.layers import FEATURE, labels_of
from ...corpus.universal import base_relation
from ...corpus.witness import Counterparts
from ...learning.features import Items, LazyAtoms, hash_column
from ...runtime.arrays import Bools, Ints, offsets_of
from ..draft import Draft
from ..templates import listed
from .candidates import Candidates

# Beyond the paper: the parser's tree and probabilities, the sources' own votes in decoding, and whole frames.
PARSER, VOTES, JOINT = "parser", "votes", "joint"
FEATURE_GROUPS = ("lexical", "alignment", "contextual", "conjunctions", PARSER, VOTES, JOINT)
_DISTANCES = [2, 3, 4, 6, 9, 14]
_LENGTHS = [8, 15, 25, 40]
_NOMINAL, _NOUN_PHRASE = ("NOUN", "PROPN", "PRON"), ("DET", "ADJ", "NUM", "ADV")

_GROUP_OF_ATOM = {
    "alignment": ("out", "in", "mutual", "weight"),
    "contextual": (
        *("side", "distance", "length", "verbs", "complementizers", "marks", "stops", "nominals", "conjunctions"),
        *("adposition", "coordinated", "tag-2", "tag-1", "tag+1", "tag+2", "fine-1", "fine+1"),
    ),
    PARSER: ("marker", "kinds", "auxiliary"),
}
_TARGET = listed("""
    arg.form, arg.stem, arg.tag, verb.form, verb.stem, verb.tag, side, distance, length, verbs, complementizers, marks
    stops, arg.adposition, arg.coordinated, arg.tag-2, arg.tag-1, arg.tag+1, arg.tag+2, arg.tag verb.tag side
    arg.tag distance, arg.fine side, arg.fine distance, arg.form side, arg.subclass side, arg.suffix2 arg.tag side
    verb.stem arg.tag side, verb.stem arg.fine side, verb.stem arg.stem, verb.fine arg.tag side
    verb.subclass arg.tag side, verb.stem arg.adposition arg.tag, arg.adposition arg.tag side
    arg.adposition arg.tag distance, arg.coordinated arg.tag side, arg.tag side verbs complementizers
    arg.tag side nominals verbs, arg.tag side marks stops verbs, arg.tag side conjunctions verbs
    arg.fine side nominals verbs, arg.tag side nominals arg.adposition, arg.tag-1 arg.tag arg.tag+1 side
    arg.tag-2 arg.tag-1 arg.tag side, arg.tag arg.tag+1 arg.tag+2 side, arg.fine-1 arg.tag side
    arg.fine+1 arg.tag side, verb.fine-1 arg.tag side, verb.fine+1 arg.tag side, verb.tag-1 verb.tag+1 arg.tag side
    verb.fine-1 arg.tag side nominals, arg.rival arg.tag verb.rival verb.tag, arg.marker arg.tag side
    arg.marker verb.stem, arg.kinds arg.tag side, verb.kinds verb.fine arg.tag side, verb.auxiliary arg.tag side
    verb.marker arg.tag side verbs, arg.marker arg.tag side nominals verbs
""")
_SOURCE = listed("""
    #arg.form, #arg.lemma, #arg.upos, #arg.case, #arg.number, #verb.form, #verb.lemma, #verb.upos, #verb.tense
    #verb.voice, #verb.aspect, #verb.kind, #verb.clause, #arg.out, #arg.in, #arg.mutual, #verb.out, #verb.in
    #verb.mutual, #length, #side, #distance, #arg.adposition, #arg.coordinated, #arg.upos #side arg.tag
    #arg.upos #distance #verb.upos, #arg.case #side #verb.voice, #arg.upos #side #verb.kind #verb.clause
    #verb.lemma #arg.upos #side, #arg.upos #arg.adposition #side, #arg.upos #side #verbs #nominals
    #arg.upos #side #arg.mutual #verb.mutual, #arg.weight #verb.weight #distance, #arg.out #arg.in arg.tag side
    #verb.out #verb.in #verb.upos, #distance distance, #arg.coordinated #arg.upos #side
""")


def templates(sources: int, without: Collection[str]) -> list[str]:
    """The templates that use no group in `without`. With `conjunctions` in it, each atom stands alone."""
    chosen = _TARGET + [template.replace("#", f"{n}:") for n in range(1, sources + 1) for template in _SOURCE]
    if "conjunctions" in without:
        chosen = list(dict.fromkeys(atom for template in chosen for atom in template.split()))
    return ["always", *(template for template in chosen if all(_group(a) not in without for a in template.split()))]


def _group(atom: str) -> str:
    name = atom.rpartition(":")[2].rpartition(".")[2]
    return next((group for group, atoms in _GROUP_OF_ATOM.items() if name in atoms), "lexical")


def pair_items(draft: Draft, pairs: Candidates, *, with_sources: bool) -> Items:
    atoms, positions = draft.items.atoms, draft.items.positions
    own = {name: atoms[name] for name in ("form", "stem", "tag", "fine", "rival", "subclass", "suffix2")}
    own |= _context(draft.corpus, own["tag"], own["fine"])
    if "auxiliary" in positions:
        fine = np.append(atoms["fine"], 0)
        own |= {"marker": fine[positions["mark"]], "auxiliary": fine[positions["auxiliary"]], "kinds": atoms["kinds"]}
    makers = {"always": partial(np.ones, len(pairs), np.uint8)} | _makers(draft.corpus, own, pairs.verb, pairs.word)
    for number, linked in enumerate(draft.witness.counterparts() if with_sources else (), 1):
        makers |= {f"{number}:{name}": make for name, make in _source_makers(linked, pairs).items()}
    return Items(pairs.offsets, LazyAtoms(makers))


def _source_makers(linked: Counterparts, pairs: Candidates) -> dict[str, Callable[[], Ints]]:
    source = linked.source
    columns = {"form": source.form.map(fold), "lemma": source.lemma, "upos": source.upos}
    columns["clause"] = source.deprel.map(base_relation)
    features = {"case": "Case", "number": "Number", "tense": "Tense", "voice": "Voice", "aspect": "Aspect"}
    columns |= {
        name: labels_of(source, FEATURE + feature) for name, feature in (features | {"kind": "VerbForm"}).items()
    }
    own = {name: hash_column(column) for name, column in columns.items()}
    own |= _context(source, own["upos"], own["form"])
    alignment = {"out": np.minimum(linked.links_out, 3), "in": np.minimum(linked.links_in, 3), "mutual": linked.mutual}
    alignment["weight"] = np.digitize(linked.weight, [0.3, 0.6, 0.9])
    in_source = _makers(source, own, linked.word[pairs.verb], linked.word[pairs.word])
    return in_source | _of_both_words(alignment, pairs.verb, pairs.word)


def _of_both_words(own: Mapping[str, Ints], verb: Ints, word: Ints) -> dict[str, Callable[[], Ints]]:
    def read(atom: Ints, words: Ints) -> Ints:
        return np.where(words < 0, 0, atom[words].astype(np.uint32) + 1)

    roles = {"verb": verb, "arg": word}
    return {f"{role}.{name}": partial(read, atom, words) for name, atom in own.items() for role, words in roles.items()}


def _makers(corpus: Corpus, own: Mapping[str, Ints], verb: Ints, word: Ints) -> dict[str, Callable[[], Ints]]:
    """The two words' own atoms, and how they lie. An index of -1 is a word with no counterpart."""
    together = (verb >= 0) & (word >= 0) & (corpus.sentence_of_word[verb] == corpus.sentence_of_word[word])
    side = np.where(together, np.sign(word - verb) + 2, 0).astype(np.uint8)

    def between(marks: Bools, most: int = 2) -> Ints:
        before = offsets_of(marks)
        return (np.clip(before[np.maximum(verb, word)] - before[np.minimum(verb, word) + 1], 0, most) + 1) * together

    tags = corpus.upos
    return _of_both_words(own, verb, word) | {
        "side": lambda: side,
        "distance": lambda: (np.digitize(np.abs(word - verb), _DISTANCES) * 4 + side) * together,
        "length": lambda: np.digitize(np.diff(corpus.sentence_offsets), _LENGTHS)[corpus.sentence_of_word[verb]],
        "verbs": lambda: between(tags.isin("VERB")),
        "nominals": lambda: between(tags.isin(*_NOMINAL), 3),
        "complementizers": lambda: between(tags.isin("SCONJ"), 1),
        "conjunctions": lambda: between(tags.isin("CCONJ"), 1),
        "marks": lambda: between(tags.isin("PUNCT")),
        "stops": lambda: between(corpus.form.isin(*".!?;:。！？；：؟؛।"), 1),
    }


def _context(corpus: Corpus, tag: Ints, fine: Ints) -> dict[str, Ints]:
    """What surrounds each word. None of it needs a tree."""
    words, sentence = np.arange(corpus.word_count), corpus.sentence_of_word

    def at(atom: Ints, others: Ints) -> Ints:
        inside = (others >= 0) & (others < len(words))
        others = np.where(inside, others, 0)
        return np.where(inside & (sentence[others] == sentence), atom[others], 0)

    def tagged(tags: Column, name: str, others: Ints) -> Bools:
        return at(tags.isin(name), others) > 0

    # The word before the run of determiners and modifiers that leads up to this one.
    opener = np.append(-1, np.maximum.accumulate(np.where(corpus.upos.isin(*_NOUN_PHRASE), -1, words))[:-1])
    before, after = (tagged(corpus.upos, "ADP", others) for others in (opener, words + 1))
    return {
        **{f"tag{step:+}": at(tag, words + step) for step in (-2, -1, 1, 2)},
        **{f"fine{step:+}": at(fine, words + step) for step in (-1, 1)},
        "adposition": np.where(before, at(fine, opener), after),
        "coordinated": tagged(corpus.upos, "CCONJ", opener) * 2 + tagged(corpus.upos, "CCONJ", words + 1),
    }
