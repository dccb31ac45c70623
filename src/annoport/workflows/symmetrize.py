"""Combining the two directions of any aligner's output."""

from ..alignment.symmetrization import check_method, symmetrized
from ..corpus import Links
from ..formats import pharaoh
from ..runtime import AnnoportError, PathLike, refuse_to_overwrite, write_text


def symmetrize(
    forward: PathLike | Links,
    reverse: PathLike | Links,
    output: PathLike | None = None,
    *,
    method: str = "grow-diag-final-and",
    swapped: bool = False,
    encoding: str = "utf-8",
) -> Links:
    """Combine two files of links as fast_align's `atools` does. If `swapped`, the reverse file has the target first."""
    check_method(method)
    refuse_to_overwrite(output, [forward, reverse])
    ours, theirs = (one if isinstance(one, Links) else pharaoh.read(one, encoding) for one in (forward, reverse))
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
