"""Splitting and merging words and sentences. Whatever names a word by its ID follows the word."""

import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Mapping
from itertools import accumulate, pairwise

from ...corpus import NO_HEAD, UNKNOWN, Multiword
from ...corpus.frame import NO_SPACE, format_features, has_space_after, parse_items
from ...corpus.layers import ARGUMENTS, ENTITIES, LABEL_COLUMNS
from ...corpus.spans import OUTSIDE
from ...workspace.comments import sequel_frame, with_comments_of
from ...workspace.enhanced import DEPS_COLUMN, connect_graph, has_graph
from ...workspace.passage import BOUNDARY, SOME_RELATION, EditableSentence, EditableWord, Passage, bare
from .edits import EditError, SplitWord
from .labelling import reattach, tidied, word_at

_SPACE_AFTER, _NO = NO_SPACE.split("=")
_MOST_PARTS = 50


def split_word(sentence: EditableSentence, edit: SplitWord) -> None:
    """The longest part keeps the annotation, and the others depend on it."""
    word, parts, id_ = word_at(sentence, edit.word), list(map(tidied, edit.parts)), edit.word
    if not 2 <= len(parts) <= _MOST_PARTS or not all(parts):
        raise EditError(f"Give 2 to {_MOST_PARTS} parts, with spaces between them.")
    token, main, added = _token_of(sentence, id_), parts.index(max(parts, key=len)), len(parts) - 1
    separate = None if token or edit.multiword else _cut(word.form, parts)
    if not token and not separate and word.form != bare(word.form):
        raise EditError("A multiword token cannot have a space in it. Split it at its spaces first.")
    _renumber(sentence, {old: old + (added if old > id_ else main * (old == id_)) for old in _ids(sentence)})
    form, spaced, entity = word.form, has_space_after(word.misc), word.value(ENTITIES)
    pieces = [word if number == main else _dependent_of(word, id_ + main) for number in range(len(parts))]
    for piece, part in zip(pieces, separate or parts, strict=True):
        piece.form, piece.decided = part.rstrip(), piece.decided | {BOUNDARY}
        _set_space(piece, not separate or (spaced if piece is pieces[-1] else part[-1].isspace()))
        if entity[:2] == "B-":
            piece.set(ENTITIES, entity if piece is pieces[0] else f"I{entity[1:]}")
    sentence.words[id_ - 1 : id_] = pieces
    if token:
        _replace_token(sentence, id_ + main, token._replace(last=token.last + added))
    elif not separate:
        _replace_token(sentence, id_ + main, Multiword(id_, id_ + added, form, UNKNOWN if spaced else NO_SPACE))
    _finish(sentence, has_graph(sentence))


def _cut(form: str, parts: list[str]) -> list[str] | None:
    """If the parts spell the form: its own pieces, each with any space after it. Accents may be encoded otherwise."""

    def letters(text: str) -> str:
        return unicodedata.normalize("NFD", bare(text))

    sizes, wanted = list(accumulate(len(letters(character)) for character in form)), list(map(letters, parts))
    cuts = [0, *(bisect_right(sizes, end) for end in accumulate(map(len, wanted[:-1]))), len(form)]
    pieces = [form[start:stop] for start, stop in pairwise(cuts)]
    return pieces if list(map(letters, pieces)) == wanted else None


def _dependent_of(word: EditableWord, id_: int) -> EditableWord:
    """A new word beside this one, with a stand-in for each layer that a valid sentence must have on all words."""
    new = EditableWord(UNKNOWN)
    for layer, value in {"upos": "X", "head": str(id_), "deprel": SOME_RELATION}.items():
        if word.value(layer) != UNKNOWN:
            new.guess(layer, value)
    new.take(ENTITIES, word)
    new.decided = word.decided & {ENTITIES}
    return new


def merge_words(sentence: EditableSentence, id_: int) -> None:
    """The word that is higher in the tree keeps its annotation, and takes from the other what it lacks."""
    if word_at(sentence, id_) is sentence.words[-1]:
        raise EditError("This is the last word, so there is none to merge it with.")
    first, second = sentence.words[id_ - 1 : id_ + 1]
    if (token := _token_of(sentence, id_)) != _token_of(sentence, id_ + 1):
        raise EditError("One of the two is part of a multiword token. Merge that token's words first.")
    higher = len(sentence.ancestry(id_)) <= len(sentence.ancestry(id_ + 1))
    kept, other = (first, second) if second.head != 0 and (higher or first.head == 0) else (second, first)
    form = first.form + " " * (not token and has_space_after(first.misc)) + second.form
    _set_space(kept, has_space_after(second.misc))
    _absorb(kept, other)
    if first.value(ENTITIES) not in (UNKNOWN, OUTSIDE):
        kept.take(ENTITIES, first)
    kept.form = form
    new_ids = {old: old - (old > id_) for old in _ids(sentence)}
    sentence.words[id_ - 1 : id_ + 1] = [kept]
    _renumber(sentence, new_ids)
    if token and token.last == token.first + 1:
        kept.form = token.form
        _set_space(kept, has_space_after(token.misc))
        _replace_token(sentence, id_, None)
    _finish(sentence, has_graph(sentence))


