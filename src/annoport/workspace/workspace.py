"""A folder as it stands now: what `transfer` wrote, the latest retraining over that, and corrections over both."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from .. import formats
from ..corpus import Corpus, Links
from ..formats.model_file import State, read_model, require, write_model
from ..runtime import InputError, PathLike, Progress
from ..runtime.files import folder_path, written_together
from .folder import MANIFEST, MODEL, Folder, LinkedSource, StoredSource, checksum, snapshot_path
from .overlay import Misfit, Overlay, with_passages
from .passage import Passage, words_of
from .relinking import Relinker
from .snapshot import corpus_from_state, corpus_state, read_through_snapshot
from .store import Basis, Store, Version

BESIDE_A_FILE = ".review"
_RETRAINED, _DRAFT, _DRAFT_VERSION = "retrained", "draft.annoport", 1


class Contents(NamedTuple):
    corpus: Corpus
    sources: list[StoredSource]  # Each `text.target` is `corpus`.


class _Draft(NamedTuple):
    corpus: Corpus
    history: list[State]


class Location(NamedTuple):
    """A transfer's folder, or a CoNLL-U file with the folder beside it that holds its corrections."""

    folder: Path
    file: Path | None

    @classmethod
    def of(cls, path: PathLike) -> "Location":
        path = folder_path(path)
        if path.is_file():
            if formats.format_of(path, default="conllu") != "conllu":
                raise InputError(path, "is not CoNLL-U; run `annoport annotate` or `annoport convert` on it first")
            return cls(path.with_name(path.name + BESIDE_A_FILE), path)
        if path.suffix == BESIDE_A_FILE and not (path / MANIFEST).exists():
            return cls(path, path.with_suffix(""))
        if not path.exists():
            raise InputError(path, "no such file or folder; check its name")
        return cls(path, None)

    @property
    def lock(self) -> Path:
        return self.folder / "review.lock"


class Workspace:
    def __init__(self, path: PathLike, *, with_sources: bool = True, encoding: str = "utf-8") -> None:
        self.location = folder, file = Location.of(path)
        if file is None:
            original, found = Folder(folder).read_corpus()
        else:
            found = f"{checksum(file)} {encoding}"
            original = read_through_snapshot(file, found, snapshot_path(folder, file.name), encoding)
        sources = Folder(folder).read_sources(original) if with_sources and file is None else []
        self.sources = [Relinker(source) for source in sources]
        self.store = Store(folder)
        self.identity, versions, self._dismissed = self.store.read()
        self.overlay = Overlay(original, found, versions, regrouped=file is not None)
        self.history: list[State] = []  # What each retraining reported.
        self.changes = 0  # Counts whatever alters `contents`.
        self._contents: Contents | None = None
        self._stale: set[int] = set()
        self.load_draft()

    def create_store(self) -> None:
        """Call this once no other process can write, and before any change."""
        self.store.create()
        self.identity = self.store.read().identity

    @property
    def model_file(self) -> Path | None:
        if self.overlay.basis.draft:
            return self.location.folder / _RETRAINED / MODEL
        return None if self.location.file else self.location.folder / MODEL

    def contents(self) -> Contents:
        """Only the segments that have changed since the last call are worked out again."""
        if self._contents is None:
            self._contents = self.corrected(self.overlay.draft)
        elif self._stale:
            self._contents = self._with({at: self.overlay.passage(at) for at in sorted(self._stale)}, *self._contents)
        self._stale.clear()
        return self._contents

    def corrected(self, corpus: Corpus) -> Contents:
        """The overlay's `original` or `draft`, with the corrections."""
        return self._with(self.overlay.passages(), corpus, [one.source for one in self.sources])

    def _with(self, passages: dict[int, Passage], corpus: Corpus, sources: Sequence[LinkedSource]) -> Contents:
        corpus = with_passages(corpus, passages)
        return Contents(
            corpus,
            [
                StoredSource(source.name, replace(source.text, target=corpus), relinker.links(passages, source.links))
                for source, relinker in zip(sources, self.sources, strict=True)
            ],
        )

    def misfits(self) -> list[Misfit]:
        misfits, names = self.overlay.misfits(), {one.source.name for one in self.sources}
        for segment in (segment for segment, version in self.overlay.placed.items() if version.has_links and names):
            passage = self.overlay.passage(segment)
            gone = [
                f"{a.letters!r} in {one.source.name}"
                for one in self.sources
                for a in one.decisions(segment, passage)[1]
            ]
            gone += sorted({name for word in words_of(passage) for name, _ in word.links} - names)
            if gone:
                reason = f"it has links to what is no longer there: {', '.join(gone)}"
                key = self.overlay.original.segment_key(segment)
                misfits.append(Misfit(f"{key}: {reason}", key, reason, passage))
        return [misfit for misfit in misfits if misfit.id not in self._dismissed]

    def dismiss(self, ids: Collection[str]) -> None:
        """Stop reporting these misfits. They stay in the store, and apply again if their text comes back."""
        known = {misfit.id for misfit in self.misfits()}.intersection(ids)
        self.store.dismiss(known)
        self._dismissed |= known

    def save(self, passages: Mapping[range, Passage]) -> int:
        """Durably replace runs of segments, as one action. Returns its number."""
        overlay = self.overlay

        def version(segments: range, passage: Passage) -> Version:
            return Version.of(passage, overlay.sites.of(segments), overlay.basis)

        extents = dict.fromkeys(overlay.extent(segment) for segments in passages for segment in segments)
        retired = [overlay.placed.get(old.start) or version(old, overlay.passage(old.start)) for old in extents]
        action, added = self.store.record(retired, [version(*new) for new in passages.items()])
        self._exchange({old.id for old in retired}, added)
        return action

    def revert(self, action: int, *, redo: bool = False) -> None:
        self._exchange(*self.store.revert(action, self.overlay.basis, redo=redo))

    def _exchange(self, retired: set[int], added: Sequence[Version]) -> None:
        self._stale |= self.overlay.segments_of(retired)
        self.overlay.remove(retired)
        self.overlay.place(added)
        self._stale |= self.overlay.segments_of({version.id for version in added})
        self.changes += 1

    def save_draft(self, corpus: Corpus, save_model: Callable[[Path], None], report: State) -> None:
        folder = self.location.folder / _RETRAINED
        state = {"of": self._lineage, "history": [*self.history, report], "corpus": corpus_state(corpus)}
        with written_together():
            save_model(folder / MODEL)
            write_model(folder / _DRAFT, "draft", _DRAFT_VERSION, state)

    def load_draft(self) -> bool:
        """Take up the latest retraining, unless it was of another corpus or other corrections."""
        file, original = self.location.folder / _RETRAINED / _DRAFT, self.overlay.original

        def if_current(state: State) -> _Draft | None:
            if state["of"] != self._lineage:
                return None
            corpus = corpus_from_state(state["corpus"], original.name)
            require(corpus.segment_count == original.segment_count, "it has other segments")
            json.dumps(state["history"])  # The page gets it as it is.
            return _Draft(corpus, state["history"])

        try:
            draft = read_model(file, "draft", _DRAFT_VERSION, if_current) if file.exists() else None
        except InputError as error:  # Retraining is no way out, since the page will not open.
            raise InputError(file, f"{error.problem}, or delete {file.parent}, which holds no corrections") from None
        if draft:
            self.overlay.draft, self.history = draft
            self.overlay.basis = Basis(self.overlay.basis.original, checksum(file))
            self._contents = None
            self.changes += 1
            return True
        return False

    @property
    def _lineage(self) -> str:
        return f"{self.overlay.basis.original} {self.identity}"


