"""Sorting English verbs into semantic classes: features from corpora, a classifier, its reasons and its accuracy."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import TypeAlias

import numpy as np

from ..corpus import Corpus
from ..formats import format_of
from ..formats.dictionary import dictionary_of, read_dictionary
from ..formats.tables import write_table
from ..formats.verb_tables import COUNT, MOST_VERBS, FeatureTable, read_classes, read_features, read_verbs, verb_of
from ..lexical.verbs.groups import ENGLISH, groups_of
from ..lexical.verbs.learners import LEARNERS, Examples, Learner
from ..lexical.verbs.validation import Evaluation, cross_validated, evaluation_of, selected
from ..runtime import AnnoportError, InputError, PathLike, Progress, Runtime, refuse_to_overwrite
from ..runtime.errors import excerpt
from ..runtime.files import display_name
from .inputs import Reader, listed

Labels: TypeAlias = PathLike | Mapping[str, str]
"""A file of `verb TAB class`, or the class of each verb."""

MIN_COUNT = 10
MOST_LABELLED = 3000
_RESERVED_NAMES = ENGLISH, "all", "paper"


@dataclass(frozen=True)
class Language:
    """A further language. Its corpus needs tags, but no trees, and need not translate the English one."""

    corpus: PathLike | Corpus
    dictionary: PathLike | Sequence[tuple[str, str]]  # English first.
    particles: PathLike | Mapping[str, Sequence[str]] | None = None  # None: those of Chinese.
    name: str | None = None  # The prefix of its columns. None: from the corpus's file name.


@dataclass(frozen=True)
class Verdict:
    verb: str
    label: str
    confidence: float
    runner_up: str
    occurrences: int | None  # In the English corpus, if the table says.
    rare: bool
    reasons: Sequence[str] = ()


def features(
    verbs: PathLike | Sequence[str],
    corpus: PathLike | Corpus | Sequence[PathLike | Corpus],
    output: PathLike | None = None,
    *,
    others: Sequence[Language] = (),
    min_count: int = MIN_COUNT,
    encoding: str = "utf-8",
    lenient: bool = False,
    progress: Progress | None = None,
) -> FeatureTable:
    """A row of features for each verb, from parsed English and from other languages. Written if `output` is given."""
    # Classifying has no need of SciPy, and starts sooner without.
    from ..lexical.verbs.translations import CHINESE_PARTICLES, Translations, read_particles
    from ..lexical.verbs.usage import Usage

    runtime = Runtime(progress=progress)
    inputs = [verbs, *listed(corpus), *(file for own in others for file in (own.corpus, own.dictionary, own.particles))]
    refuse_to_overwrite(output, inputs)
    wanted = _verb_list(verbs, encoding)
    # The small files are read first, so that a mistake in one shows at once.
    aids = []
    for other in others:
        words, marks = other.dictionary, other.particles
        dictionary = read_dictionary(words, encoding) if isinstance(words, str | os.PathLike) else dictionary_of(words)
        if not isinstance(marks, Mapping):
            marks = read_particles(CHINESE_PARTICLES) if marks is None else read_particles(marks, encoding)
        aids.append((dictionary, marks))

    def read(source: PathLike | Corpus) -> Corpus:
        format = None if isinstance(source, Corpus) else format_of(source, default="conllu")
        return Reader(format, encoding, lenient=lenient, progress=progress).annotated(source)

    with runtime.stage("Counting", 1 + len(others)) as advance:
        usage = Usage(Corpus.concatenate([read(own) for own in listed(corpus)]), wanted)
        columns = {COUNT: usage.counts} | usage.paper_features() | usage.general_features()
        _note_verbs(runtime, f"Seen fewer than {min_count} times as a verb", wanted, usage.counts < min_count)
        advance(1)
        for other, (dictionary, marks), name in zip(others, aids, _language_names(others), strict=True):
            translations = Translations(read(other.corpus), dictionary, marks, wanted, usage.forms())
            own = {COUNT: translations.counts} | translations.paper_features() | translations.general_features()
            columns |= {f"{name}.{column}": values for column, values in own.items()}
            _note_verbs(runtime, f"Not in {dictionary.name}", wanted, ~translations.translated)
            few = translations.translated & (translations.counts < min_count)
            _note_verbs(runtime, f"Translations seen fewer than {min_count} times in {name}", wanted, few)
            if absent := translations.absent_particles():
                runtime.progress.note(f"{name} has no particle listed as {' or '.join(absent)}; see --particles.")
            advance(1)
    table = FeatureTable(wanted, list(columns), np.column_stack(list(columns.values())).round(5) + 0.0)
    if output is not None:
        write_table(output, table.rows())
    return table


def classify(
    table: PathLike | FeatureTable,
    labels: Labels,
    *,
    learner: str = "ridge",
    features: Sequence[str] = ("all",),
    select: bool = False,
    explain: Sequence[str] = (),
    min_count: int = MIN_COUNT,
    encoding: str = "utf-8",
    seed: int = 0,
    progress: Progress | None = None,
) -> list[Verdict]:
    """Learn from the labelled verbs, and give a class to each other verb of the table.

    `learner` is `ridge` or `tree`. `features` names groups, columns, languages or `paper`; with `select`, only those
    of them are kept that help in cross-validation. If `explain` names verbs, just those are classified, with
    reasons, each with its own label hidden.
    """
    runtime = Runtime(seed=seed, progress=progress)
    table, known = _read(table, labels, encoding, runtime)
    model = _learner(learner, table, features)
    if explain:
        return [_explained(model, known, verb_of(verb), select, seed, min_count) for verb in listed(explain)]
    rows = np.setdiff1d(np.arange(len(table.verbs)), known.rows)
    if not rows.size:
        runtime.progress.note("Every verb has a class already. To test the classifier, run `verbs evaluate`.")
        return []
    verdicts = _verdicts(selected(model, known, [seed]) if select else model, known, rows.tolist(), min_count)
    rare = [verdict.rare for verdict in verdicts]
    _note_verbs(runtime, f"Less reliable, as seen fewer than {min_count} times", [own.verb for own in verdicts], rare)
    return verdicts


def evaluate(
    table: PathLike | FeatureTable,
    labels: Labels,
    *,
    learner: str = "ridge",
    feature_sets: Sequence[Sequence[str]] = (("all",),),
    select: bool = False,
    pairwise: bool = False,
    folds: int = 10,
    repeats: int = 50,
    min_count: int = MIN_COUNT,
    encoding: str = "utf-8",
    seed: int = 0,
    progress: Progress | None = None,
) -> list[Evaluation]:
    """Cross-validate each set of features on the same folds: for all classes and, if `pairwise`, for each two."""
    if folds < 2 or repeats < 2:
        raise AnnoportError("cross-validation needs at least 2 folds and 2 repeats")
    runtime = Runtime(1, seed, progress)  # The fits are too small to gain from threads.
    table, examples = _read(table, labels, encoding, runtime)
    if COUNT in table.columns:
        verbs = [table.verbs[row] for row in examples.rows]
        _note_verbs(runtime, f"Seen fewer than {min_count} times", verbs, table[COUNT][examples.rows] < min_count)
    models = {",".join(listed(names)): _learner(learner, table, names) for names in feature_sets}
    tasks = [examples]
    for first, second in combinations(range(len(examples.classes)), 2) if pairwise and examples.classes[2:] else ():
        own = examples.take(np.flatnonzero(np.isin(examples.labels, (first, second))))
        tasks.append(Examples(own.rows, (own.labels == second) * 1, [own.classes[first], own.classes[second]]))

    def outcome(task: Examples, name: str) -> list[np.ndarray]:
        work = partial(cross_validated, models[name], task, folds, select=select)
        return list(runtime.map(work, [[seed, repeat] for repeat in range(repeats)], f"Testing {name}"))

    return [evaluation_of(task, {name: outcome(task, name) for name in models}) for task in tasks]


def _verb_list(verbs: PathLike | Sequence[str], encoding: str) -> list[str]:
    name = "the verbs"
    if isinstance(verbs, str | os.PathLike):
        name, verbs = display_name(verbs), read_verbs(verbs, encoding)
    distinct = list(dict.fromkeys(filter(None, map(verb_of, verbs))))
    if not 0 < len(distinct) <= MOST_VERBS:
        raise InputError(name, f"has {len(distinct)} verbs; list from 1 to {MOST_VERBS:,}, one a line")
    return distinct


def _language_names(others: Sequence[Language]) -> list[str]:
    """The prefix of each language's columns, which must differ from the other names that pick features."""
    names = list(_RESERVED_NAMES)
    for number, other in enumerate(others, 1):
        stem = "" if isinstance(other.corpus, Corpus) else Path(other.corpus).name.partition(".")[0]
        name = re.sub(r"\W+", "_", other.name or stem).strip("_").lower() or "other"
        names.append(f"{name}-{number}" if name in names else name)
    return names[len(_RESERVED_NAMES) :]


