"""Training text for a name recognizer, from nothing but the aligned text."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from ...annotation.model import ENGLISH, Model
from ...corpus import Column, Corpus
from ...corpus.layers import ENTITIES
from ...corpus.spans import OUTSIDE, Span, spans_of, tags_of
from ...formats.gazetteer import UNTYPED
from ...runtime import Runtime
from ...runtime.arrays import group_sums, offsets_of
from ...segmentation.words import is_unspaced
from ..clitics import JOIN
from ..text import AlignedText, linked_runs
from .recognition import source_words
from .spelling import Speller, main_scripts

_MOST_WORDS, _MOST_CAPITALIZED_WORDS = 200_000, 60_000
_FEWEST_NAMES, _LONGEST_NAME = 20, 8
_MOST_REPEATS = 10


def projected_names(
    text: AlignedText, english: bool, transliterated: Collection[str], speller: Speller, runtime: Runtime
) -> Corpus | None:
    """A sample of the source with the target's names carried over the links; None if there are too few.

    In English they are found and typed by the built-in model. Elsewhere they are the capitalized transliterations.
    """
    words = text.target_vocabulary.words
    capitalized = np.array([word[0].isupper() and len(word) > 1 for word in words])
    pairs = runtime.random("projected names").permutation(len(text))
    named = group_sums(capitalized[text.target.ids], text.target.offsets)[pairs] > 0
    lengths = text.target.lengths[pairs]
    fits = (np.cumsum(lengths) <= _MOST_WORDS) & (np.cumsum(lengths * named) <= _MOST_CAPITALIZED_WORDS)
    # The sentences with capitals go first, since only they need annotating.
    sample, count = text.take(np.append(pairs[fits & named], pairs[fits & ~named])), np.count_nonzero(fits & named)
    if count < _FEWEST_NAMES:
        return None
    offsets = sample.target.offsets[: count + 1]
    forms = Column.of_labels(sample.target.ids[: offsets[-1]], words).compact().map(lambda w: w.strip(JOIN) or w)
    if english:
        tags = Model.load(ENGLISH).apply(Corpus.of_forms(forms, offsets), runtime).attribute(ENTITIES)
    else:
        tags = forms.map(lambda word: f"I-{UNTYPED}" if word.istitle() and word.lower() in transliterated else OUTSIDE)
    corpus, unit_offsets = source_words(sample.source)
    ours, theirs = sample.linked
    starts, stops = linked_runs(theirs, np.searchsorted(unit_offsets, ours, "right") - 1, len(sample.target.ids))
    names, taken = [], np.zeros(corpus.word_count, bool)
    for first, last, kind in spans_of(tags, offsets):
        stop = stops[first:last].max()
        start = starts[first:last][stops[first:last] > 0].min(initial=stop)
        if 0 < stop - start <= _LONGEST_NAME and not taken[start:stop].any():
            taken[start:stop] = True
            names.append(Span(start, stop, kind))
    return _varied(corpus, sorted(names), speller, runtime) if len(names) >= _FEWEST_NAMES else None


def _varied(corpus: Corpus, names: list[Span], speller: Speller, runtime: Runtime) -> Corpus:
    """The corpus with its tags, and with made-up names in place of most mentions of a frequent person.

    Otherwise a recognizer would just memorize those few, and not learn how names look and where they stand.
    """
    words, random, seen = [[word] for word in corpus.form.strings()], runtime.random("made-up names"), Counter[str]()
    letters, weights = speller.name_letters(main_scripts(corpus.form.table)[:1])
    for start, stop, kind in names if letters else ():
        name = "".join(own[0] for own in words[start:stop])
        seen[name] += kind in ("PER", UNTYPED)
        if seen[name] > _MOST_REPEATS and random.random() < 0.7:
            unspaced = is_unspaced(letters[0])
            made_up = random.choice(letters, random.integers(2, 6) + 2 * (not unspaced), p=weights).tolist()
            words[start:stop] = [made_up if unspaced else ["".join(made_up).title()], *[[]] * (stop - start - 1)]
    offsets = offsets_of(list(map(len, words)))
    tags = tags_of((Span(offsets[start], offsets[stop], kind) for start, stop, kind in names), offsets[-1])
    forms = Column.encode([word for own in words for word in own])
    return Corpus.of_forms(forms, offsets[corpus.sentence_offsets]).with_attributes({ENTITIES: tags})
