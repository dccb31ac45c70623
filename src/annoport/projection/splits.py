"""Finding tokens that stand for two words, as German `zum` stands for `zu dem`."""

from collections import Counter
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..corpus.column import fold
from .source import Source

_FUNCTION_TAGS = ("ADP", "AUX", "DET", "PART", "PRON")
_LEAST_COUNT = 8
_LEAST_SHARE = 0.2
_LEAST_LIKENESS = 0.55


class Split(NamedTuple):
    token: str
    words: tuple[str, str]
    translates: str
    occurrences: int


def propose_splits(source: Source) -> list[Split]:
    """Tokens that translate one function word while its neighbour, which usually has a translation, is left without.

    The proposed words are the translations of the two whose spelling the token most resembles.
    """
    corpus, target = source.corpus, source.text.target
    forms, tokens = corpus.form.map(fold), target.form.map(fold)
    words, targets = source.ends
    table = sparse.csr_array(
        (source.links.weight, (forms.codes[words], tokens.codes[targets])), (len(forms.table), len(tokens.table))
    )
    linked, functional = source.matrix.sum(axis=0), corpus.upos.isin(*_FUNCTION_TAGS)
    usually_linked = table.sum(axis=1) > 0.4 * forms.counts()
    # `first` and the word after it are function words of one head and two kinds, and just one of them is linked.
    twin = functional & np.roll(functional, -1) & (source.heads == np.roll(source.heads, -1))
    twin &= corpus.upos.codes != np.roll(corpus.upos.codes, -1)
    found: Counter[tuple[int, int, int]] = Counter()
    for step in (0, 1):
        first = words - step
        other = np.minimum(first + 1 - step, corpus.word_count - 1)
        chosen = twin[first] & (source.links.weight > 0.5) & (linked[other] < 0.3) & usually_linked[forms.codes[other]]
        columns = tokens.codes[targets[chosen]], forms.codes[first[chosen]], forms.codes[first[chosen] + 1]
        found.update(zip(*(column.tolist() for column in columns), strict=True))
    totals: Counter[int] = Counter()
    for (token, _, _), count in found.items():
        totals[token] += count

    def translations(form: int, token: int) -> list[str]:
        row = table[[form]]
        best = row.indices[np.argsort(-row.data, kind="stable")[:8]].tolist()
        return [
            tokens.table[other] for other in best if other != token and totals[other] < _LEAST_SHARE * counts[other]
        ]

    splits: dict[int, Split] = {}
    counts = tokens.counts()
    for (token, first_form, second_form), _ in found.most_common():
        if token not in splits and totals[token] >= max(_LEAST_COUNT, _LEAST_SHARE * counts[token]):
            written = tokens.table[token]
            options = product(translations(first_form, token), translations(second_form, token))
            likeness, parts = max(
                ((_likeness(written, pair), pair) for pair in options), key=lambda o: o[0], default=(0, ("", ""))
            )
            if likeness >= _LEAST_LIKENESS:
                translates = f"{forms.table[first_form]} {forms.table[second_form]}"
                splits[token] = Split(written, parts, translates, int(counts[token]))
    return sorted(splits.values(), key=lambda split: -split.occurrences)


def _likeness(token: str, words: tuple[str, str]) -> float:
    """A contraction begins like its first word and ends like its second."""
    if token[0] != words[0][0] or token[-1] != words[1][-1]:
        return 0
    return SequenceMatcher(None, token, "".join(words)).ratio()
