"""A transfer's folder: the results, and the annotated sources and links that they came from."""

import hashlib
import json
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from .. import formats
from ..corpus import Corpus, Links, ParallelText
from ..formats.model_file import State, read_model, require, write_model
from ..formats.segments import with_recorded_segments, with_sentence_comments
from ..runtime import InputError, PathLike, Runtime, refuse_to_overwrite, write_text
from ..runtime.arrays import Ints, offsets_of
from ..runtime.files import folder_path
from .snapshot import read_through_snapshot, write_snapshot

FORMAT_VERSION = 1
CORPUS, MODEL, REPORT, MANIFEST = "corpus.conllu", "model.annoport", "report.html", "project.json"
_SOURCES, CACHE = "sources", "cache"


class LinkedSource(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def text(self) -> ParallelText: ...
    @property
    def links(self) -> Links: ...


class StoredSource(NamedTuple):
    name: str
    text: ParallelText
    links: Links


class Folder:
    def __init__(self, path: PathLike) -> None:
        self.path = folder_path(path)

    def check_writable(self, inputs: Iterable[object], sources: int) -> None:
        """Refuse, before long work, to replace an input or anything that an earlier transfer did not leave as it is."""
        inputs, written = list(inputs), self._manifest()[0]
        for name in (CORPUS, MODEL, REPORT, *(name for number in range(sources) for name in _source_files(number))):
            file = self.path / name
            refuse_to_overwrite(file, inputs)
            if file.exists() and checksum(file) not in written.get(name, ()):
                raise InputError(file, "has been edited, or is not from `transfer`; move it, or choose another folder")

    def read_corpus(self) -> tuple[Corpus, str]:
        """The corpus as `transfer` left it, and the checksum of its file."""
        if not (self.path / MANIFEST).is_file():
            raise InputError(self.path, f"has no {MANIFEST}; name a folder that `transfer` wrote, or a CoNLL-U file")
        self._manifest()
        return self._read(CORPUS)

    def read_sources(self, target: Corpus) -> list[StoredSource]:
        sources = []
        for number, name in enumerate(self._manifest()[1]):
            corpus_file, links_file = _source_files(number)
            restore = partial(_linked, name, self._read(corpus_file)[0], target)
            sources.append(read_model(self.path / links_file, "links", FORMAT_VERSION, restore))
        return sources

    def _read(self, name: str) -> tuple[Corpus, str]:
        found = checksum(self.path / name)
        return read_through_snapshot(self.path / name, found, snapshot_path(self.path, name)), found

    def write(
        self,
        corpus: Corpus,
        sources: Sequence[LinkedSource],
        save_model: Callable[[Path], None],
        report: str,
        runtime: Runtime,
    ) -> None:
        """Write everything aside first, so that a failure leaves the earlier results as they were."""
        try:
            for part in (_SOURCES, CACHE):
                (self.path / part).mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.path, prefix=".annoport-") as temporary:
                staging = Path(temporary)
                target = _as_read(corpus)
                jobs: list[Callable[[], None]] = [
                    *(partial(_write_source, source, n, target, staging) for n, source in enumerate(sources)),
                    lambda: _write_corpus(target, staging, CORPUS),
                    lambda: save_model(staging / MODEL),
                    lambda: write_text(staging / REPORT, [report]),
                ]
                runtime.together(*jobs, stage="Writing")
                self.check_writable((), len(sources))
                self._move_in(staging, [source.name for source in sources])
        except OSError as error:
            raise InputError(self.path, f"cannot be written: {error.strerror or error}") from None

    def _move_in(self, staging: Path, source_names: list[str]) -> None:
        files = sorted(file.relative_to(staging).as_posix() for file in staging.rglob("*") if file.is_file())
        sources = [
            dict(zip(("name", "corpus", "links"), (name, *_source_files(n)), strict=True))
            for n, name in enumerate(source_names)
        ]
        old = self._manifest()[0]
        new = {name: [checksum(staging / name)] for name in files if not name.startswith(CACHE)}

        def record(checksums: dict[str, list[str]]) -> None:
            manifest = {"version": FORMAT_VERSION, "sources": sources, "checksums": checksums}
            write_text(self.path / MANIFEST, [json.dumps(manifest, indent=2, ensure_ascii=False), "\n"])

        # While files move, both versions count as ours, so that a kill here does not block the next run.
        record(old | {name: [*old.get(name, ()), *new[name]] for name in new})
        for name in files:
            (staging / name).replace(self.path / name)
        # An earlier run may have had more sources.
        for name in (name for number in range(len(source_names), len(old)) for name in _source_files(number)):
            if (file := self.path / name).exists() and checksum(file) in old.get(name, ()):
                file.unlink()
                snapshot_path(self.path, name).unlink(missing_ok=True)
        record(new)

    def _manifest(self) -> tuple[dict[str, list[str]], list[str]]:
        """The checksums that each file may have, and the names of the sources."""
        file = self.path / MANIFEST
        if not file.exists():
            return {}, []
        try:
            manifest: dict[str, Any] = json.loads(file.read_bytes())
            if manifest["version"] > FORMAT_VERSION:
                raise InputError(file, f"has format version {manifest['version']}, from a newer annoport; upgrade")
            return dict(manifest["checksums"]), [str(source["name"]) for source in manifest["sources"]]
        except (ValueError, LookupError, TypeError):
            raise InputError(file, "is not from `transfer`, or is damaged; choose another folder") from None


def _source_files(number: int) -> tuple[str, str]:
    return f"{_SOURCES}/{number + 1}.conllu.gz", f"{_SOURCES}/{number + 1}.links.annoport"


def snapshot_path(folder: Path, name: str) -> Path:
    return folder / CACHE / f"{Path(name).name}.annoport"


def _as_read(corpus: Corpus) -> Corpus:
    """The corpus as its file will be read. Empty segments that have keys are not recorded there."""
    return with_recorded_segments(replace(corpus, segment_offsets=np.arange(len(corpus) + 1), keys=None, texts=None))


def _write_corpus(corpus: Corpus, folder: Path, name: str) -> None:
    formats.write(corpus, folder / name)
    write_snapshot(snapshot_path(folder, name), corpus, checksum(folder / name))


def _write_source(source: LinkedSource, number: int, target: Corpus, folder: Path) -> None:
    corpus_file, links_file = _source_files(number)
    text, corpus = source.text, _as_read(with_sentence_comments(source.text.source))
    _write_corpus(corpus, folder, corpus_file)

    def renumbered(segments: Ints, before: Corpus, after: Corpus) -> Ints:
        return np.searchsorted(after.segment_offsets, before.segment_offsets[segments[text.whole]], "right") - 1

    pairs = {
        "source_segments": renumbered(text.source_segments, text.source, corpus),
        "target_segments": renumbered(text.target_segments, text.target, target),
    }
    links = replace(source.links, offsets=offsets_of(np.diff(source.links.offsets)[text.whole]))
    write_model(folder / links_file, "links", FORMAT_VERSION, pairs | vars(links))


def _linked(name: str, source: Corpus, target: Corpus, state: State) -> StoredSource:
    text = ParallelText(source, target, state.pop("source_segments"), state.pop("target_segments"))
    links = Links(**state)
    for side, segments, ends in (
        (source, text.source_segments, links.source),
        (target, text.target_segments, links.target),
    ):
        sizes = np.diff(side.segment_word_offsets)[segments]
        require((ends < sizes[links.pair_of_link()]).all(), f"its links do not fit the words of {side.name}")
    return StoredSource(name, text, links)


def checksum(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(file, f"cannot be read: {error.strerror or error}") from None
