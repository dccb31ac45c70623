"""A tokenizer that learns a treebank's own words, multiword tokens and sentences, on top of the rules."""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from ..corpus import UNKNOWN, Column, Corpus
from ..corpus.column import composed, fold
from ..corpus.evidence import Votes
from ..corpus.frame import NO_SPACE, has_space_after
from ..formats.model_file import State, require, require_labels
from ..learning.classifier import Classifier
from ..learning.features import Items, hash_column
from ..learning.weights import Schedule
from ..runtime import Runtime
from ..runtime.arrays import Bools, Ints, offsets_of, owners
from ..segmentation import Rules, SplitToken
from ..segmentation.sentences import possible_ends, space_after
from ..segmentation.words import BREAK, is_unspaced, split_chunk
from . import templates
from .vocabulary import shape, spelling

# What may follow a character: nothing, the end of a token, or the end of a word inside a multiword token.
_JOIN, _TOKEN, _WORD = range(3)
_CUTS = ("join", "token", "word")
_SCHEDULE = Schedule(epochs=4, rate=0.1, dropout=0.2)
_BATCH_CHARACTERS = 500_000
_LEAST_FOR_CUTS, _LEAST_FOR_ENDS = 50, 500  # Sentences. With fewer, the rules do better.
_SENTENCES_PER_PARAGRAPH = 20


class Tokenizer(Rules):
    """Where a classifier is None, the rules decide.

    A corpus that does not record its spacing can only teach where to cut scripts that have none: `unspaced_only`.
    """

    def __init__(
        self,
        expansions: Mapping[str, Sequence[str]] | None = None,
        cuts: Classifier | None = None,
        ends: Classifier | None = None,
        unspaced_only: bool = False,
        ends_at_spaces: bool = False,
    ) -> None:
        super().__init__(expansions)
        self.cuts, self.ends, self.unspaced_only, self.ends_at_spaces = cuts, ends, unspaced_only, ends_at_spaces

    @classmethod
    def train(cls, corpus: Corpus, runtime: Runtime) -> "Tokenizer":
        corpus = replace(corpus, form=corpus.form.map(composed))  # As the text that it will split.
        spaced = not space_after(corpus).all()
        analyses: dict[str, Counter[tuple[int, ...]]] = defaultdict(Counter)
        readings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        for chunk, count in Counter(_chunks_of(corpus, spaced)).items():
            for form, words in chunk:
                readings[fold(form)][tuple(map(fold, words))] += count
            text = "".join(token.form for token in chunk)
            if " " not in text and (spaced or _has_unspaced(text)):
                analyses[text][_cuts_of(chunk)] += count
        usual = {form: found.most_common(1)[0][0] for form, found in readings.items()}
        expansions = {form: words for form, words in usual.items() if len(words) > 1}
        ends, at_spaces = _learn_ends(corpus, runtime) if spaced and len(corpus) >= _LEAST_FOR_ENDS else (None, False)
        cuts = _learn_cuts(analyses, runtime) if analyses and len(corpus) >= _LEAST_FOR_CUTS else None
        return cls(expansions, cuts, ends, not spaced, at_spaces)

    @classmethod
    def from_state(cls, state: State) -> "Tokenizer":
        classifiers: State = {name: state[name] and Classifier.from_state(state[name]) for name in ("cuts", "ends")}
        for name, size in ("cuts", len(_CUTS)), ("ends", 2):
            require(not classifiers[name] or len(classifiers[name].labels) == size, "the tokenizer is malformed")
        require_labels(["_", *(word for words in state["expansions"].values() for word in words)])
        return cls(**(state | classifiers))

    def state(self) -> State:
        classifiers = {"cuts": self.cuts and self.cuts.state(), "ends": self.ends and self.ends.state()}
        return vars(self) | classifiers

    def chunks(self, segment: str) -> list[str]:
        return super().chunks(segment) if self.cuts is None or self.unspaced_only else segment.split()

    def tokens(self, chunks: Sequence[str]) -> list[list[SplitToken]]:
        if self.cuts is None:
            return super().tokens(chunks)
        parts = {part for chunk in chunks for part in chunk.split(BREAK) if part}
        learned = sorted(part for part in parts if not self.unspaced_only or _has_unspaced(part))
        ruled = list(parts.difference(learned))
        found = dict(zip(ruled, super().tokens(ruled), strict=True))
        batch_of = np.cumsum([len(part) for part in learned]) // _BATCH_CHARACTERS
        for start, stop in pairwise([*np.unique(batch_of, return_index=True)[1].tolist(), len(learned)]):
            items = _characters(learned[start:stop])
            cuts = self.cuts.probabilities(items, Runtime(threads=1)).argmax(axis=1)
            cuts[np.roll(items.atoms["attaches"], -1)] = _JOIN
            cuts[items.offsets[1:] - 1] = _TOKEN
            listed = cuts.tolist()
            for part, offset in zip(learned[start:stop], items.offsets.tolist(), strict=False):
                found[part] = self._cut(part, listed[offset : offset + len(part)])
        return [[token for part in chunk.split(BREAK) if part for token in found[part]] for chunk in chunks]

    def sentence_ends(self, words: Corpus) -> Bools:
        if self.ends is None:
            return super().sentence_ends(words)
        items, ends = _sentence_items(words, self.ends_at_spaces)
        ends[ends] = self.ends.probabilities(items, Runtime(threads=1), among=ends)[:, 1] > 0.5
        return ends

    def _cut(self, chunk: str, cuts: list[int]) -> list[SplitToken]:
        tokens, words, start = [], [], 0
        for stop, cut in enumerate(cuts, 1):
            if cut != _JOIN:
                words.append(chunk[start:stop])
                start = stop
            if cut == _TOKEN:
                tokens.append(SplitToken("".join(words), words) if len(words) > 1 else self.expand(words[0]))
                words = []
        return tokens


