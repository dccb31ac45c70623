"""Training a model from annotated corpora."""

from collections.abc import Sequence

from ..annotation import Curriculum, Model, Tokenizer, Vocabulary, train_components
from ..corpus import Corpus
from ..corpus.witness import Witness
from ..runtime import AnnoportError, InputError, PathLike, Progress, Runtime, refuse_to_overwrite
from .inputs import Reader, TextLike, listed


def train(
    corpora: PathLike | Corpus | Sequence[PathLike | Corpus],
    output: PathLike | None = None,
    *,
    raw: Sequence[TextLike] = (),
    misc: Sequence[str] = (),
    format: str | None = None,
    encoding: str = "utf-8",
    threads: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Model:
    """Learn whichever layers the corpora have, complete or partial, and save the model if `output` is given.

    Word classes and affixes are also learned from the `raw` texts. `misc` names MISC items to learn.
    """
    runtime = Runtime(threads, seed, progress)
    corpora, raw, misc = listed(corpora), listed(raw), listed(misc)
    if not corpora:
        raise AnnoportError("give at least one corpus to train on")
    refuse_to_overwrite(output, [*corpora, *raw])
    corpus = Corpus.concatenate([Reader(format, encoding).annotated(part) for part in corpora])
    for item in misc:
        if not corpus.attribute(item).known.any():
            raise InputError(corpus.name, f"no word has {item}=… in MISC; check the item's name")
    reader = Reader(encoding=encoding)
    texts = [reader.read(text, "the raw text") for text in raw]
    tokenizer = Tokenizer.train(corpus, runtime)
    vocabulary = Vocabulary.train(corpus, [reader.words(text, tokenizer) for text in texts], runtime)
    components, _ = train_components(corpus, vocabulary, Witness(), Curriculum(misc), runtime)
    if not components and tokenizer.cuts is None:
        raise InputError(corpus.name, "has no annotation to learn from; to learn from a translation, use `transfer`")
    model = Model(tokenizer, vocabulary, components)
    if output is not None:
        model.save(output)
    return model
