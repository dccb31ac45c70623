"""A transfer's folder: the results, and the annotated sources and links that they came from."""

import hashlib
import json
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from .. import formats
from ..corpus import Corpus, Links, ParallelText
from ..formats.model_file import write_model
from ..formats.segments import with_sentence_comments
from ..runtime import InputError, PathLike, Runtime, refuse_to_overwrite, write_text
from ..runtime.files import folder_path

FORMAT_VERSION = 1
CORPUS, MODEL, REPORT, MANIFEST = "corpus.conllu", "model.annoport", "report.html", "project.json"
_SOURCES = "sources"


class LinkedSource(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def text(self) -> ParallelText: ...
    @property
    def links(self) -> Links: ...


class Folder:
    def __init__(self, path: PathLike) -> None:
        self.path = folder_path(path)

    def check_writable(self, inputs: Iterable[object], sources: int) -> None:
        """Refuse, before long work, to replace an input or anything that an earlier transfer did not leave as it is."""
        inputs, written = list(inputs), self._checksums()
        for name in (CORPUS, MODEL, REPORT, *(name for number in range(sources) for name in _source_files(number))):
            file = self.path / name
            refuse_to_overwrite(file, inputs)
            if file.exists() and _checksum(file) not in written.get(name, ()):
                raise InputError(file, "has been edited, or is not from `transfer`; move it, or choose another folder")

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
            (self.path / _SOURCES).mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.path, prefix=".annoport-") as temporary:
                staging = Path(temporary)
                jobs: list[Callable[[], None]] = [
                    *(partial(_write_source, source, number, staging) for number, source in enumerate(sources)),
                    lambda: formats.write(corpus, staging / CORPUS),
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
        old, new = self._checksums(), {name: [_checksum(staging / name)] for name in files}

        def record(checksums: dict[str, list[str]]) -> None:
            manifest = {"version": FORMAT_VERSION, "sources": sources, "checksums": checksums}
            write_text(self.path / MANIFEST, [json.dumps(manifest, indent=2, ensure_ascii=False), "\n"])

        # While files move, both versions count as ours, so that a kill here does not block the next run.
        record(old | {name: [*old.get(name, ()), *new[name]] for name in files})
        for name in files:
            (staging / name).replace(self.path / name)
        # An earlier run may have had more sources.
        for name in (name for number in range(len(source_names), len(old)) for name in _source_files(number)):
            if (file := self.path / name).exists() and _checksum(file) in old.get(name, ()):
                file.unlink()
        record(new)

    def _checksums(self) -> dict[str, list[str]]:
        file = self.path / MANIFEST
        if not file.exists():
            return {}
        try:
            manifest: dict[str, Any] = json.loads(file.read_bytes())
            if manifest["version"] > FORMAT_VERSION:
                raise InputError(file, f"has format version {manifest['version']}, from a newer annoport; upgrade")
            return dict(manifest["checksums"])
        except (ValueError, LookupError, TypeError):
            raise InputError(file, "is not from `transfer`, or is damaged; choose another folder") from None


def _source_files(number: int) -> tuple[str, str]:
    return f"{_SOURCES}/{number + 1}.conllu.gz", f"{_SOURCES}/{number + 1}.links.annoport"


def _write_source(source: LinkedSource, number: int, folder: Path) -> None:
    corpus_file, links_file = _source_files(number)
    formats.write(with_sentence_comments(source.text.source), folder / corpus_file)
    pairs = {"source_segments": source.text.source_segments, "target_segments": source.text.target_segments}
    write_model(folder / links_file, "links", FORMAT_VERSION, pairs | vars(source.links))


def _checksum(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