def _absorb(kept: EditableWord, other: EditableWord) -> None:
    arguments = other.arguments | kept.arguments
    features = format_features(parse_items(other.feats) | parse_items(kept.feats))
    for layer in (*LABEL_COLUMNS, ENTITIES, ARGUMENTS):
        empty = (UNKNOWN, OUTSIDE) if layer == ENTITIES else (UNKNOWN,)
        if layer != "deprel" and kept.value(layer) in empty and other.value(layer) not in (*empty, kept.value(layer)):
            kept.take(layer, other)
            kept.decided = kept.decided - {layer} | other.decided & {layer}
    for name, value in parse_items(other.misc).items():
        if name != _SPACE_AFTER and not name.endswith(("Conf", "From")) and value and kept.value(name) == UNKNOWN:
            kept.take(name, other)
    if features != kept.feats and other.is_draft("feats") and not kept.is_draft("feats"):
        features = kept.feats  # A draft must not pass into a certain value.
    kept.feats, kept.arguments, kept.links = features, arguments, other.links | kept.links
    kept.decided |= {BOUNDARY}


def split_sentence(passage: Passage, number: int, id_: int, original_ids: Container[str | None] = ()) -> None:
    """In each half, the words that lose their heads go to its root, which is the one with most below it."""
    whole = passage[number]
    token = _token_of(whole, id_)
    if word_at(whole, id_) is whole.words[0] or (token and token.first < id_):
        raise EditError("A sentence can begin only at a token other than the first. Choose where the second begins.")
    halves, enhanced = [], has_graph(whole)
    for ids in (range(1, id_), range(id_, len(whole.words) + 1)):
        half = EditableSentence([whole.words[old - 1] for old in ids], whole.frame)
        loose = [new for new, word in enumerate(half.words, 1) if word.head > 0 and word.head not in ids]
        _renumber(half, {old: new for new, old in enumerate(ids, 1)})
        sizes = Counter(half.ancestry(new)[-1] for new in _ids(half))
        root = half.root or max(loose, key=sizes.__getitem__, default=0)
        for new in loose:
            reattach(half.words[new - 1], 0 if new == root else root)
        half.words[0].decided |= {BOUNDARY}
        halves.append(half)
    halves[1].frame = halves[1].frame._replace(comments=sequel_frame(whole.frame, passage, original_ids).comments)
    passage[number : number + 1] = halves
    for half in halves:
        _finish(half, enhanced)


def merge_sentences(passage: Passage, number: int) -> None:
    """The second root goes under the first."""
    first, second = passage[number : number + 2]
    taken = Counter(after for after, _ in first.frame.empty_nodes)
    _renumber(second, {old: old + len(first.words) for old in _ids(second)}, taken)
    if root := first.root:
        for word in second.words:
            if word.head == 0:
                reattach(word, root, "parataxis")
    second.words[0].decided |= {BOUNDARY}
    first.words += second.words
    first.frame = with_comments_of(first.frame, second.frame)._replace(
        multiwords=first.frame.multiwords + second.frame.multiwords,
        empty_nodes=first.frame.empty_nodes + second.frame.empty_nodes,
    )
    del passage[number + 1]
    _finish(first, has_graph(first))


def _renumber(sentence: EditableSentence, new_ids: Mapping[int, int], taken: Counter[int] | None = None) -> None:
    """References to words that `new_ids` lacks are dropped. `taken` counts the empty nodes that follow each new ID."""
    taken, frame = Counter(taken), sentence.frame
    places = {0: new_ids[1] - 1, **new_ids} if 1 in new_ids else new_ids
    names, nodes = {"0": "0"} | {str(old): str(new) for old, new in new_ids.items()}, []
    for after, line in frame.empty_nodes:
        if after in places:
            taken[places[after]] += 1
            nodes.append((places[after], fields := line.split("\t")))
            names[fields[0]] = f"{places[after]}.{taken[places[after]]}"

    def enhanced(deps: str) -> str:
        arcs = (arc.partition(":") for arc in deps.split("|"))
        return "|".join(dict.fromkeys(f"{names[head]}:{rest}" for head, _, rest in arcs if head in names)) or UNKNOWN

    for word in sentence.words:
        word.head = new_ids.get(word.head, NO_HEAD) if word.head > 0 else word.head
        word.deps = enhanced(word.deps)
        if word.arguments:
            word.arguments = {new_ids[verb]: name for verb, name in word.arguments.items() if verb in new_ids}
    for _, fields in nodes:
        fields[0], fields[DEPS_COLUMN] = names[fields[0]], enhanced(fields[DEPS_COLUMN])
    tokens = (token for token in frame.multiwords if token.first in new_ids)
    sentence.frame = frame._replace(
        multiwords=tuple(token._replace(first=new_ids[token.first], last=new_ids[token.last]) for token in tokens),
        empty_nodes=tuple((after, "\t".join(fields)) for after, fields in nodes),
    )


def _finish(sentence: EditableSentence, enhanced: bool) -> None:
    """Mend what the change has broken. The sentence has to be looked at again."""
    for id_, word in enumerate(sentence.words, 1):
        if id_ in word.arguments:
            word.arguments = {verb: name for verb, name in word.arguments.items() if verb != id_}
    if enhanced:
        connect_graph(sentence)
    sentence.mend_entities()
    sentence.spell()
    sentence.status = None


def _ids(sentence: EditableSentence) -> range:
    return range(1, len(sentence.words) + 1)


def _token_of(sentence: EditableSentence, id_: int) -> Multiword | None:
    return next((token for token in sentence.frame.multiwords if token.first <= id_ <= token.last), None)


def _replace_token(sentence: EditableSentence, id_: int, token: Multiword | None) -> None:
    """Put a multiword token, or none, in the place of any that covers this word."""
    others = [other for other in sentence.frame.multiwords if other != _token_of(sentence, id_)]
    sentence.frame = sentence.frame._replace(multiwords=tuple(sorted([*others, *filter(None, [token])])))


def _set_space(word: EditableWord, spaced: bool) -> None:
    word.set(_SPACE_AFTER, UNKNOWN if spaced else _NO)
