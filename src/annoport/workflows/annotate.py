"""Annotating new text with a model."""

from .. import formats
from ..annotation import Model
from ..annotation.adapters import load_adapter
from ..corpus import Corpus
from ..corpus.layers import COLUMN_LAYERS, ENTITIES, erase
from ..corpus.universal import foreign_labels
from ..runtime import InputError, PathLike, Progress, Runtime, refuse_to_overwrite
from .finishing import finished
from .inputs import Reader, TextLike, annotation_format


def annotate(
    model: PathLike | Model,
    text: TextLike,
    output: PathLike | None = None,
    *,
    encoder: PathLike | None = None,
    overwrite: bool = False,
    format: str | None = None,
    encoding: str = "utf-8",
    tokenized: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Corpus:
    """Split and annotate a text, and write it if `output` is given. Only gaps are filled, unless `overwrite`.

    `model` is a `Model`, a file, `en` for the built-in English one, or `spacy:NAME`, `stanza:LANG` or `udpipe:FILE`.
    A model that was trained with an encoder finds it again; `encoder` says where its folder is now, if that has moved.
    """
    runtime, reader = Runtime(threads, progress=progress), Reader(format, encoding, tokenized)
    refuse_to_overwrite(output, [model, text])
    annotator = model if isinstance(model, Model) else load_adapter(str(model)) or Model.load(model)
    if encoder is not None:
        if not (isinstance(annotator, Model) and annotator.encoder):
            raise InputError(model, "was trained with no encoder; leave out --encoder, or give it to train or transfer")
        annotator = annotator.with_encoder_at(encoder)
    has_entities = not isinstance(annotator, Model) or ENTITIES in annotator.columns
    output_format = annotation_format(output, has_entities, runtime.progress)
    content = reader.read(text)
    if isinstance(annotator, Model) or tokenized:
        content = reader.words(content, annotator.tokenizer if isinstance(annotator, Model) else None)
    if overwrite and isinstance(content, Corpus):
        for column in annotator.columns if isinstance(annotator, Model) else (*COLUMN_LAYERS, ENTITIES):
            content = erase(content, column)
    if isinstance(annotator, Model):
        corpus = annotator.apply(reader.words(content), runtime)
    else:
        corpus = annotator.annotate(content, runtime)
        if foreign := foreign_labels(corpus):
            runtime.progress.note(f"{model} gives labels that are not UD's: {', '.join(foreign[:8])}")
    corpus = finished(corpus)
    if output is not None:
        formats.write(corpus, output, format=output_format)
    return corpus
