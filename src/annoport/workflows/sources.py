"""Naming the sources, choosing the layers to carry, and annotating English sources that lack them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import regex

from ..annotation.model import english_model
from ..annotation.vocabulary import spelling
from ..corpus import Corpus, Text
from ..corpus.layers import ARGUMENTS, ENTITIES, given
from ..corpus.text import short_name
from ..corpus.universal import foreign_labels
from ..formats.model_file import State
from ..runtime import AnnoportError, InputError, Runtime
from ..workspace.snapshot import corpus_from_state, corpus_state
from ..workspace.stages import Stages
from .annotate import PART_WORDS, annotated
from .inputs import Reader

# The layers that users name, with the columns that each needs, in the order in which they are made.
LAYERS = {
    "upos": ("upos",),
    "tree": ("upos", "head", "deprel"),
    "feats": ("upos", "feats"),
    "entities": (ENTITIES,),
    "lemma": ("upos", "lemma"),
    "arguments": ("upos", "head", "deprel", ARGUMENTS),
}
# What is carried by default, as far as the sources have it.
COLUMNS = ("upos", "head", "deprel", "feats", ENTITIES, "lemma")
_BUILT_ON = {"deprel": "head", "feats": "upos", "lemma": "upos"}
_RESERVED_NAMES = ("input", "model", "usage", "spelling", "grammar", "examples", "parser", "consensus", "encoder")
_COMPLETE = 0.95
_SAMPLE_WORDS = 3000
_COMMON_WORDS = 100


def source_names(sources: Sequence[Text | Corpus]) -> list[str]:
    """Short distinct names that are safe in MISC: `en` for `bibles/en.tsv.xz`."""
    names: list[str] = []
    for number, source in enumerate(sources, 1):
        name = re.sub(r"[^\w-]+", "_", short_name(source.name)) or "source"
        while name in names or name in _RESERVED_NAMES or name == "_":
            name += str(number)
        names.append(name)
    return names


def split_source(source: Text | Corpus, reader: Reader) -> Corpus:
    """Raw English is split as the built-in model expects."""
    return reader.words(source, english_model().tokenizer if isinstance(source, Text) and is_english(source) else None)


def annotated_source(
    source: Corpus, whole: Corpus, name: str, columns: Sequence[str], runtime: Runtime, stages: Stages
) -> Corpus:
    """An English source gets what it lacks of the columns, and a tree, which improves its links.

    Its language is that of the `whole` text that it may be cut from. `choose_columns` has found a bare one English.
    """

    def restore(state: State) -> Corpus:
        return replace(corpus_from_state(state, source.name), texts=source.texts)

    coverage = {column: given(source, column).mean() for column in COLUMNS if column in ("upos", "head", *columns)}
    is_bare = not _columns_of(whole, [*COLUMNS, ARGUMENTS, *columns])
    if foreign := foreign_labels(source):
        listing = ", ".join(foreign[:8])
        runtime.progress.note(f"{source.name} has labels that are not UD's ({listing}); expect worse results")
    elif min(coverage.values()) < _COMPLETE and (is_bare or is_english(whole)):
        annotate = partial(annotated, english_model(), source, runtime)
        if source.word_count > PART_WORDS:  # A large job needs the memory more than a later one needs the time.
            english_model.cache_clear()
        return stages.given(source).run(f"annotation of {name}", annotate, corpus_state, restore)
    if sparse := [f"{column} for {share:.0%}" for column, share in coverage.items() if 0 < share < 0.5]:
        runtime.progress.note(f"{source.name} has {', '.join(sparse)} of its words; `annotate` can fill the gaps")
    return source


def _columns_of(source: Text | Corpus, among: Sequence[str]) -> list[str]:
    return [column for column in among if given(source, column).any()] if isinstance(source, Corpus) else []


def choose_columns(sources: Sequence[Text | Corpus], layers: Sequence[str] | None) -> list[str]:
    """The columns and MISC items to project. Refuses what no source has, and bare sources that are not English."""
    named = [ARGUMENTS, *(layer for layer in layers or () if layer not in LAYERS)]
    own = [_columns_of(source, [*COLUMNS, *named]) for source in sources]
    for source, columns in zip(sources, own, strict=True):
        if not columns and not is_english(source):
            advice = "run `annoport annotate` on it with its language's model first, or check which text follows --from"
            raise InputError(source.name, f"has no tags, trees or entities, and is not English; {advice}")
    if layers is None:
        present = {column for columns in own for column in columns or COLUMNS}
        if usable := [column for column in COLUMNS if {column, _BUILT_ON.get(column, column)} <= present]:
            return usable
        raise AnnoportError("the sources have no tags, heads or entities to project; run `annoport annotate` on them")
    wanted = {column for layer in layers for column in LAYERS.get(layer, [layer])}
    if not sources:
        return [column for column in dict.fromkeys((*COLUMNS, *named)) if column in wanted]
    if not any("upos" in columns for columns in own) and set(layers).isdisjoint(("upos", "feats", "lemma")):
        # Trees that a source has without tags can be carried without them.
        wanted -= {"upos"} if any("head" in columns for columns in own) else set()
    if ARGUMENTS in wanted and "tree" not in layers and all(ARGUMENTS in columns for columns in own):
        wanted &= set().union(*own)
    # Arguments follow from tagged trees.
    missing = wanted.difference(*own, [ARGUMENTS] * ({"upos", "deprel"} <= wanted))
    if missing.difference(COLUMNS) or (missing and not any(map(is_english, sources))) or not wanted:
        choices = f"choose from {', '.join(LAYERS)}, or name a MISC item of a source"
        raise AnnoportError(f"no source has the layer {', '.join(sorted(missing))!r}; {choices}")
    return [column for column in dict.fromkeys((*COLUMNS, *named)) if column in wanted]


def is_english(text: Text | Corpus) -> bool:
    """False only where it plainly is not: few of its words are English, and few are the commonest ones."""
    if isinstance(text, Corpus):
        pieces = text.form.take(slice(None, None, text.word_count // _SAMPLE_WORDS + 1)).strings()
    else:
        pieces = [segment[:1000] for segment in text.segments[:: len(text) // (_SAMPLE_WORDS // 10) + 1]]
    words = [spelling(word) for word in regex.findall(r"\p{L}[\p{L}\p{M}]*", " ".join(pieces))]
    vocabulary = english_model().vocabulary.words
    known, common = (sum(map(set(listed).__contains__, words)) for listed in (vocabulary, vocabulary[:_COMMON_WORDS]))
    return known >= 0.65 * len(words) or (common >= 0.25 * len(words) and known >= 0.5 * len(words))
