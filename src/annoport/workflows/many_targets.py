"""The main job for many languages at once."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from ..annotation.encoded import EncoderUse
from ..annotation.vocabulary import check_tagset_size
from ..corpus import Corpus, Text
from ..formats.tables import table_lines, write_table
from ..runtime import AnnoportError, Cluster, InputError, PathLike, Progress, Runtime, refuse_to_overwrite
from ..runtime.files import STANDARD_INPUT, folder_path
from ..workspace.folder import CORPUS, MODEL, REPORT, Folder, checksum
from ..workspace.stages import STAGES, Stages, fingerprint
from ..workspace.store import Store
from .finishing import sentence_confidence
from .folder_names import SUMMARY, checked_names, folder_names
from .inputs import ColumnNames, Reader, TextLike, listed
from .job import Sources
from .pair import running_text
from .settings import Settings
from .sources import annotated_source, choose_columns, source_names, split_source
from .transfer import transfer


class Outcome(NamedTuple):
    """How one language went. Its results are in the folder called `name`."""

    name: str
    words: int | None = None
    confidence: float | None = None  # The mean of its sentences' confidence.
    error: str | None = None


def transfer_many(
    targets: Sequence[TextLike] | Mapping[str, TextLike],
    sources: Sources,
    output: PathLike,
    *,
    induced_tags: int | None = None,
    layers: Sequence[str] | None = None,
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
) -> list[Outcome]:
    """`transfer` each target into a folder of its own in `output`, with the sources annotated once.

    Folders are named after the files, or by the keys of a mapping. A failure is recorded in its `Outcome` and stops no
    other language, and the next run then skips those that are done. The languages run in turn, or one on each thread
    of a `cluster`, whose workers must see the same files.
    """
    runtime, folder = Runtime(threads, seed, progress, cluster), folder_path(output).absolute()
    reader, sources = Reader(format, encoding, tokenized, columns, lenient, runtime.progress), listed(sources)
    given = list(targets.values() if isinstance(targets, Mapping) else listed(targets))
    if not given or not sources:
        raise AnnoportError("give one target or more, and a translation with --from")
    check_tagset_size(induced_tags)
    use, layers = EncoderUse.open(encoder, fine_tune, induced_tags), layers and listed(layers)
    _check_summary_writable(folder / SUMMARY, [*given, *sources])
    texts, contents = _read(given, sources, reader)
    names = checked_names(list(targets)) if isinstance(targets, Mapping) else folder_names(texts)
    source_files = [Path(source).absolute() for source in sources if _is_file(source)]
    languages = [_Language(name, _portable(text)) for name, text in zip(names, texts, strict=True)]
    languages = _targets_among(languages, source_files, runtime.progress)
    if unaligned:  # Once a source has words, its wrapped lines cannot be joined.
        contents = [running_text(content, reader) for content in contents]

    options: dict[str, Any] = {"induced_tags": induced_tags, "layers": layers, "settings": settings, "seed": seed}
    options |= {"encoder": encoder, "fine_tune": fine_tune, "overwrite": overwrite, "tokenized": tokenized}
    options |= {"unaligned": unaligned, "keep_pairs": keep_pairs}
    stages, wanted = Stages.within(folder, runtime.progress), choose_columns(contents, layers)
    (settings or Settings()).check_apply_to(wanted, usual_numbers=False)
    corpora = [split_source(content, reader) for content in contents]
    with runtime:
        annotated = [
            annotated_source(corpus, corpus, name, wanted, runtime, stages)
            for name, corpus in zip(source_names(corpora), corpora, strict=True)
        ]
        reader = replace(reader, columns=None, progress=None)
        plan = _Plan(folder, annotated, source_files, reader, options, fingerprint(annotated, options, use))
        outcomes = _run(plan, languages, runtime)
    write_table(folder / SUMMARY, [Outcome._fields, *outcomes])
    if not any(outcome.error for outcome in outcomes):
        stages.clear()
    return outcomes


@dataclass(frozen=True, eq=False)
class _Language:
    name: str
    text: TextLike


class _Plan(NamedTuple):
    folder: Path
    sources: Sequence[Corpus]
    source_files: Sequence[Path]
    reader: Reader
    options: Mapping[str, Any]
    key: str
    caller: Runtime | None = None  # Only when the work is done in the caller's own process.


class _Relay(Progress):
    """One language's news, under its name. A worker can only keep the notes, to be told when it has finished."""

    def __init__(self, name: str, caller: Runtime | None) -> None:
        self.kept: list[str] = []
        self._name, self._caller, self._to = name, caller, caller.progress if caller else Progress()

    def start(self, stage: str, total: int) -> None:
        self._to.start(f"{self._name}: {stage}", total)

    def advance(self, stage: str, steps: int) -> None:
        if self._caller:
            self._caller.check_cancelled()
        self._to.advance(f"{self._name}: {stage}", steps)

    def finish(self, stage: str) -> None:
        self._to.finish(f"{self._name}: {stage}")

    def note(self, message: str) -> None:
        (self._to.note if self._caller else self.kept.append)(f"{self._name}: {message}")


