"""How two texts pair, and which pairs are wrong or odd."""

from collections.abc import Iterator

import numpy as np

from ...corpus import Corpus, ParallelText
from ...corpus.column import composed
from ...runtime import Runtime
from ...runtime.arrays import Ints
from .result import ERROR, Finding, Paired
from .segments import fingerprints, line_of, place_of, remark, segment_sums

_WILD_RATIO = 2.5
_SLACK = 0.15  # Of a mean segment, added to both lengths: short ones vary more.


def examine(text: ParallelText, runtime: Runtime) -> tuple[Paired, list[Finding]]:
    """The target is the text that was given first."""
    from ...pairing.drift import repair_drift  # It loads Numba and SciPy, which one text alone need not wait for.

    first, other = text.target, text.source
    findings, unpaired, opposite_blank = [], [], []
    sides = (first, other, text.target_segments), (other, first, text.source_segments)
    for (own, opposite, paired), alone in zip(sides, text.unpaired()[::-1], strict=True):
        blank = np.isin(alone, paired)
        findings += [remark("blank side", own, one, f"is blank in {opposite.name}") for one in alone[blank].tolist()]
        findings += [remark("unpaired", own, one, f"is not in {opposite.name}") for one in alone[~blank].tolist()]
        unpaired.append(int((~blank).sum()))
        opposite_blank.append(int(blank.sum()))
    stretches = []
    if text.whole.any():
        findings += _odd_pairs(first, other, text.target_segments[text.whole], text.source_segments[text.whole])
        stretches = repair_drift(text, runtime)[1]
    else:
        findings.append(Finding(ERROR, "pairing", other.name, None, f"has no words opposite any of {first.name}"))
    segment_of = {first.segment_key(segment): segment for segment in range(first.segment_count)} if stretches else {}
    for stretch in stretches:
        problem = f"{stretch.first} to {stretch.last}: {stretch.pairs:,} pairs are out of step with {other.name}"
        if stretch.example:
            problem += " ({} translates its {})".format(*stretch.example)
        advice = "mend them, or let `transfer` repair or leave them out"
        if not stretch.repaired and not stretch.left_out:
            advice = "nothing in the two texts looks like a translation"
        line = line_of(first, segment_of[stretch.first])
        findings.append(Finding(ERROR, "out of step", first.name, line, f"{problem}; {advice}"))
    paired_texts = Paired(
        (first.name, other.name),
        text.paired_by,
        int(text.whole.sum()),
        (unpaired[0], unpaired[1]),
        (opposite_blank[0], opposite_blank[1]),
        sum(stretch.pairs for stretch in stretches),
    )
    return paired_texts, findings


def _odd_pairs(first: Corpus, other: Corpus, ours: Ints, theirs: Ints) -> Iterator[Finding]:
    prints = fingerprints(first)[ours]
    for pair in np.flatnonzero((prints == fingerprints(other)[theirs]) & (prints != 0)).tolist():
        yield remark("untranslated", first, ours[pair], f"is the same in {other.name}, {place_of(other, theirs[pair])}")
    own, opposite = (
        segment_sums(side, side.form.per_word(lambda form: len(composed(form)), np.int64))[segments]
        for side, segments in ((first, ours), (other, theirs))
    )
    # Scripts differ in how much a character says, so each length counts against what is usual on its side.
    ratio = (own / np.median(own) + _SLACK) / (opposite / np.median(opposite) + _SLACK)
    ratio /= np.median(ratio)
    for pair in np.flatnonzero(np.maximum(ratio, 1 / ratio) > _WILD_RATIO).tolist():
        problem = f"has {own[pair]:,} characters against {opposite[pair]:,} in {other.name}"
        yield remark("length", first, ours[pair], f"{problem}, {place_of(other, theirs[pair])}")
