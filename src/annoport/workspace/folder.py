"""A transfer's folder: the results, and the annotated sources and links that they came from."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from .. import formats
from ..corpus import Corpus, Links, ParallelText
from ..formats.model_file import State, read_model, require, require_array, require_offsets, write_model
from ..formats.segments import with_recorded_segments, with_sentence_comments
from ..runtime import InputError, PathLike, Runtime, refuse_to_overwrite, write_text
from ..runtime.arrays import Ints, offsets_of
from ..runtime.files import folder_path, writing_to
from ..runtime.leftovers import temporary_in, uninterrupted
from .snapshot import read_through_snapshot, write_snapshot

FORMAT_VERSION = 1
CORPUS, MODEL, REPORT, MANIFEST = "corpus.conllu", "model.annoport", "report.html", "project.json"
_SOURCES, CACHE = "sources", "cache"
_INCOMING = ".annoport-incoming"  # It is removed from any folder that is opened, so no one else may have this name.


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
        inputs = list(inputs)
        refuse_to_overwrite([self.path / name for name in (*_results(sources), MANIFEST)], inputs)
        self._refuse_edited(_results(sources), manifest := self._manifest())
        # An input may be a further source of an earlier run, which would be cleared away.
        refuse_to_overwrite([self.path / name for name in _all_source_files(len(manifest.sources))], inputs)

    def read_corpus(self) -> tuple[Corpus, str]:
        """The corpus as `transfer` left it, and the checksum of its file."""
        self._manifest()
        if not (self.path / MANIFEST).is_file():
            raise InputError(self.path, f"has no {MANIFEST}; name a folder that `transfer` wrote, or a CoNLL-U file")
        return self._read(CORPUS)

    def read_sources(self, target: Corpus) -> list[StoredSource]:
        sources = []
        for number, name in enumerate(self._manifest().sources):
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
        """Write everything aside first. One renaming then decides: until it the old results hold, after it the new."""
        with writing_to(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            with temporary_in(self.path, as_folder=True) as staging:
                target = _as_read(corpus)
                jobs: list[Callable[[], None]] = [
                    *(partial(_write_source, source, n, target, staging) for n, source in enumerate(sources)),
                    lambda: _write_corpus(target, staging, CORPUS),
                    lambda: save_model(staging / MODEL),
                    lambda: write_text(staging / REPORT, [report]),
                ]
                runtime.together(*jobs, stage="Writing")
                _write_manifest(staging, [source.name for source in sources])
                self.check_writable((), len(sources))
                with uninterrupted():
                    staging.rename(self.path / _INCOMING)
                    self._move_in()

    def _move_in(self) -> None:
        """The manifest goes last. Any process may do this, or several at once."""
        incoming = self.path / _INCOMING
        old, new = _read_manifest(self.path), _read_manifest(incoming)
        if new.checksums:
            # An earlier run may have had more sources.
            for name in _all_source_files(len(old.sources))[2 * len(new.sources) :]:
                if (file := self.path / name).exists() and checksum(file) == old.checksums.get(name):
                    file.unlink(missing_ok=True)
                    snapshot_path(self.path, name).unlink(missing_ok=True)
            corpora = [CORPUS, *_all_source_files(len(new.sources))[::2]]
            snapshots = [str(snapshot_path(Path(), name)) for name in corpora]
            for name in (*snapshots, *_results(len(new.sources)), MANIFEST):
                (self.path / name).parent.mkdir(exist_ok=True)
                with suppress(FileNotFoundError):
                    (incoming / name).replace(self.path / name)
        shutil.rmtree(incoming, ignore_errors=True)

    def _manifest(self) -> "_Manifest":
        """Results that a killed run had begun to move in are moved now, so that none is read with older ones."""
        if (incoming := self.path / _INCOMING).is_dir():
            waiting = [name for name in _results(len(_read_manifest(incoming).sources)) if (incoming / name).exists()]
            self._refuse_edited(waiting, _read_manifest(self.path), _read_manifest(incoming))
            with writing_to(self.path):
                self._move_in()
        return _read_manifest(self.path)

    def _refuse_edited(self, names: Iterable[str], *manifests: "_Manifest") -> None:
        for name in names:
            if (file := self.path / name).exists() and checksum(file) not in [m.checksums.get(name) for m in manifests]:
                raise InputError(file, "has been edited, or is not from `transfer`; move it, or choose another folder")


class _Manifest(NamedTuple):
    checksums: dict[str, str]
    sources: list[str]  # Their names.


def _read_manifest(folder: Path) -> _Manifest:
    file = folder / MANIFEST
    try:
        manifest: dict[str, Any] = json.loads(file.read_bytes())
        if manifest["version"] > FORMAT_VERSION:
            raise InputError(file, f"has format version {manifest['version']}, from a newer annoport; upgrade")
        return _Manifest(dict(manifest["checksums"]), [str(source["name"]) for source in manifest["sources"]])
    except (FileNotFoundError, NotADirectoryError):
        return _Manifest({}, [])
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(file, "is not from `transfer`, or is damaged; choose another folder") from None


def _write_manifest(folder: Path, source_names: Sequence[str]) -> None:
    sources = [
        dict(zip(("name", "corpus", "links"), (name, *_source_files(n)), strict=True))
        for n, name in enumerate(source_names)
    ]
    checksums = {name: checksum(folder / name) for name in _results(len(sources))}
    manifest = {"version": FORMAT_VERSION, "sources": sources, "checksums": checksums}
    write_text(folder / MANIFEST, [json.dumps(manifest, indent=2, ensure_ascii=False), "\n"])


def _results(sources: int) -> list[str]:
    return [CORPUS, MODEL, REPORT, *_all_source_files(sources)]


def _all_source_files(sources: int) -> list[str]:
    return [name for number in range(sources) for name in _source_files(number)]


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
    require_offsets(links.offsets, np.int64, None, len(require_array(links.weight, np.float32, None)))
    require(links.weight.min(initial=0) >= 0, "a weight is negative")
    for side, segments, ends in (
        (source, text.source_segments, links.source),
        (target, text.target_segments, links.target),
    ):
        require_array(segments, np.int64, len(links), below=side.segment_count)
        sizes = np.diff(side.segment_word_offsets)[segments]
        require_array(ends, np.int32, len(links.weight), below=side.word_count)
        require((ends < sizes[links.pair_of_link()]).all(), f"its links do not fit the words of {side.name}")
    return StoredSource(name, text, links)


def checksum(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(file, f"cannot be read: {error.strerror or error}") from None
