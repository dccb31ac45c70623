"""A made-up language with known trees, beside English.

It is verb-final, has postpositions and an object particle, no articles, plural and past suffixes, and no gender.
"""

from dataclasses import replace

import numpy as np
from support import corpus_of

NOUNS = ["dog", "cat", "farmer", "girl", "boat", "river", "tree", "horse", "king", "bird", "stone", "garden"]
VERBS = ["watch", "follow", "paint", "help", "lift", "visit"]
ADJECTIVES = ["old", "small", "red", "happy"]
NAMES = ["Maria", "Tomas", "Paulo"]
ADPOSITIONS = {"near": "pe", "under": "su"}
_SYLLABLES = [consonant + vowel for consonant in "kmnrstv" for vowel in "aeiou"]
_random = np.random.default_rng(0)
STEMS = {word: "".join(_random.choice(_SYLLABLES, 3)) for word in NOUNS + VERBS + ADJECTIVES}


def _phrase(random, key, relation):
    """Nodes are (key, form, tag, head's key, relation, features, MISC)."""
    if relation == "nsubj" and random.random() < 0.3:
        name = [(key, random.choice(NAMES), "PROPN", "verb", relation, "_", "NER=B-PER")]
        return name, name
    noun, plural = random.choice(NOUNS), random.random() < 0.4
    number = f"Number={'Plur' if plural else 'Sing'}"
    english = [(None, "the", "DET", key, "det", "Definite=Def", "NER=O")]
    toy = []
    if random.random() < 0.4:
        adjective = random.choice(ADJECTIVES)
        english.append((None, adjective, "ADJ", key, "amod", "_", "NER=O"))
        toy.append((None, STEMS[adjective], "ADJ", key, "amod", "_", "NER=O"))
    # A category that the toy language shows no sign of.
    gender = f"Gender={random.choice(['Fem', 'Masc'])}"
    english.append((key, noun + "s" * plural, "NOUN", "verb", relation, f"{gender}|{number}", "NER=O|Role=" + relation))
    toy.insert(0, (key, STEMS[noun] + "ler" * plural, "NOUN", "verb", relation, number, "NER=O"))
    return english, toy


def _written(nodes):
    ids = {node[0]: number for number, node in enumerate(nodes, 1)} | {"root": 0}
    return " ".join("/".join([form, tag, str(ids[head]), *rest]) for _, form, tag, head, *rest in nodes)


def parallel(count, seed=0):
    """English and the toy language, both with gold annotation."""
    random, sides = np.random.default_rng(seed), ([], [])
    for _ in range(count):
        subject, object_ = _phrase(random, "subject", "nsubj"), _phrase(random, "object", "obj")
        verb, past = random.choice(VERBS), random.random() < 0.5
        tense = f"Tense={'Past' if past else 'Pres'}"
        english = [*subject[0], ("verb", verb + "ed" * past, "VERB", "root", "root", tense, "NER=O"), *object_[0]]
        toy = [*subject[1], *object_[1], (None, "wo", "ADP", "object", "case", "_", "NER=O")]
        if random.random() < 0.5:
            place, adposition = _phrase(random, "place", "obl"), random.choice(list(ADPOSITIONS))
            english += [(None, adposition, "ADP", "place", "case", "_", "NER=O"), *place[0]]
            toy += [*place[1], (None, ADPOSITIONS[adposition], "ADP", "place", "case", "_", "NER=O")]
        toy.append(("verb", STEMS[verb] + "di" * past, "VERB", "root", "root", tense, "NER=O"))
        for side, nodes in zip(sides, (english, toy), strict=True):
            side.append(_written([*nodes, (None, ".", "PUNCT", "verb", "punct", "_", "NER=O")]))
    english, toy = (corpus_of(*side) for side in sides)
    stems = {*NOUNS, *VERBS}
    lemmas = english.form.map(lambda form: next((stem for stem in stems if form in (stem + "s", stem + "ed")), form))
    return replace(english, lemma=lemmas, name="en.conllu"), replace(toy, name="toy.conllu")
