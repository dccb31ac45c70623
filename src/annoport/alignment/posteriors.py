"""Link probabilities for a text and its translations."""

from collections.abc import Sequence
from dataclasses import replace

from ..corpus import Links, ParallelText
from ..neural.encoder import Encoder
from ..runtime import Runtime
from .aligner import Aligner
from .guidance import Guidance
from .linksets import merged


def link_posteriors(
    texts: Sequence[ParallelText],
    runtime: Runtime,
    guidance: Sequence[Guidance] | None = None,
    encoder: Encoder | None = None,
) -> list[Links]:
    """Each text's links with a probability of at least 0.02, with an entry for each of its pairs.

    The texts share their target. If there are several, each one's links use the others' as evidence.
    """
    jobs = list(zip(texts, guidance or [Guidance()] * len(texts), strict=True))
    aligners = [Aligner.train(text, runtime, own, thorough=True, encoder=encoder) for text, own in jobs]
    links = [aligner.apply(text, runtime, own.known_links) for aligner, (text, own) in zip(aligners, jobs, strict=True)]
    if len(texts) < 2:
        return links

    from .triangulation import bridged_links  # SciPy takes a while to import.

    for number, hints in enumerate(bridged_links(texts, links, runtime)):
        text, own = jobs[number]
        hints = hints if own.known_links is None else merged(hints, own.known_links)
        aligner = aligners[number].with_hints(text, runtime, replace(own, known_links=hints))
        links[number] = aligner.apply(text, runtime, hints)
    return links
