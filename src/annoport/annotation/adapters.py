"""Other tools as annotators: `spacy:NAME`, `stanza:LANG` and `udpipe:FILE`. Nothing is ever downloaded."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from ..corpus import NO_HEAD, UNKNOWN, Column, Corpus, Frame, Multiword, Text
from ..corpus.column import composed
from ..corpus.frame import NO_SPACE
from ..corpus.layers import ENTITIES, fill, given
from ..runtime import AnnoportError, InputError, Runtime
from ..runtime.arrays import Bools, Ints, group_sums, offsets_of
from ..segmentation.words import BREAK, clean

CONFIDENCE = 0.9  # These tools state none. A mark below 1 keeps their output from being taken for gold.
MAX_SEGMENT_CHARACTERS = 1_000_000
_BATCH = 256


class _Word(NamedTuple):
    """What a tool does not give is None or empty."""

    form: str
    lemma: str | None
    upos: str | None
    xpos: str | None
    feats: str | None
    head: int | None
    deprel: str | None
    entity: str | None = None


class _Token(NamedTuple):
    form: str
    words: list[_Word]


_Sentence: TypeAlias = list[_Token]
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Adapter(ABC):
    """A loaded model of another tool."""

    def __init__(self, spec: str) -> None:
        self.spec = spec

    @abstractmethod
    def _analyse_text(self, segments: Sequence[str]) -> Iterable[list[_Sentence]]:
        """The sentences of each segment."""

    @abstractmethod
    def _analyse_words(self, sentences: Sequence[list[str]]) -> Iterable[list[_Word]]:
        """The analysis of each sentence, with its words as given."""

    def annotate(self, text: Text | Corpus, runtime: Runtime) -> Corpus:
        """Split and annotate a raw text, or fill the gaps of a corpus. All that is added is marked `CONFIDENCE`."""
        if isinstance(text, Text):
            return _filled(*self._split(text, runtime))
        forms = [text.form.take(slice(s.word_indices.start, s.word_indices.stop)).strings() for s in text]
        sentences = self._in_batches(self._analyse_words, forms, runtime)
        if list(map(len, sentences)) != list(map(len, forms)):
            raise AnnoportError(f"{self.spec} merges or splits the words of {text.name}; give it raw text instead")
        return _filled(text, [word for words in sentences for word in words])

    def _split(self, text: Text, runtime: Runtime) -> tuple[Corpus, list[_Word]]:
        texts = [composed(clean(segment)).replace(BREAK, "") for segment in text.segments]
        if max(map(len, texts), default=0) > MAX_SEGMENT_CHARACTERS:
            raise InputError(text.name, f"has a segment of over {MAX_SEGMENT_CHARACTERS:,} characters; break it up")
        # spaCy makes a word of any other white space.
        spaced = [" ".join(segment.split()) for segment in texts]
        analyses = iter(self._in_batches(self._analyse_text, list(filter(None, spaced)), runtime))
        segments = [next(analyses) if segment else [] for segment in spaced]
        words = [word for segment in segments for sentence in segment for token in sentence for word in token.words]
        return replace(_bare_corpus(spaced, segments, words), keys=text.keys, texts=texts, name=text.name), words

    def _in_batches(
        self, analyse: Callable[[list[_Item]], Iterable[_Result]], items: list[_Item], runtime: Runtime
    ) -> list[_Result]:
        results: list[_Result] = []
        with runtime.stage(f"Annotating with {self.spec}", len(items)) as advance:
            for start in range(0, len(items), _BATCH):
                results += analyse(items[start : start + _BATCH])
                advance(len(results) - start)
        return results


def load_adapter(spec: str) -> Adapter | None:
    """The adapter that `spec` names, or None if it names no other tool."""
    tool, colon, name = spec.partition(":")
    if not colon or tool not in _TOOLS:
        return None
    module, adapter = _TOOLS[tool]
    if not name:
        raise AnnoportError(f"{spec} names no model; write spacy:NAME, stanza:LANG or udpipe:FILE")
    try:
        library = import_module(module)
    except ImportError as error:
        raise AnnoportError(f"{spec} needs {module} ({error}); run: pip install 'annoport[{tool}]'") from None
    return adapter(spec, library, name)


def _bare_corpus(texts: list[str], segments: list[list[_Sentence]], words: list[_Word]) -> Corpus:
    """The tool's sentences, tokens and words, spaced as in the text, with no annotation."""
    miscs, lengths, frames = [], [], []
    for text, sentences in zip(texts, segments, strict=True):
        end = 0
        for sentence in sentences:
            multiwords, length = [], 0
            for token in sentence:
                start = text.find(token.form, end)
                end = start + len(token.form) if start >= 0 else end
                misc = NO_SPACE if start >= 0 and text[end : end + 1].strip() else UNKNOWN
                if len(token.words) > 1:
                    multiwords.append(Multiword(length + 1, length + len(token.words), token.form, misc))
                miscs += [misc] if len(token.words) == 1 else [UNKNOWN] * len(token.words)
                length += len(token.words)
            lengths.append(length)
            frames.append(Frame(multiwords=tuple(multiwords)))
    return Corpus.of_forms(
        Column.encode([word.form for word in words]),
        offsets_of(lengths),
        misc=Column.encode(miscs),
        segment_offsets=offsets_of(list(map(len, segments))),
        frames=frames,
    )


