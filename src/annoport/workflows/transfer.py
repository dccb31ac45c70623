"""The main job."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from ..annotation import Model
from ..annotation.encoded import EncoderUse
from ..annotation.vocabulary import check_tagset_size
from ..corpus import Corpus
from ..projection import Source
from ..runtime import AnnoportError, Cluster, PathLike, Progress, Runtime, refuse_to_overwrite
from ..translation.engines import Engine, open_engine
from ..workspace import Folder
from ..workspace.stages import Stages
from .assignment import Assignment
from .finishing import finished
from .inputs import ColumnNames, Reader, TextLike, listed
from .job import Job, Sources
from .knowledge import Knowledge
from .machine_source import MachineSource
from .report import render_report
from .settings import Settings

CACHE = "translations.sqlite"


@dataclass(frozen=True, eq=False, repr=False)
class Transfer:
    corpus: Corpus
    model: Model
    sources: Sequence[Source]  # Each with its `name`, annotated `corpus` and `links`.
    report: str  # A page of HTML.

    def __repr__(self) -> str:
        return f"<Transfer from {', '.join(source.name for source in self.sources)}: {self.corpus}, {self.model}>"

    def _repr_html_(self) -> str:
        return f'<iframe sandbox srcdoc="{escape(self.report)}" style="width: 100%; height: 40em; border: 0"></iframe>'


def transfer(
    target: TextLike,
    sources: Sources = (),
    output: PathLike | None = None,
    *,
    translate_with: str | Engine | None = None,
    language: str | None = None,
    cache: PathLike | None = None,
    induced_tags: int | None = None,
    layers: Sequence[str] | None = None,
    knowledge: Knowledge | None = None,
    settings: Settings | None = None,
    encoder: PathLike | None = None,
    fine_tune: bool = False,
    overwrite: bool = False,
    unaligned: bool = False,
    keep_pairs: bool = False,
    format: str | None = None,
    encoding: str = "utf-8",
    tokenized: bool = False,
    columns: ColumnNames = None,
    lenient: bool = False,
    threads: int | None = None,
    cluster: "Cluster | None" = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Transfer:
    """Annotate `target` from its translations and train a model, and write them to the folder `output` if given.

    `sources` is one file or corpus, or a list of texts. A source with no annotation must be English. `layers` names
    `upos`, `tree`, `feats`, `entities`, `lemma`, `arguments` or any MISC item; the default is the first five, as far
    as the sources have them. The target's own annotation is kept, unless `overwrite`.

    Texts pair by key or by position, and stretches that are out of step are repaired, unless `keep_pairs`. With
    `unaligned`, their sentences are matched first. `columns` names those of a table, the target's first. A run that
    was interrupted resumes from `output`. A `cluster` takes the annotating of sources and the aligning.

    `translate_with` adds a machine translation as the last source: `command:PROGRAM`, `hf:MODEL`, `openai:MODEL@URL` or
    `mt:FILE`. `language` tells the engine the target's language. Translations are kept in the file `cache`, which by
    default is in `output`. With `induced_tags`, that many tags are induced, and the parser sees no others.

    `encoder` names a pretrained one, as a folder or on the Hugging Face hub, for the links, tags, trees and entities.
    Its own weights are trained only with `fine_tune`.
    """
    runtime, knowledge, sources = Runtime(threads, seed, progress, cluster), knowledge or Knowledge(), listed(sources)
    if translate_with is None and not sources and columns is None:
        raise AnnoportError("give a translation with --from, or an engine that makes one with --translate-with")
    if translate_with is None and (language or cache):
        raise AnnoportError("--language and --cache are for an engine; name one with --translate-with")
    check_tagset_size(induced_tags)
    use = EncoderUse.open(encoder, fine_tune, induced_tags)
    engine = open_engine(translate_with, language) if isinstance(translate_with, str) else translate_with
    if output is not None:
        Folder(output).check_writable([target, *sources, *knowledge.files()], len(sources) + bool(engine))
        cache = cache or Folder(output).path / CACHE
    if engine:
        refuse_to_overwrite(cache, [target, *sources, *knowledge.files()])
    assignment = Assignment.read(
        *(target, sources, Reader(format, encoding, tokenized, columns, lenient, runtime.progress), runtime),
        layers=layers,
        knowledge=knowledge,
        settings=settings or Settings(),
        encoder=use,
        overwrite=overwrite,
        unaligned=unaligned,
        keep_pairs=keep_pairs,
        folder=output,
        english_to_come=engine is not None,
    )
    if not engine and not assignment.texts:
        raise AnnoportError("--columns names only the target; name its translation's column next, or use --from")
    if engine:
        machine = MachineSource.translate(assignment.target.corpus, engine, cache, runtime)
        assignment = assignment.with_source(machine.english, machine.guiding(knowledge, len(assignment.texts)))
    stages = Stages.within(output, runtime.progress)
    with runtime:
        job = Job.prepare(assignment, runtime, stages=stages)
    model, corpus, projector = job.learn(runtime, induced_tags)
    corpus = finished(corpus)
    report = render_report(corpus, job, projector)
    if output is not None:
        Folder(output).write(corpus, projector.sources, model.save, report, runtime)
        stages.clear()
    return Transfer(corpus, model, projector.sources, report)
