"""The tags and relations that Universal Dependencies 2 allows in every language."""

from .corpus import Corpus

# fmt: off
UPOS_TAGS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN", "PUNCT", "SCONJ",
    "SYM", "VERB", "X",
)
RELATIONS = (
    "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound", "conj", "cop", "csubj",
    "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat", "goeswith", "iobj", "list", "mark", "nmod",
    "nsubj", "nummod", "obj", "obl", "orphan", "parataxis", "punct", "reparandum", "root", "vocative", "xcomp",
)
# fmt: on
# The relation that nearly always goes with a tag.
USUAL_RELATIONS = {
    "ADP": "case",
    "ADV": "advmod",
    "AUX": "aux",
    "CCONJ": "cc",
    "DET": "det",
    "PUNCT": "punct",
    "SCONJ": "mark",
}


def base_relation(relation: str) -> str:
    """The relation without its subtype: `nsubj` for `nsubj:pass`."""
    return relation.partition(":")[0]


def foreign_labels(corpus: Corpus) -> list[str]:
    """The corpus's tags, and then its base relations, that are not UD's. Each part is sorted."""
    tags = set(corpus.upos.values()).difference(UPOS_TAGS)
    relations = set(map(base_relation, corpus.deprel.values())).difference(RELATIONS)
    return [*sorted(tags), *sorted(relations)]