def _read(
    table: PathLike | FeatureTable, labels: Labels, encoding: str, runtime: Runtime
) -> tuple[FeatureTable, Examples]:
    table = table if isinstance(table, FeatureTable) else read_features(table, encoding)
    if isinstance(labels, Mapping):
        name, class_of = "the labels", {verb_of(verb): label for verb, label in labels.items()}
    else:
        name, class_of = display_name(labels), read_classes(labels, encoding)
    rows = [row for row, verb in enumerate(table.verbs) if verb in class_of]
    classes, codes = np.unique([class_of[table.verbs[row]] for row in rows], return_inverse=True)
    if len(classes) < 2:
        problem = (
            f"gives the verbs of {table.name} fewer than two classes; write a verb, a tab and its class on each line"
        )
        raise InputError(name, problem)
    if len(rows) > MOST_LABELLED:
        raise InputError(name, f"labels more than {MOST_LABELLED:,} verbs; keep a sample of each class")
    _note_verbs(runtime, f"Labelled, but not in {table.name}", list(class_of), ~np.isin(list(class_of), table.verbs))
    _note_verbs(runtime, "Classes with one verb, perhaps misspelt", classes.tolist(), np.bincount(codes) == 1)
    return table, Examples(np.array(rows), codes, classes.tolist())