def read_folder(
    path: PathLike, *, with_sources: bool = True, encoding: str = "utf-8", progress: Progress | None = None
) -> Contents:
    """A folder's corpus with its corrections, and its sources with their links."""
    workspace = Workspace(path, with_sources=with_sources, encoding=encoding)
    note_misfits(workspace.misfits(), progress or Progress())
    return workspace.contents()


def with_corrections(target: Corpus, folder: PathLike | None, progress: Progress) -> Corpus:
    """For a new transfer into `folder`: the target with a person's words and decisions, and none of the old drafts."""
    if folder is None or not (stored := Store(Path(folder)).read()).versions:
        return target
    overlay = Overlay(target, "", stored.versions)
    passages = overlay.passages()
    sentences = [sentence for passage in passages.values() for sentence in passage]
    for sentence in sentences:
        sentence.clear_drafts()
    touched = sum(sentence.touched for sentence in sentences)
    progress.note(f"Learning from the corrections to {touched:,} sentences.")
    note_misfits([misfit for misfit in overlay.misfits() if misfit.id not in stored.dismissed], progress)
    return with_passages(target, passages)


def corrected_links(source: LinkedSource, folder: PathLike | None) -> Links:
    """For a new transfer into `folder`: a source's links, with those that a person made or cut."""
    versions = [] if folder is None else [one for one in Store(Path(folder)).read().versions if one.has_links]
    passages = Overlay(source.text.target, "", versions).passages()
    return Relinker(source).links(passages, source.links) if passages else source.links


def note_misfits(misfits: Sequence[Misfit], progress: Progress) -> None:
    if misfits:
        places = ", ".join(misfit.segment for misfit in misfits[:5]) + ", …" * (len(misfits) > 5)
        progress.note(
            f"Segments whose corrections no longer fit the text: {len(misfits):,} ({places}). "
            "The corrections are kept, and `annoport review` can show or dismiss them."
        )
