"""A corpus that is open for correction."""

import threading
from collections.abc import Collection
from contextlib import ExitStack, suppress
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from ...corpus import Corpus
from ...runtime import PathLike, Runtime
from ...runtime.errors import excerpt
from ...workspace import ConflictError, Workspace
from ...workspace.enhanced import keeping_graph
from ...workspace.passage import SKIPPED, EditableSentence, Passage, accepted
from ...workspace.store import sole_reviewer
from ...workspace.workspace import Location
from ..finishing import finished
from . import edits, labelling, restructuring
from .background import Order, Retrainer
from .edits import Edit, EditError
from .likeness import Likeness
from .queues import Queues, places_of
from .sheet import Place, Sheet

if TYPE_CHECKING:  # These bring in Numba and SciPy, which the first sentence should not wait for.
    from .decoding import Decoder
    from .explanation import Explainer

_IMPORTING = threading.Lock()  # Two threads that import those at once can each see half of a module.
_NEW_WORDS = (edits.SplitWord, edits.MergeWords)
_NEW_TREE = (*_NEW_WORDS, edits.Attach, edits.Link, edits.SplitSentence, edits.MergeSentences)


class Saved(NamedTuple):
    action: int  # For `revert`.
    sheet: Sheet
    likeness: Likeness | None


class Case(NamedTuple):
    place: Place
    word: int  # Its ID.
    position: int  # In the whole corpus.