def _learner(name: str, table: FeatureTable, features: Sequence[str]) -> Learner:
    if name not in LEARNERS:
        raise AnnoportError(f"{name!r} is not a learner; choose from {', '.join(LEARNERS)}")
    return LEARNERS[name](table, groups_of(table, listed(features) or ["all"]))


def _explained(learner: Learner, examples: Examples, verb: str, select: bool, seed: int, min_count: int) -> Verdict:
    table = learner.table
    if verb not in table.verbs:
        raise InputError(table.name, f"has no row for {excerpt(verb)}; list it when you run `verbs features`")
    row = table.verbs.index(verb)
    known = examples.take(np.flatnonzero(examples.rows != row))
    model = selected(learner, known, [seed]) if select else learner
    [verdict] = _verdicts(model, known, [row], min_count)
    chosen, rival = map(known.classes.index, (verdict.label, verdict.runner_up))
    return replace(verdict, reasons=model.reasons(known, row, chosen, rival))


def _verdicts(model: Learner, known: Examples, rows: list[int], min_count: int) -> list[Verdict]:
    table, verdicts = model.table, []
    counts = np.nan_to_num(table[COUNT]).tolist() if COUNT in table.columns else None
    for row, probabilities in zip(rows, model.probabilities(known, np.array(rows)), strict=True):
        best, second = (known.classes[label] for label in np.argsort(-probabilities, kind="stable")[:2])
        count = int(counts[row]) if counts else None
        rare = count is not None and count < min_count
        verdicts.append(Verdict(table.verbs[row], best, float(probabilities.max()), second, count, rare))
    return verdicts


def _note_verbs(runtime: Runtime, news: str, verbs: Sequence[str], concerned: Sequence[bool] | np.ndarray) -> None:
    if named := [excerpt(verb) for verb, flag in zip(verbs, concerned, strict=True) if flag]:
        runtime.progress.note(f"{news}: {', '.join(named[:30])}{f' and {len(named) - 30} more' * (len(named) > 30)}.")
