"""Splitting and merging words and sentences. Whatever names a word by its ID follows the word."""

from collections import Counter
from collections.abc import Mapping

from ...corpus import NO_HEAD, UNKNOWN, Multiword
from ...corpus.frame import NO_SPACE, format_features, has_space_after, parse_items
from ...corpus.layers import ARGUMENTS, ENTITIES, LABEL_COLUMNS
from ...corpus.spans import OUTSIDE
from ...workspace.fitting import sequel_frame
from ...workspace.passage import BOUNDARY, EditableSentence, EditableWord, Passage, bare
from .edits import EditError, SplitWord
from .labelling import SOME_RELATION, reattach, tidied, word_at

_SPACE_AFTER, _NO = NO_SPACE.split("=")
_DEPS = 8  # The column.
_MOST_PARTS = 50


def split_word(sentence: EditableSentence, edit: SplitWord) -> None:
    """The longest part keeps the annotation, and the others depend on it."""
    word, parts, id_ = word_at(sentence, edit.word), list(map(tidied, edit.parts)), edit.word
    if not 2 <= len(parts) <= _MOST_PARTS or not all(parts):
        raise EditError(f"Give 2 to {_MOST_PARTS} parts, with spaces between them.")
    token, main, added = _token_of(sentence, id_), parts.index(max(parts, key=len)), len(parts) - 1
    separate = not token and not edit.multiword and bare("".join(parts)) == bare(word.form)
    if not token and not separate and word.form != bare(word.form):
        raise EditError("A multiword token cannot have a space in it. Split it at its spaces first.")
    _renumber(sentence, {old: old + (added if old > id_ else main * (old == id_)) for old in _ids(sentence)})
    form, spaced, entity = word.form, has_space_after(word.misc), word.value(ENTITIES)
    pieces = [word if number == main else _dependent_of(word, id_ + main) for number in range(len(parts))]
    rest = form
    for piece, part in zip(pieces, parts, strict=True):
        rest = rest.lstrip()[len(part) :]
        piece.form, piece.decided = part, piece.decided | {BOUNDARY}
        _set_space(piece, not separate or (spaced if piece is pieces[-1] else rest[:1].isspace()))
        if entity[:2] == "B-":
            piece.set(ENTITIES, entity if piece is pieces[0] else f"I{entity[1:]}")
    sentence.words[id_ - 1 : id_] = pieces
    if token:
        _replace_token(sentence, id_ + main, token._replace(last=token.last + added))
    elif not separate:
        _replace_token(sentence, id_ + main, Multiword(id_, id_ + added, form, UNKNOWN if spaced else NO_SPACE))
    _finish(sentence, _has_graph(sentence))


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
    _finish(sentence, _has_graph(sentence))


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


def split_sentence(passage: Passage, number: int, id_: int) -> None:
    """In each half, the words that lose their heads go to its root, which is the one with most below it."""
    whole = passage[number]
    token = _token_of(whole, id_)
    if word_at(whole, id_) is whole.words[0] or (token and token.first < id_):
        raise EditError("A sentence can begin only at a token other than the first. Choose where the second begins.")
    halves, has_graph = [], _has_graph(whole)
    for ids in (range(1, id_), range(id_, len(whole.words) + 1)):
        half = EditableSentence([whole.words[old - 1] for old in ids], whole.frame)
        loose = [new for new, word in enumerate(half.words, 1) if word.head > 0 and word.head not in ids]
        _renumber(half, {old: new for new, old in enumerate(ids, 1)})
        sizes = Counter(half.ancestry(new)[-1] for new in _ids(half))
        root = _root_of(half) or max(loose, key=sizes.__getitem__, default=0)
        for new in loose:
            reattach(half.words[new - 1], 0 if new == root else root)
        half.words[0].decided |= {BOUNDARY}
        halves.append(half)
    halves[1].frame = halves[1].frame._replace(comments=sequel_frame(whole.frame, passage).comments)
    passage[number : number + 1] = halves
    for half in halves:
        _finish(half, has_graph)