def _check_summary_writable(file: Path, inputs: Sequence[object]) -> None:
    refuse_to_overwrite(file, inputs)
    if file.is_file() and not file.read_bytes().startswith("".join(table_lines([Outcome._fields])).encode()):
        raise InputError(file, "is not a summary that `transfer` wrote; move it, or choose another folder")


def _targets_among(given: Sequence[_Language], sources: Sequence[Path], progress: Progress) -> list[_Language]:
    """A pattern such as bibles/*.txt takes in the source too, and an eBible's list of references."""
    taken, targets = set(map(os.path.realpath, sources)), []
    for language in given:
        if isinstance(language.text, Path) and os.path.realpath(language.text) in taken:
            progress.note(f"{language.name} is a source, so it is left out of the targets.")
        elif not (isinstance(language.text, Path) and language.text.name.lower() == "vref.txt"):
            targets.append(language)
    if not targets:
        raise AnnoportError("every target is also a source; name the texts to annotate before --from")
    return targets


def _run(plan: _Plan, languages: Sequence[_Language], runtime: Runtime) -> list[Outcome]:
    (plan.folder / STAGES).mkdir(parents=True, exist_ok=True)
    if runtime.cluster is None:  # One at a time, since each may take a gigabyte.
        options = {**plan.options, "threads": runtime.threads}
        runtime = Runtime(1, runtime.seed, runtime.progress)
        plan = plan._replace(options=options, caller=runtime)
    outcomes = {}
    for number, result in runtime.attempt(_transfer_one, plan, languages, "Languages"):
        name = languages[number].name
        if isinstance(result, Exception):
            reason = str(result) if isinstance(result, AnnoportError) else repr(result)
            result = Outcome(name, error=reason), [f"{name} failed: {reason}"]
        outcomes[number], notes = result
        for note in notes:
            runtime.progress.note(note)
    return [outcomes[number] for number in range(len(languages))]


def _transfer_one(plan: _Plan, language: _Language) -> tuple[Outcome, list[str]]:
    if not (plan.folder / STAGES).is_dir():
        raise InputError(plan.folder, "is not there on the worker; choose a folder that all machines share")
    relay, folder = _Relay(language.name, plan.caller), plan.folder / language.name
    Folder(folder).check_writable([language.text, *plan.source_files], len(plan.sources))
    text = replace(plan.reader, progress=relay).read(language.text, language.name)
    stages = Stages.within(plan.folder, relay).given(plan.key, text, Store(folder).read().versions)
    stage = f"all of {language.name}"
    outcome = stages.given(_results_in(folder)).recall(stage, Outcome._make)
    if outcome is None:
        corpus = transfer(text, plan.sources, folder, progress=relay, **{"threads": 1, **plan.options}).corpus
        confidence = sentence_confidence(corpus)
        drafted = confidence[~np.isnan(confidence)]
        outcome = Outcome(language.name, corpus.word_count, round(float(drafted.mean()), 3) if len(drafted) else None)
        stages.given(_results_in(folder)).keep(stage, lambda: outcome)
    return outcome, relay.kept


def _results_in(folder: Path) -> list[str]:
    """A language is done only while its results are there, and not another run's."""
    return [checksum(folder / name) for name in (CORPUS, MODEL, REPORT) if (folder / name).exists()]


def _read(
    targets: Sequence[TextLike], sources: Sequence[TextLike], reader: Reader
) -> tuple[Sequence[TextLike], list[Text | Corpus]]:
    """Targets are read in their turn, unless they are columns, which only all texts together can tell apart."""
    if reader.columns is None and not any(isinstance(text, str) and text == STANDARD_INPUT for text in targets):
        return targets, [reader.read(source, f"source {number}") for number, source in enumerate(sources, 1)]
    first, rest = reader.read_all(targets[0], [*targets[1:], *sources])
    if len(rest) >= len(targets) + len(sources):
        raise AnnoportError("with several targets, name a table once for each of its columns in --columns")
    return [first, *rest[: len(targets) - 1]], rest[len(targets) - 1 :]


def _is_file(text: object) -> TypeGuard[PathLike]:
    return isinstance(text, str | os.PathLike) and text != STANDARD_INPUT


def _portable(text: TextLike) -> TextLike:
    """A worker may have started in another folder."""
    return Path(text).absolute() if _is_file(text) else text
