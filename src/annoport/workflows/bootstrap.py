"""Self-training, co-training, corrected co-training and active learning, for any layer."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..annotation import Model
from ..annotation.encoded import EncoderUse
from ..corpus import Corpus
from ..corpus.selection import Oracle
from ..drawing import Svg
from ..runtime import AnnoportError, Cluster, InputError, PathLike, Progress, Runtime
from ..runtime.arrays import Bools
from ..runtime.tabular import Table, Tabular
from .assignment import Assignment
from .bootstrapping.layer import Layer
from .bootstrapping.oracle import GoldOracle
from .bootstrapping.plan import Method, Plan, Selection, Unit
from .bootstrapping.record import Point, Record, Standing, curve_svg
from .bootstrapping.rounds import Rounds
from .bootstrapping.views import Ground
from .finishing import finished
from .gold import matching_sentences
from .inputs import ColumnNames, Reader, TextLike, listed
from .job import Job, Lesson, Sources
from .knowledge import Knowledge
from .run_fingerprint import run_fingerprint
from .settings import Settings
from .sources import LAYERS

_ALL_SOURCES = "model"


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrapped(Tabular):
    corpus: Corpus
    model: Model
    curve: Sequence[Point]  # Before the first round, and after each.
    metric: str

    def __repr__(self) -> str:
        return f"<Bootstrapped for {len(self.curve) - 1} rounds: {self.corpus}, {self.model}>"

    def as_table(self) -> Table:
        """The learning curve, with a column for each view's score."""
        rows = ([done, point.words, point.changed, *point.scores.values()] for done, point in enumerate(self.curve))
        return ["round", "words", "changed", *self.curve[0].scores], rows

    def _repr_html_(self) -> str:
        return self.curve_svg() if self.curve[0].scores else super()._repr_html_()

    def curve_svg(self) -> Svg:
        if not self.curve[0].scores:
            raise AnnoportError("there is no curve to draw without a test set")
        return curve_svg(self.curve, self.metric)


def bootstrap(
    target: TextLike,
    sources: Sources = (),
    output: PathLike | None = None,
    *,
    method: Method = "active",
    layer: str = "tree",
    oracle: PathLike | Corpus | Oracle | None = None,
    test: PathLike | Corpus | None = None,
    rounds: int = 10,
    step: int = 100,
    pool: int | None = None,
    positives: float | None = None,
    select: Selection = "uncertainty",
    unit: Unit = "word",
    seed_only: bool = False,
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
) -> Bootstrapped:
    """Improve one `layer` in `rounds` that each label `step` more words, out of `pool` sentences drawn afresh.

    `self` adds a model's surest labels, `positives` being the share of those that are not "none". `co` has a learner
    for each source and adds what they agree on. `corrected` takes the same words with the `oracle`'s labels. `active`
    asks the oracle about each word or sentence (`unit`) that `select` picks. Learners start from `knowledge.gold` and,
    unless `seed_only`, from the projected labels. The curve is scored on `test`. A run resumes from `output`.
    """
    runtime, knowledge, sources = Runtime(threads, seed, progress, cluster), knowledge or Knowledge(), listed(sources)
    plan, settings = Plan(method, layer, step, pool, positives, select, unit, seed_only), settings or Settings()
    if output is not None:
        Record.check_writable(output, [target, *sources, oracle, test, *knowledge.files()])
    studied = Layer(layer, settings.relations)
    reader = Reader(format, encoding, tokenized, columns, lenient, runtime.progress)
    if isinstance(oracle, str | os.PathLike | Corpus):
        oracle = GoldOracle(_gold(reader.for_other_files().annotated(oracle), studied))
    test = None if test is None else _gold(reader.for_other_files().annotated(test), studied)
    text, translations = reader.read_all(target, sources)
    assignment = Assignment.read(
        *(text, translations, reader.for_other_files(), runtime),
        layers=layers,
        also=layer,
        knowledge=knowledge,
        settings=settings,
        encoder=EncoderUse.open(encoder, fine_tune),
        overwrite=overwrite,
        unaligned=unaligned,
        keep_pairs=keep_pairs,
    )
    _check(plan, len(assignment.texts), oracle is not None, rounds)
    training = assignment.target.training
    stated, known = studied.stated(training)
    labelled = studied.adopt(training, stated, np.where(known, np.arange(len(known)), -1))
    sentences = _open_sentences(training, known, oracle, test, runtime.progress)
    open_words = sentences[labelled.sentence_of_word] & ~known
    standing, record = Standing(labelled, np.zeros_like(known)), None
    if output is not None:
        answers = oracle.gold if isinstance(oracle, GoldOracle) else None
        texts = {"keys": text.keys, "sources": translations, "oracle": answers, "test": test}
        options = {"layers": layers and listed(layers), "seed": seed, "unaligned": unaligned, "keep_pairs": keep_pairs}
        record = Record(output, studied, run_fingerprint(assignment, settings, vars(plan) | texts | options))
    if record and (standing := record.resume(standing)).rounds:
        runtime.progress.note(f"Resuming after round {standing.rounds}.")

    with runtime:
        job = Job.prepare(assignment, runtime)
    lesson = job.lesson(runtime)
    projector, curriculum = lesson.projector, assignment.curriculum
    views = {source.name: projector.seeing([source], labelled) for source in projector.sources}
    ground = Ground.learn(lesson.corpus, studied, lesson.vocabulary, projector, curriculum, runtime)
    loop = Rounds(plan, ground, views if plan.has_views else {_ALL_SOURCES: projector}, open_words, oracle, test)
    standing = loop.run(standing, rounds, record.save if record else lambda _: None, runtime)

    carried = [column for column in assignment.columns if not (seed_only and column in studied.columns)]
    last = Lesson(standing.labelled, lesson.vocabulary, projector.seeing(projector.sources, standing.labelled, carried))
    model, corpus, _ = job.learn_from(last, runtime)
    corpus = finished(corpus)
    if record:
        record.finish(standing, corpus, model)
    return Bootstrapped(corpus, model, standing.curve, studied.metric)


