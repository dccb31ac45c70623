"""Combining the two directions of any aligner's output."""

from ..alignment.symmetrization import check_method, symmetrized
from ..corpus import Links
from ..formats import pharaoh
from ..runtime import AnnoportError, PathLike, Progress, refuse_to_overwrite, write_text
from .inputs import Reader
from .link_files import read_links, with_lines


def symmetrize(
    forward: PathLike | Links,
    reverse: PathLike | Links,
    output: PathLike | None = None,
    *,
    method: str = "grow-diag-final-and",
    swapped: bool = False,
    link_base: int | None = None,
    encoding: str = "utf-8",
    progress: Progress | None = None,
) -> Links:
    """Combine two files of links as fast_align's `atools` does. If `swapped`, the reverse file has the target first.

    The result counts from 0, wherever the files do: `link_base` says where, if their links do not show it.
    """
    check_method(method)
    refuse_to_overwrite(output, [forward, reverse])
    reader = Reader(encoding=encoding, progress=progress)
    ours, theirs = (read_links(one, reader, link_base) for one in (forward, reverse))
    if not isinstance(forward, Links) and not isinstance(reverse, Links):
        ours, theirs = (with_lines(one, min(len(ours), len(theirs))) for one in (ours, theirs))
    if len(ours) != len(theirs):
        raise AnnoportError(
            f"the forward links have {len(ours)} lines but the reverse links have {len(theirs)}; "
            "both need a line for each pair"
        )
    if swapped:
        theirs = Links(theirs.offsets, theirs.target, theirs.source, theirs.weight)
    links = symmetrized(ours, theirs, method)
    if output is not None:
        write_text(output, pharaoh.render(links))
    return links
