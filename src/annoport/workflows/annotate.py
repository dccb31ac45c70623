"""Annotating new text with a model."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Unpack, overload

from .. import formats
from ..annotation import Model
from ..annotation.adapters import Adapter, load_adapter
from ..annotation.delexicalized import Delexicalizer
from ..corpus import Corpus, Frame, Text
from ..corpus.faults import check_given_heads, check_lengths
from ..corpus.layers import COLUMN_LAYERS, ENTITIES, erase
from ..corpus.universal import foreign_labels
from ..formats.parts import Part, Parts
from ..runtime import AnnoportError, Cluster, InputError, PathLike, Progress, Runtime, refuse_to_overwrite
from ..runtime.arrays import owners
from ..runtime.spool import KeyTable
from .finishing import finished
from .inputs import ColumnNames, Reader, TextLike, annotation_format, files_of
from .streaming import Output, StreamOptions, deliver, file_of, read_into, through_parts

PART_WORDS = 100_000
_DELEXICALIZED_PART_WORDS = 500_000  # Such a model finds the language's word order anew in each part.
_STAGE = "Annotating"
_SENT_ID = re.compile(r"^# sent_id = (.*)$", re.MULTILINE)


class _Options(StreamOptions, total=False):
    encoder: PathLike | None
    overwrite: bool


@overload
def annotate(model: PathLike | Model, text: TextLike, output: None = None, **options: Unpack[_Options]) -> Corpus: ...
@overload
def annotate(model: PathLike | Model, text: TextLike, output: Output, **options: Unpack[_Options]) -> None: ...
def annotate(
    model: PathLike | Model,
    text: TextLike,
    output: Output | None = None,
    *,
    encoder: PathLike | None = None,
    overwrite: bool = False,
    format: str | None = None,
    columns: ColumnNames = None,
    encoding: str = "utf-8",
    tokenized: bool = False,
    lenient: bool = False,
    threads: int | None = None,
    cluster: "Cluster | None" = None,
    progress: Progress | None = None,
) -> Corpus | None:
    """Split and annotate a text. Only gaps are filled, unless `overwrite`.

    With no `output` the corpus is returned. With one it is written a part at a time, and so may be of any size.
    `model` is a `Model`, a file, `en` for the built-in English one, or `spacy:NAME`, `stanza:LANG` or `udpipe:FILE`.
    A model that was trained with an encoder finds it again; `encoder` says where its folder is now, if that has moved.
    """
    runtime = Runtime(threads, progress=progress, cluster=cluster)
    reader = Reader(format, encoding, tokenized, columns, lenient, progress)
    refuse_to_overwrite(file_of(output), [model, encoder, *files_of(text)])
    tool = _loaded(model, encoder)
    if cluster is not None and isinstance(tool, Adapter):
        raise AnnoportError(f"{model} is another tool's model, which runs on this computer only; leave out --cluster")
    has_entities = isinstance(tool, Adapter) or ENTITIES in tool.columns
    job = _Job(tool, tokenized, overwrite, annotation_format(file_of(output), has_entities, runtime.progress))
    if output is None:
        content = reader.read(text)
        with runtime:
            corpus = finished(_in_memory(job, content, runtime))
        foreign = job.foreign_labels(corpus)
    else:
        with runtime, Parts(job.part_words) as parts:
            read_into(parts, text, reader, runtime, counted=True)
            rendered = through_parts(_Job.rendered, job, parts, runtime, _STAGE, one_at_a_time=job.one_at_a_time)
            corpus, foreign = None, []
            deliver(output, _chunks(rendered, parts.sent_ids, foreign))
    if foreign:
        runtime.progress.note(f"{model} gives labels that are not UD's: {', '.join(foreign[:8])}")
    return corpus


def annotated(model: Model, corpus: Corpus, runtime: Runtime) -> Corpus:
    """What `model.apply` gives, but made in parts: with less memory, and on the runtime's cluster if it has one."""
    return _in_memory(_Job(model), corpus, runtime)


def _loaded(model: PathLike | Model, encoder: PathLike | None) -> Model | Adapter:
    tool = model if isinstance(model, Model) else load_adapter(str(model)) or Model.load(model)
    if encoder is None:
        return tool
    if not (isinstance(tool, Model) and tool.encoder):
        raise InputError(model, "was trained with no encoder; leave out --encoder, or give it to train or transfer")
    return tool.with_encoder_at(encoder)