def _check(plan: Plan, sources: int, has_oracle: bool, rounds: int) -> None:
    if rounds < 0:
        raise AnnoportError(f"rounds must be 0 or more, not {rounds}")
    if plan.asks_oracle and not has_oracle:
        raise AnnoportError(f"{plan.method} needs answers: give gold with --oracle, or correct by hand in `review`")
    if has_oracle and not plan.asks_oracle:
        raise AnnoportError(f"{plan.method} asks no oracle; leave it out, or choose corrected or active")
    if plan.has_views and sources < 2:
        raise AnnoportError(f"found {sources} sources, but a view for each needs two or more; give them with --from")
    if plan.has_views and plan.seed_only and plan.layer != "arguments":
        raise AnnoportError(f"views of {plan.layer} differ only in their projected labels; leave out --seed-only")


def _gold(corpus: Corpus, layer: Layer) -> Corpus:
    if not layer.stated(corpus)[1].any():
        advice = (
            "give a gold file that has" if layer.name in LAYERS else f"--layer is {', '.join(LAYERS)} or a MISC item"
        )
        raise InputError(corpus.name, f"has no certain annotation of {layer.name}; {advice}")
    return corpus


def _open_sentences(
    corpus: Corpus, known: Bools, oracle: Oracle | None, test: Corpus | None, progress: Progress
) -> Bools:
    """The sentences whose words may be labelled: those that the oracle has, and the test set has not."""
    if known.all():
        raise InputError(corpus.name, "has this layer already; give bare words, or use --overwrite")
    free = np.ones(len(corpus), bool)
    if isinstance(oracle, GoldOracle):
        free, advice = oracle.knows(corpus), "give the target with the gold's own words"
        if not free.any():
            raise InputError(oracle.gold.name, f"has no sentence with the same words as one of the target; {advice}")
        if (found := int(free.sum())) < min(len(oracle.gold), len(corpus)):
            progress.note(f"Only {found:,} sentences of {oracle.gold.name} match the target's; for all, {advice}.")
    if test is not None:
        tested = matching_sentences(corpus, test) >= 0
        if (known & tested[corpus.sentence_of_word]).any():
            raise InputError(test.name, "has sentences that are annotated in the target or --gold; test on others")
        if not (free := free & ~tested).any():
            raise InputError(test.name, "has every sentence that could be labelled; test on others")
    return free