class Review:
    """Use it in a `with` block, and from one thread at a time: hold `lock`."""

    def __init__(self, path: PathLike, *, encoding: str = "utf-8", threads: int | None = None, seed: int = 0) -> None:
        Runtime(threads, seed)  # Refuses bad values now, not when retraining.
        self._path, self._encoding = path, encoding
        self.lock = threading.RLock()
        self.retrainer = Retrainer(Order(str(Path(path).absolute()), encoding, threads, seed), self.take_up_draft)
        self._shown: tuple[int, Passage] | None = None  # The segment that was last asked for.
        self._held: tuple[int, Passage] | None = None  # That one, if it was on show when a retraining ended.

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            # Lock before reading corrections. But leave no lock file beside what turns out not to be a corpus.
            lock = Location.of(self._path).lock
            if reviewed_before := lock.exists():
                stack.enter_context(sole_reviewer(lock, self._path))
            self.workspace = Workspace(self._path, encoding=self._encoding)
            if not reviewed_before:
                stack.enter_context(sole_reviewer(lock, self._path))
            self.workspace.create_store()
            stack.callback(self.retrainer.stop)
            self._resources = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @cached_property
    def decoder(self) -> "Decoder | None":
        with _IMPORTING:
            from .decoding import Decoder

        return Decoder.load(file) if (file := self.workspace.model_file) else None

    @cached_property
    def queues(self) -> Queues:
        return Queues(self.workspace.overlay)

    @cached_property
    def explainer(self) -> "Explainer":
        with _IMPORTING:
            from .explanation import Explainer

        return Explainer(self.workspace.overlay.draft)

    @cached_property
    def inventory(self) -> dict[str, list[str]]:
        return labelling.inventory_of(self.workspace.overlay.draft)

    def take_up_draft(self) -> None:
        """The sentence on show stays as it is until the person leaves it, since they may have checked half of it."""
        with self.lock:
            if not self.workspace.load_draft():
                raise ConflictError("The corpus on the disk has changed. Start `annoport review` again to see it.")
            self._held = self._shown
            for name in ("decoder", "queues", "explainer", "inventory"):
                vars(self).pop(name, None)

    def exported(self, *, accepted_only: bool) -> Corpus:
        corpus = self.workspace.contents().corpus
        return finished(
            corpus.take_sentences(np.flatnonzero(accepted(corpus)) if accepted_only else np.arange(len(corpus)))
        )

    def sheet(self, place: Place) -> Sheet:
        """The sentence at this place or, if it has been merged into an earlier one, that one."""
        overlay = self.workspace.overlay
        segment = overlay.extent(place.segment).start
        if self._held and self._held[0] != segment:
            self._held = None
        inside = 0 <= segment < overlay.original.segment_count
        passage = self._held[1] if self._held else overlay.passage(segment) if inside else []
        if not passage:
            raise EditError(f"There is no sentence in segment {place.segment + 1}.")
        self._shown = segment, passage
        offsets = overlay.original.segment_offsets
        number = min(max(int(offsets[place.segment] - offsets[segment]) + place.sentence, 0), len(passage) - 1)
        return Sheet(Place(segment, number), passage, self.workspace.sources)

    def find(self, name: str) -> Place:
        """A sentence by its segment's key, its `sent_id` or its segment's number."""
        corpus, name = self.workspace.overlay.draft, " ".join(name.split())
        keys = [key.lower() for key in corpus.keys or ()]
        if name.lower() in keys:
            return Place(keys.index(name.lower()), 0)
        if named := [sentence.index for sentence in corpus if (sentence.sent_id or "").lower() == name.lower()]:
            return places_of(corpus, np.array(named[:1]))[0]
        if name.isdecimal() and len(name) < 10 and 1 <= int(name) <= corpus.segment_count:
            return Place(int(name) - 1, 0)
        raise EditError(
            f"No sentence is called {excerpt(name)}. Give a name, or a number up to {corpus.segment_count}."
        )

    def edit(self, place: Place, revision: int, edit: Edit) -> Saved:
        """Make a change to the sentence as it was at `revision`, and store it before returning."""
        before = self.sheet(place)
        if before.revision != revision or before.place != place:
            raise ConflictError("This sentence was changed elsewhere, so your edit was not saved. Here it is now.")
        passage, segments = [one.copy() for one in before.passage], self.workspace.overlay.extent(place.segment)
        if isinstance(edit, edits.MergeSentences) and place.sentence == len(passage) - 1:
            segments = self._joined_with_next(segments, passage)
        faults = sum(sentence.faults() for sentence in passage)
        self._apply(edit, passage, place)
        if isinstance(edit, _NEW_WORDS) and self.decoder:
            self.decoder.decode_new_words([passage[place.sentence]])
        if (isinstance(edit, _NEW_TREE) or getattr(edit, "layer", None) in ("upos", "deprel")) and self.decoder:
            for number in range(place.sentence, place.sentence + 1 + isinstance(edit, edits.SplitSentence)):
                self.decoder.decode_tree(Sheet(place._replace(sentence=number), passage, self.workspace.sources))
        # A file may come with faults, and they have to be mended one by one.
        if sum(sentence.faults() for sentence in passage) > faults:
            raise EditError("That would leave a cycle or a second root.")
        action = self._save({segments: passage})
        return Saved(action, self.sheet(place), Likeness.of(edit, before.sentence))

    def revert(self, action: int, *, redo: bool = False) -> None:
        self.workspace.revert(action, redo=redo)
        self._held = self._shown = None

    def like_cases(self, likeness: Likeness) -> list[Case]:
        corpus, overlay = self.workspace.contents().corpus, self.workspace.overlay
        words = likeness.find(corpus)
        places = places_of(corpus, corpus.sentence_of_word[words])
        cases: list[Case] = []
        for segment, own in groupby(map(Case, places, corpus.ids[words].tolist(), words.tolist()), _segment):
            passage = overlay.passage(segment) if segment in overlay.placed else None
            cases += (
                case for case in own if not (passage and likeness.spares(passage[case.place.sentence], case.word))
            )
        return cases

    def fix_like_cases(self, likeness: Likeness, changes: int, spared: Collection[int]) -> tuple[int, int]:
        """Fix the cases that were previewed at `changes`, but for those at `spared`. Returns the action and a count."""
        if changes != self.workspace.changes:
            raise ConflictError("The corpus has changed since the preview, so nothing was fixed. Look at it again.")
        overlay, passages, fixed = self.workspace.overlay, dict[range, Passage](), list[EditableSentence]()
        # Backwards, since a split moves the words after it.
        for segment, cases in groupby(
            (one for one in self.like_cases(likeness)[::-1] if one.position not in spared), _segment
        ):
            passage = overlay.passage(segment)
            for case in cases:
                with suppress(EditError):
                    self._apply(likeness.edit_for(case.word), passage, case.place, in_view=False)
                    passages[overlay.extent(segment)] = passage
                    fixed.append(passage[case.place.sentence])
        if not fixed:
            raise EditError("None of those cases can be fixed without overruling what is certain.")
        if isinstance(likeness.edit, _NEW_WORDS) and self.decoder:
            self.decoder.decode_new_words(list({id(sentence): sentence for sentence in fixed}.values()))
        return self._save(passages), len(fixed)

    def warm_up(self) -> None:
        """Load the model and its kernels, so that the first edit need not wait for them."""
        if self.decoder and (place := next(self.queues.walk(None, 1), None)):
            passage = self.workspace.overlay.passage(place.segment)
            word = passage[0].words[0]
            word.guess("head", word.value("head"))
            word.guess("deprel", word.deprel)
            self.decoder.decode_tree(Sheet(place, passage, self.workspace.sources))

    def _save(self, passages: dict[range, Passage]) -> int:
        action = self.workspace.save(passages)
        self._held = self._shown = None
        return action

    def _joined_with_next(self, segments: range, passage: Passage) -> range:
        overlay = self.workspace.overlay
        following = next(self.queues.walk(Place(segments.start, len(passage) - 1), 1), None)
        if following is None:
            raise EditError("This is the last sentence, so there is none to merge it with.")
        if not self.workspace.location.file:
            raise EditError("The next sentence is in another segment, which has its own translation and stays apart.")
        passage += overlay.passage(following.segment)
        return range(segments.start, overlay.extent(following.segment).stop)

    def _apply(self, edit: Edit, passage: Passage, place: Place, *, in_view: bool = True) -> None:
        sentence = passage[place.sentence]
        match edit:
            case edits.Label():
                with keeping_graph(sentence):
                    labelling.label(sentence, edit, self.inventory, in_view=in_view)
            case edits.Attach():
                with keeping_graph(sentence):
                    labelling.attach(sentence, edit)
            case edits.Entity():
                labelling.mark_entity(sentence, edit)
            case edits.Argument():
                labelling.mark_argument(sentence, edit)
            case edits.Link():
                self._link(sentence, place.segment, edit)
            case edits.SplitWord():
                restructuring.split_word(sentence, edit)
            case edits.MergeWords():
                restructuring.merge_words(sentence, edit.word)
            case edits.SplitSentence():
                restructuring.split_sentence(passage, place.sentence, edit.word, self.workspace.overlay.sent_ids)
            case edits.MergeSentences():
                restructuring.merge_sentences(passage, place.sentence)
            case edits.Accept():
                labelling.accept(sentence, edit.layers)
            case edits.Skip():
                sentence.status = sentence.status or SKIPPED

    def _link(self, sentence: EditableSentence, segment: int, edit: edits.Link) -> None:
        named = (one for one in self.workspace.sources if one.source.name == edit.source)
        anchors = [anchor for one in named for anchor in one.source_anchors(segment)]
        if not 0 <= edit.position < len(anchors):
            raise EditError(f"This sentence has no word {edit.position + 1} in a source called {excerpt(edit.source)}.")
        labelling.word_at(sentence, edit.word).links[edit.source, anchors[edit.position]] = edit.linked


def _segment(case: Case) -> int:
    return case.place.segment
