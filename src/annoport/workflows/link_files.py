"""Reading a file of links, for any command."""

from dataclasses import replace

import numpy as np

from ..corpus import Links, ParallelText
from ..corpus.soundness import check_links
from ..formats import pharaoh
from ..formats.link_positions import Lengths, misfits
from ..runtime import PathLike, Problems
from ..runtime.files import display_name
from .inputs import Reader


def read_links(
    given: PathLike | Links,
    reader: Reader,
    base: int | None,
    text: ParallelText | Lengths | None = None,
    problems: Problems | None = None,
    *,
    partial: bool = False,
) -> Links:
    """Zero-based links. `base` is where a file starts counting, if neither its links nor the `text` show that.

    With a `text`, the links are checked against it, and have an entry for each of its pairs. A `partial`
    file may end before the text does.
    """
    own, lengths = problems or Problems(), text.lengths() if isinstance(text, ParallelText) else text
    if isinstance(given, Links):
        links, name = given, "the links"
        check_links(links, name)
    else:
        links, name = pharaoh.read(given, reader.encoding, own, base=base, lengths=lengths), display_name(given)
    if lengths is not None:
        links = with_lines(links, len(lengths[0]), partial and not isinstance(given, Links))
    for error in misfits(links, lengths, name) if lengths else ():
        own.report(error)
    if reader.progress and problems is None:
        for note in own.notes:
            reader.progress.note(note)
    return links


def with_lines(links: Links, count: int, partial: bool = False) -> Links:
    """Without spare blank lines at the end. If `partial`, missing ones are added."""
    if (len(links) < count and not partial) or links.offsets[min(count, len(links))] < links.offsets[-1]:
        return links
    return replace(links, offsets=links.offsets[np.minimum(np.arange(count + 1), len(links))])
