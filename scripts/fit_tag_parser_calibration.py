"""Fit the scaling of confidence for delexicalized and induced parsers, and print what to put in their modules.

    python scripts/fit_tag_parser_calibration.py DATA

DATA has `treebanks/`. Only openly licensed treebanks are used, and no test part.
"""

import numpy as np
from fit_calibration import UNSCALED, fitted, treebank

import annoport
from annoport.annotation import delexicalized, induction
from annoport.corpus.layers import confidence_of
from annoport.corpus.universal import base_relation

TREEBANKS = ("de_gsd-dev", "nl_alpino-dev", "wo_wtb-dev", "zh_gsd-dev")


def calibration(golds, inputs, model_for):
    heads, relations = [], []
    for gold, given in zip(golds, inputs, strict=True):
        found = annoport.annotate(model_for(given), given)
        head, deprel = (np.minimum(confidence_of(found, layer), 0.9985) for layer in ("head", "deprel"))
        right = np.equal(*(np.array(side.deprel.map(base_relation).strings()) for side in (gold, found)))
        heads.append(np.array([gold.head == found.head, head])[:, ~gold.upos.isin("PUNCT")])
        relations.append(np.array([right, deprel, head])[:, found.head > 0])
    for_heads, for_relations = fitted(np.hstack(heads)), fitted(np.hstack(relations))
    # In use, a relation's confidence is scaled with its head's scaled confidence, not the raw one.
    for_relations[2] /= for_heads[1]
    for_relations[0] -= for_relations[2] * for_heads[0]
    return for_heads.round(2).tolist(), for_relations.round(2).tolist()


if __name__ == "__main__":
    delexicalized.CALIBRATION = unscaled = UNSCALED["head"], UNSCALED["deprel"]
    induction.CALIBRATION = dict.fromkeys(induction.CALIBRATION, unscaled)
    golds = [treebank(name) for name in TREEBANKS]
    bare = [annoport.Corpus.of_forms(gold.form, gold.sentence_offsets) for gold in golds]
    tagged = [annoport.Corpus.of_forms(gold.form, gold.sentence_offsets, upos=gold.upos) for gold in golds]
    english = annoport.train(treebank("en_ewt-train"), delexicalized=True)
    print("delexicalized", calibration(golds, tagged, lambda _: english))
    print("universal", calibration(golds, tagged, annoport.induce))
    # Such a parser has no relations to give.
    print("nameless", (calibration(golds, bare, annoport.induce)[0], unscaled[1]))