class _Rendered(NamedTuple):
    text: str
    new_ids: list[str]  # Those that another part may have too.
    foreign_labels: list[str]


@dataclass(frozen=True)
class _Job:
    """What is done to each part."""

    tool: Model | Adapter
    tokenized: bool = False
    overwrite: bool = False
    format: str = "conllu"

    @property
    def part_words(self) -> int:
        components = self.tool.components if isinstance(self.tool, Model) else ()
        return _DELEXICALIZED_PART_WORDS if any(isinstance(own, Delexicalizer) for own in components) else PART_WORDS

    @property
    def one_at_a_time(self) -> bool:
        """Other libraries' models are not ours to call from several threads, and large parts would fill the memory."""
        return isinstance(self.tool, Adapter) or bool(self.tool.encoder) or self.part_words > PART_WORDS

    def foreign_labels(self, corpus: Corpus) -> list[str]:
        return foreign_labels(corpus) if isinstance(self.tool, Adapter) else []

    def annotated(self, part: Part, runtime: Runtime) -> Corpus:
        tool, content = self.tool, part.content
        if isinstance(content, Text) and self.tokenized:
            words = Reader(tokenized=True).words(content)
            # A sentence that is too long must be found by its line, not by its number in the part.
            content = replace(words, frames=[Frame(line=content.line_of(own)) for own in owners(words.segment_offsets)])
        if self.overwrite and isinstance(content, Corpus):
            for column in tool.columns if isinstance(tool, Model) else (*COLUMN_LAYERS, ENTITIES):
                content = erase(content, column)
        if isinstance(tool, Adapter):
            return tool.annotate(content, runtime)
        return tool.apply(Reader().words(content, tool.tokenizer), runtime)

    def rendered(self, part: Part, runtime: Runtime) -> _Rendered:
        plain = self.annotated(part, runtime)
        corpus, new_ids = finished(plain, part.place), []
        if isinstance(part.content, Corpus) or part.content.keys:  # Ids that are positions cannot clash.
            frames = (
                new for old, new in zip(plain.frames, corpus.frames, strict=True) if old.comment("sent_id") is None
            )
            new_ids = [frame.comment("sent_id") or "" for frame in frames]
        return _Rendered("".join(formats.render(corpus, self.format)), new_ids, self.foreign_labels(corpus))


def _in_memory(job: _Job, content: Text | Corpus, runtime: Runtime) -> Corpus:
    if isinstance(content, Corpus) and isinstance(job.tool, Model) and "head" in job.tool.columns:
        check_lengths(content)  # Here a fault can still be told by its sentence's number.
        if not job.overwrite:
            check_given_heads(content)
    with Parts(job.part_words) as parts:
        parts.take(content)
        done = list(through_parts(_Job.annotated, job, parts, runtime, _STAGE, one_at_a_time=job.one_at_a_time))
    texts = None if done[0].texts is None else [text for corpus in done for text in corpus.texts or ()]
    whole, fullest = Corpus.concatenate(done), max(done, key=lambda corpus: len(corpus.attributes))
    # A part that had few gaps must not decide the order of MISC.
    attributes = {name: whole.attributes[name] for name in (*fullest.attributes, *whole.attributes)}
    return replace(whole, keys=content.keys, texts=texts, attributes=attributes)


def _chunks(parts: Iterable[_Rendered], taken: KeyTable, foreign: list[str]) -> Iterator[str]:
    """The parts' text, with ids that are unique in the whole. Labels that are not UD's are added to `foreign`."""
    for part in parts:
        foreign += [label for label in part.foreign_labels if label not in foreign]
        yield _with_unique_ids(part, taken)


def _with_unique_ids(part: _Rendered, taken: KeyTable) -> str:
    renamed: dict[str, str] = {}
    for sent_id in part.new_ids:
        while not taken.add([renamed.get(sent_id, sent_id)]):
            renamed[sent_id] = renamed.get(sent_id, sent_id) + "+"
    return (
        _SENT_ID.sub(lambda line: f"# sent_id = {renamed.get(line[1], line[1])}", part.text) if renamed else part.text
    )
