"""Link probabilities for a text and its translations."""

from collections.abc import Sequence

from ..corpus import Links, ParallelText
from ..runtime import Runtime
from .aligner import Aligner
from .guidance import Guidance


def link_posteriors(
    texts: Sequence[ParallelText], runtime: Runtime, guidance: Sequence[Guidance] | None = None
) -> list[Links]:
    """The probable links of each text, with an entry for each of its pairs. The texts share their target."""
    guidance = guidance or [Guidance()] * len(texts)
    aligners = [Aligner.train(text, runtime, own, thorough=True) for text, own in zip(texts, guidance, strict=True)]
    return [aligner.apply(text, runtime, own.known_links) for aligner, text, own in zip(aligners, texts, guidance)]
