"""The main job on a small, model-written English and Spanish text."""

from importlib import resources
from typing import NamedTuple

from ..corpus import Corpus, Text
from ..runtime import PathLike, Progress
from .annotate import annotate
from .transfer import Transfer, transfer


class Demo(NamedTuple):
    transfer: Transfer
    parsed: Corpus  # Sentences that were not in the text, annotated by the new model alone.


def demo(
    output: PathLike | None = None, *, threads: int | None = None, seed: int = 0, progress: Progress | None = None
) -> Demo:
    """Learn Spanish from a few hundred translated sentences, and parse new ones."""
    result = transfer(_text("es.txt"), _text("en.txt"), output, threads=threads, seed=seed, progress=progress)
    return Demo(result, annotate(result.model, _text("new.txt"), threads=threads))


def _text(name: str) -> Text:
    return Text((resources.files(__package__) / "demo_text" / name).read_text("utf-8").splitlines(), name=name)