def _filled(corpus: Corpus, words: list[_Word]) -> Corpus:
    def column(field: str) -> Column:
        return Column.encode([getattr(word, field) or UNKNOWN for word in words])

    heads = np.array([NO_HEAD if word.head is None else word.head for word in words], np.int32)
    heads, relations = _fitting_arcs(corpus, heads, column("deprel"))
    confidence = np.full(corpus.word_count, CONFIDENCE)
    layers = {layer: column(layer) for layer in ("feats", "lemma", "upos", "xpos")}  # Tags change what FEATS `_` means.
    for layer, labels in (
        layers | {"deprel": relations, ENTITIES: _fitting_entities(corpus, column("entity"))}
    ).items():
        if labels.known.any():
            corpus = fill(corpus, layer, labels, confidence)
    return fill(corpus, "head", heads, confidence)


def _fitting_arcs(corpus: Corpus, heads: Ints, relations: Column) -> tuple[Ints, Column]:
    """The tool's arcs, in the sentences where they and the given ones make a tree."""
    merged = replace(corpus, head=np.where(given(corpus, "head"), corpus.head, heads))
    is_root = merged.head == 0
    # The tool's relation says nothing about an arc that the tool did not choose.
    trusted = (merged.head == heads) & ~is_root & ~relations.isin("root", "ROOT")
    relations = relations.where(trusted, Column.of_labels(is_root.astype(np.int32), ["dep", "root"]))
    wrong = ~_reaches_root(merged) | (corpus.deprel.known & (corpus.deprel.isin("root") != is_root))
    offsets = corpus.sentence_offsets
    is_tree = ((group_sums(wrong, offsets) == 0) & (group_sums(is_root, offsets) == 1))[corpus.sentence_of_word]
    return np.where(is_tree, heads, NO_HEAD), relations.where(is_tree & (heads != NO_HEAD), Column.unknown(len(heads)))


def _reaches_root(corpus: Corpus) -> Bools:
    ancestor = np.where(corpus.head > 0, corpus.head_words(), np.arange(corpus.word_count))
    for _ in range(int(corpus.ids.max(initial=0)).bit_length()):
        ancestor = ancestor[ancestor]
    return corpus.head[ancestor] == 0


def _fitting_entities(corpus: Corpus, tags: Column) -> Column:
    """An `I-` that a sentence break or a given tag has cut off opens an entity of its own."""
    existing = corpus.attribute(ENTITIES)
    kinds = existing.where(existing.known, tags).map(lambda tag: tag[2:] or UNKNOWN).codes
    follows = (kinds == np.roll(kinds, 1)) & (corpus.ids > 1)
    return tags.where(follows, tags.map(lambda tag: f"B{tag[1:]}" if tag.startswith("I-") else tag))


class _Spacy(Adapter):
    def __init__(self, spec: str, spacy: Any, name: str) -> None:
        super().__init__(spec)
        self._new_document = spacy.tokens.Doc
        try:
            self._pipeline = spacy.load(name)
        except (OSError, ValueError, ImportError) as error:
            advice = f"name a pipeline's folder, or install it with: python -m spacy download {name}"
            raise AnnoportError(f"{spec} cannot be loaded ({_first_line(error)}); {advice}") from None

    def _analyse_text(self, segments: Sequence[str]) -> Iterable[list[_Sentence]]:
        for document in self._pipeline.pipe(segments):
            spans = document.sents if document.has_annotation("SENT_START") else [document[:]]
            yield [[_Token(word.form, [word]) for word in self._words(span)] for span in spans]

    def _analyse_words(self, sentences: Sequence[list[str]]) -> Iterable[list[_Word]]:
        documents = (
            self._new_document(self._pipeline.vocab, forms, sent_starts=[True] + [False] * (len(forms) - 1))
            for forms in sentences
        )
        return (self._words(document[:]) for document in self._pipeline.pipe(documents))

    @staticmethod
    def _words(span: Any) -> list[_Word]:
        # The parser can leave several tops in a sentence. The first is the root, and the others hang from it.
        tops = [token.i for token in span if token.head.i == token.i or not span.start <= token.head.i < span.end]
        words = []
        for token in span:
            head = token.head.i if token.i not in tops else tops[0]
            head_id = None if not token.dep_ else 0 if head == token.i else head - span.start + 1
            entity = f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type_ else token.ent_iob_
            labels = token.lemma_, token.pos_, token.tag_, str(token.morph)
            words.append(_Word(token.text, *labels, head_id, token.dep_, entity))
        return words


