"""Annotating a text from its translations."""

from collections.abc import Sequence
from typing import Literal, get_args

from .. import formats
from ..annotation.encoded import EncoderUse
from ..corpus import Corpus, Links
from ..corpus.layers import ENTITIES
from ..projection import project_plainly
from ..runtime import AnnoportError, Cluster, PathLike, Progress, Runtime, refuse_to_overwrite
from .assignment import Assignment
from .finishing import finished
from .inputs import ColumnNames, Reader, TextLike, annotation_format, listed
from .job import Job, Sources
from .knowledge import Knowledge
from .settings import Settings

Method = Literal["soft", "direct", "consensus"]
_NO_SOURCE = "give a translation with --from, or name its column after the target's in --columns"


def project(
    target: TextLike,
    sources: Sources = (),
    output: PathLike | None = None,
    *,
    method: Method = "soft",
    links: Sequence[PathLike | Links] = (),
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
) -> Corpus:
    """The annotated text that `transfer` makes, written to `output` if that is given.

    `direct` copies annotation across hard links; `consensus` keeps only what all sources agree on, and leaves the
    rest `_`. `links`, one for each source, take the place of our aligner's. `encoder` and `fine_tune` are as in
    `transfer`.
    """
    if method not in get_args(Method):
        raise AnnoportError(f"{method!r} is not a method; choose from {', '.join(get_args(Method))}")
    runtime, knowledge, sources = Runtime(threads, seed, progress, cluster), knowledge or Knowledge(), listed(sources)
    if not sources and columns is None:
        raise AnnoportError(_NO_SOURCE)
    if method != "soft" and (knowledge.word_tags or knowledge.labels or knowledge.raw):
        raise AnnoportError(f"{method} projection learns nothing, so it cannot use word tags, labels or raw text")
    settings = settings or Settings()
    plain = Settings(relations=settings.relations, consensus=settings.consensus if method == "consensus" else None)
    if method != "soft" and (settings != plain or knowledge.usual_numbers):
        raise AnnoportError(f"{method} projection learns nothing, so the options of the classifiers do not apply")
    links = listed(links)
    if method != "soft" and (fine_tune or (links and encoder is not None)):
        raise AnnoportError(f"{method} projection uses --encoder only to find links; drop --fine-tune or --links")
    refuse_to_overwrite(output, [target, *sources, *links, encoder, *knowledge.files()])
    assignment = Assignment.read(
        *(target, sources, Reader(format, encoding, tokenized, columns, lenient, runtime.progress), runtime),
        layers=layers,
        knowledge=knowledge,
        settings=settings,
        encoder=EncoderUse.open(encoder, fine_tune),
        overwrite=overwrite,
        unaligned=unaligned,
        keep_pairs=keep_pairs,
        links_given=bool(links),
    )
    if not assignment.texts:
        raise AnnoportError(_NO_SOURCE)
    output_format = annotation_format(output, ENTITIES in assignment.columns, runtime.progress)
    with runtime:
        job = Job.prepare(assignment, runtime, links)
    if method == "soft":
        corpus = job.learn(runtime).corpus
    else:
        carried, text = [column for column in assignment.columns if column != "lemma"], assignment.target.corpus
        corpus = project_plainly(job.sources, text, carried, assignment.rules, consensus=method == "consensus")
    corpus = finished(corpus)
    if output is not None:
        formats.write(corpus, output, format=output_format)
    return corpus