def _has_unspaced(text: str) -> bool:
    return not text.isascii() and any(map(is_unspaced, text))


def _chunks_of(corpus: Corpus, spaced: bool) -> list[tuple[SplitToken, ...]]:
    """The corpus's runs of tokens with no space between them."""
    forms, chunks = corpus.form.strings(), []
    unspaced = corpus.form.per_word(_has_unspaced, bool)
    for sentence in corpus:
        words = sentence.word_indices
        joined = not spaced and unspaced[words.start : words.stop].any()
        chunk: list[SplitToken] = []
        for form, first, last, space in sentence.tokens():
            chunk.append(SplitToken(composed(form), tuple(forms[words.start + first - 1 : words.start + last])))
            if joined and last < len(words):
                space = (form[-1] + forms[words.start + last][0]).isascii()
            if space or last == len(words):
                chunks.append(tuple(chunk))
                chunk = []
    return chunks


def _cuts_of(chunk: Sequence[SplitToken]) -> tuple[int, ...]:
    cuts: list[int] = []
    for form, words in chunk:
        own = [_JOIN] * (len(form) - 1) + [_TOKEN]
        if "".join(words) == form:
            for stop in accumulate(map(len, words[:-1])):
                own[stop - 1] = _WORD
        cuts += own
    return tuple(cuts)


def _learn_cuts(analyses: Mapping[str, Counter[tuple[int, ...]]], runtime: Runtime) -> Classifier:
    chunks: list[str] = []
    cuts: list[int] = []
    for chunk, found in analyses.items():
        repeats = 1 + int(math.log2(found.total()))
        chunks += [chunk] * repeats
        cuts += found.most_common(1)[0][0] * repeats
    items = _characters(chunks)
    inner = np.ones(len(items), bool)
    inner[items.offsets[1:] - 1] = False
    votes = Votes.certain(np.array(cuts))
    return Classifier.train(
        items, votes, _CUTS, templates.TOKENS, runtime, stage="Learning words", among=inner, schedule=_SCHEDULE
    )


def _characters(chunks: Sequence[str]) -> Items:
    """Each chunk's characters, with what the rules make of them. `piece` is the rules' token around a character."""
    offsets = offsets_of([len(chunk) for chunk in chunks])
    text = "".join(chunks).encode("utf-32-le", "surrogatepass")
    points, codes = np.unique(np.frombuffer(text, np.uint32), return_inverse=True)
    characters = Column.of_labels(codes, [chr(point) for point in points.tolist()])
    kinds = characters.map(lambda character: unicodedata.category(character) + "u" * is_unspaced(character))
    pieces = Column.encode([piece for chunk in chunks for piece in split_chunk(chunk)])
    sizes = pieces.per_word(len, np.int64)
    piece_offsets = offsets_of(sizes)
    piece, chunk, index = owners(piece_offsets), owners(offsets), np.arange(offsets[-1])
    place = piece_offsets[piece + 1] - index
    atoms = {
        "char": hash_column(characters.map(lambda character: spelling(character.replace("‘", "'")))),
        "kind": hash_column(kinds),
        "attaches": kinds.per_word(lambda kind: kind.startswith(("M", "Cf")), bool),
        "rule": (place == 1) + 1,
        "piece": hash_column(pieces.map(spelling))[piece],
        "place": np.minimum(place, 8),
        "size": np.minimum(sizes, 6)[piece],
        "chunk": hash_column(Column.encode(chunks).map(fold))[chunk],
        "position": index - offsets[chunk] + 1,
    }
    return Items(offsets, atoms)


def _learn_ends(corpus: Corpus, runtime: Runtime) -> tuple[Classifier | None, bool]:
    """The classifier, and whether sentences so seldom end in punctuation that every space must be a candidate."""
    glued = ~space_after(corpus)
    for start, frame in zip(corpus.sentence_offsets.tolist(), corpus.frames, strict=False):
        for multiword in frame.multiwords:
            glued[start + multiword.first - 1 : start + multiword.last - 1] = True
            glued[start + multiword.last - 1] = not has_space_after(multiword.misc)
    paragraphs = np.unique(np.append(corpus.sentence_offsets[::_SENTENCES_PER_PARAGRAPH], corpus.word_count))
    words = Corpus.of_forms(corpus.form, paragraphs, misc=Column.of_labels(glued.astype(int), [UNKNOWN, NO_SPACE]))
    ends = np.zeros(corpus.word_count, bool)
    ends[corpus.sentence_offsets[1:] - 1] = True
    at_spaces = bool(possible_ends(words)[0][ends].mean() < 0.2) and bool(
        corpus.form.per_word(_has_unspaced, bool).any()
    )
    items, possible = _sentence_items(words, at_spaces)
    if not (ends & possible).any():
        return None, False
    labels = ("continue", "end")
    return Classifier.train(
        items,
        Votes.certain(ends),
        labels,
        templates.SENTENCES,
        runtime,
        stage="Learning sentences",
        among=possible,
        schedule=_SCHEDULE,
    ), at_spaces


def _sentence_items(words: Corpus, at_spaces: bool) -> tuple[Items, Bools]:
    """The words as items, and those after which a sentence can end."""
    possible, likely = possible_ends(words)
    form = words.form
    atoms: dict[str, Ints] = {
        "likely": likely + 1,
        "form": hash_column(form.map(spelling)),
        "shape": hash_column(form.map(shape)),
        "suffix2": hash_column(form.map(lambda word: word[-2:])),
        "length": form.per_word(lambda word: min(len(word), 5), np.uint8),
    }
    return Items(words.sentence_offsets, atoms), possible | (space_after(words) & at_spaces)