def merge_sentences(passage: Passage, number: int) -> None:
    """The second root goes under the first. The second sentence's own comments are kept where they add something."""
    first, second = passage[number : number + 2]
    taken = Counter(after for after, _ in first.frame.empty_nodes)
    _renumber(second, {old: old + len(first.words) for old in _ids(second)}, taken)
    if root := _root_of(first):
        for word in second.words:
            if word.head == 0:
                word.deps = "|".join(arc for arc in word.deps.split("|") if arc != "0:root") or UNKNOWN
                reattach(word, root, "parataxis")
    second.words[0].decided |= {BOUNDARY}
    names = {_comment_name(line) for line in first.frame.comments}
    notes = (line for line in second.frame.comments if _comment_name(line) not in names and "# new" not in line)
    first.words += second.words
    first.frame = first.frame._replace(
        comments=(*first.frame.comments, *notes),
        multiwords=first.frame.multiwords + second.frame.multiwords,
        empty_nodes=first.frame.empty_nodes + second.frame.empty_nodes,
    )
    for name in names - {"text"}:  # A translation or gloss of each half is one of the whole.
        if name.startswith(("text_", "translit")) and (both := second.frame.comment(name)):
            first.frame = first.frame.with_comment(name, f"{first.frame.comment(name)} {both}")
    del passage[number + 1]
    _finish(first, _has_graph(first))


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
        fields[0], fields[_DEPS] = names[fields[0]], enhanced(fields[_DEPS])
    tokens = (token for token in frame.multiwords if token.first in new_ids)
    sentence.frame = frame._replace(
        multiwords=tuple(token._replace(first=new_ids[token.first], last=new_ids[token.last]) for token in tokens),
        empty_nodes=tuple((after, "\t".join(fields)) for after, fields in nodes),
    )


def _finish(sentence: EditableSentence, has_graph: bool) -> None:
    """Mend what the change has broken. The sentence has to be looked at again."""
    for id_, word in enumerate(sentence.words, 1):
        if id_ in word.arguments:
            word.arguments = {verb: name for verb, name in word.arguments.items() if verb != id_}
    if has_graph:
        _connect_graph(sentence)
    sentence.mend_entities()
    sentence.spell()
    sentence.status = None


def _has_graph(sentence: EditableSentence) -> bool:
    return any(word.deps != UNKNOWN for word in sentence.words)


def _connect_graph(sentence: EditableSentence) -> None:
    """In the enhanced graph, a node that the root no longer reaches gets its arc of the basic tree."""
    rows = [line.split("\t") for _, line in sentence.frame.empty_nodes]
    words = sorted(_ids(sentence), key=lambda id_: len(sentence.ancestry(id_)))
    nodes = {str(id_): (word.deps, word.head, word.deprel) for id_ in words for word in [sentence.words[id_ - 1]]}
    nodes |= {row[0]: (row[_DEPS], _root_of(sentence), SOME_RELATION) for row in rows}
    arcs = {
        name: {
            (head, rest) for head, _, rest in (arc.partition(":") for arc in deps.split("|")) if rest and head != name
        }
        for name, (deps, _, _) in nodes.items()
    }
    reached = {"0"}
    for name, (_, head, relation) in nodes.items():
        while more := {other for other in arcs.keys() - reached if any(arc[0] in reached for arc in arcs[other])}:
            reached |= more
        if name not in reached and head != NO_HEAD:
            arcs[name].add((str(head), relation))

    def written(name: str) -> str:
        ordered = sorted(arcs[name], key=lambda arc: (list(map(int, arc[0].split("."))), arc[1]))
        return "|".join(map(":".join, ordered)) or UNKNOWN

    for id_, word in enumerate(sentence.words, 1):
        word.deps = written(str(id_))
    lines = ("\t".join([*row[:_DEPS], written(row[0]), *row[_DEPS + 1 :]]) for row in rows)
    places = (after for after, _ in sentence.frame.empty_nodes)
    sentence.frame = sentence.frame._replace(empty_nodes=tuple(zip(places, lines, strict=True)))


def _ids(sentence: EditableSentence) -> range:
    return range(1, len(sentence.words) + 1)


def _root_of(sentence: EditableSentence) -> int:
    return next((id_ for id_, word in enumerate(sentence.words, 1) if word.head == 0), 0)


def _token_of(sentence: EditableSentence, id_: int) -> Multiword | None:
    return next((token for token in sentence.frame.multiwords if token.first <= id_ <= token.last), None)


def _replace_token(sentence: EditableSentence, id_: int, token: Multiword | None) -> None:
    """Put a multiword token, or none, in the place of any that covers this word."""
    others = [other for other in sentence.frame.multiwords if other != _token_of(sentence, id_)]
    sentence.frame = sentence.frame._replace(multiwords=tuple(sorted([*others, *filter(None, [token])])))


def _set_space(word: EditableWord, spaced: bool) -> None:
    word.set(_SPACE_AFTER, UNKNOWN if spaced else _NO)


def _comment_name(line: str) -> str:
    return line[1:].partition("=")[0].strip()
