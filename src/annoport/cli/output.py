"""Results on standard output."""

import sys
from collections.abc import Iterable


def file_or_none(output: str | None) -> str | None:
    """None stands for standard output, which `-` also names."""
    return None if output == "-" else output


def print_chunks(chunks: Iterable[str]) -> None:
    """Print UTF-8 with LF line ends, whatever the platform and locale."""
    for chunk in chunks:
        sys.stdout.buffer.write(chunk.encode())
    sys.stdout.buffer.flush()