class _Stanza(Adapter):
    _PROCESSORS = "tokenize,mwt,pos,lemma,depparse,ner"  # Those that a language lacks are passed over.

    def __init__(self, spec: str, stanza: Any, language: str) -> None:
        super().__init__(spec)
        self._pipeline = cache(partial(self._load, stanza, language))

    def _load(self, stanza: Any, language: str, tokenized: bool) -> Any:
        try:
            return stanza.Pipeline(
                language, download_method=None, logging_level="ERROR", tokenize_pretokenized=tokenized
            )
        except (OSError, ValueError) as error:
            advice = f'fetch its models with: python -c "import stanza; stanza.download({language!r})"'
            raise AnnoportError(f"{self.spec} cannot be loaded ({_first_line(error)}); {advice}") from None

    def _analyse_text(self, segments: Sequence[str]) -> Iterable[list[_Sentence]]:
        for document in self._pipeline(tokenized=False).bulk_process(segments, processors=self._PROCESSORS):
            yield [[self._token(token) for token in sentence.tokens] for sentence in document.sentences]

    def _analyse_words(self, sentences: Sequence[list[str]]) -> Iterable[list[_Word]]:
        document = self._pipeline(tokenized=True)(sentences, processors=self._PROCESSORS.replace("mwt,", ""))
        return ([word for token in own.tokens for word in self._token(token).words] for own in document.sentences)

    @staticmethod
    def _token(token: Any) -> _Token:
        # Stanza tags tokens in BIOES; we tag words in IOB2.
        entity = token.ner and {"S": "B", "E": "I"}.get(token.ner[0], token.ner[0]) + token.ner[1:]
        words = []
        for word in token.words:
            form = word.text if len(token.words) > 1 else token.text
            words.append(_Word(form, word.lemma, word.upos, word.xpos, word.feats, word.head, word.deprel, entity))
            entity = f"I{entity[1:]}" if entity and entity != "O" else entity
        return _Token(token.text, words)


class _Udpipe(Adapter):
    def __init__(self, spec: str, udpipe: Any, file: str) -> None:
        super().__init__(spec)
        self._udpipe, path = udpipe, Path(file).expanduser()
        if not path.is_file():
            raise InputError(file, "no such UDPipe model file; check its name and folder")
        self._model = udpipe.Model.load(str(path))
        if self._model is None:
            raise InputError(file, "is not a UDPipe 1 model, or is damaged; copy or train it again")

    def _analyse_text(self, segments: Sequence[str]) -> Iterable[list[_Sentence]]:
        tokenizer = self._model.newTokenizer(self._model.DEFAULT)
        if tokenizer is None:
            raise AnnoportError(f"{self.spec} has no tokenizer; give it CoNLL-U, or use --tokenized")
        for segment in segments:
            tokenizer.setText(segment)
            sentences = []
            while tokenizer.nextSentence(sentence := self._udpipe.Sentence()):
                words = self._words(sentence)
                tokens = [_Token(word.form, [word]) for word in words]
                for multiword in list(sentence.multiwordTokens)[::-1]:
                    own = slice(multiword.idFirst - 1, multiword.idLast)
                    tokens[own] = [_Token(multiword.form, words[own])]
                sentences.append(tokens)
            yield sentences

    def _analyse_words(self, sentences: Sequence[list[str]]) -> Iterable[list[_Word]]:
        for forms in sentences:
            sentence = self._udpipe.Sentence()
            for form in forms:
                sentence.addWord(form)
            yield self._words(sentence)

    def _words(self, sentence: Any) -> list[_Word]:
        # A model with no tagger or no parser declines that step, which leaves its columns empty.
        self._model.tag(sentence, self._model.DEFAULT)
        self._model.parse(sentence, self._model.DEFAULT)
        words = list(sentence.words)[1:]  # The first is the root.
        return [_Word(w.form, w.lemma, w.upostag, w.xpostag, w.feats, w.head, w.deprel) for w in words]


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


_TOOLS: dict[str, tuple[str, Callable[[str, Any, str], Adapter]]] = {
    "spacy": ("spacy", _Spacy),
    "stanza": ("stanza", _Stanza),
    "udpipe": ("ufal.udpipe", _Udpipe),
}
