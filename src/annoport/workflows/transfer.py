"""The main job."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..annotation import Model
from ..corpus import Corpus
from ..projection import Source
from ..runtime import PathLike, Progress, Runtime
from ..workspace import Folder
from .finishing import finished
from .inputs import Reader, TextLike, listed
from .job import Job, Sources
from .knowledge import Knowledge
from .report import render_report
from .settings import Settings


@dataclass(frozen=True, eq=False, repr=False)
class Transfer:
    corpus: Corpus
    model: Model
    sources: Sequence[Source]  # Each with its `name`, annotated `corpus` and `links`.
    report: str  # A page of HTML.

    def __repr__(self) -> str:
        return f"<Transfer from {', '.join(source.name for source in self.sources)}: {self.corpus}, {self.model}>"


def transfer(
    target: TextLike,
    sources: Sources,
    output: PathLike | None = None,
    *,
    layers: Sequence[str] | None = None,
    knowledge: Knowledge | None = None,
    settings: Settings | None = None,
    overwrite: bool = False,
    format: str | None = None,
    encoding: str = "utf-8",
    tokenized: bool = False,
    threads: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Transfer:
    """Annotate `target` from its translations and train a model, and write them to the folder `output` if given.

    `sources` is one file or corpus, or a list of texts. A source with no annotation must be English. `layers` names
    `upos`, `tree`, `feats`, `entities`, `lemma`, `arguments` or any MISC item; the default is the first five, as far
    as the sources have them. The target's own annotation is kept, unless `overwrite`.
    """
    runtime, knowledge, sources = Runtime(threads, seed, progress), knowledge or Knowledge(), listed(sources)
    if output is not None:
        Folder(output).check_writable([target, *sources, *knowledge.files()], len(sources))
    reader = Reader(format, encoding, tokenized)
    job = Job.prepare(
        *(target, sources, reader, runtime),
        layers=layers,
        knowledge=knowledge,
        settings=settings or Settings(),
        overwrite=overwrite,
    )
    model, corpus, projector = job.learn(runtime)
    corpus = finished(corpus)
    report = render_report(corpus, job, projector)
    if output is not None:
        Folder(output).write(corpus, projector.sources, model.save, report, runtime)
    return Transfer(corpus, model, projector.sources, report)
