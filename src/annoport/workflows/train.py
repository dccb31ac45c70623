"""Training a model from annotated corpora."""

from collections.abc import Sequence

from ..annotation import Model, Tokenizer, Vocabulary
from ..annotation.delexicalized import train_delexicalized
from ..annotation.encoded import EncoderUse
from ..annotation.training import Curriculum, layers_to_learn, train_components
from ..annotation.vocabulary import check_tagset_size
from ..corpus import Corpus, Text
from ..corpus.witness import Witness
from ..runtime import AnnoportError, InputError, PathLike, Progress, Runtime, refuse_to_overwrite
from .inputs import Reader, TextLike, listed
from .settings import Settings
from .sources import LAYERS


def train(
    corpora: PathLike | Corpus | Sequence[PathLike | Corpus],
    output: PathLike | None = None,
    *,
    layers: Sequence[str] | None = None,
    relations: Sequence[str] | None = None,
    delexicalized: bool = False,
    induced_tags: int | None = None,
    encoder: PathLike | None = None,
    fine_tune: bool = False,
    raw: Sequence[TextLike] = (),
    misc: Sequence[str] = (),
    format: str | None = None,
    encoding: str = "utf-8",
    lenient: bool = False,
    threads: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Model:
    """Learn whichever layers the corpora have, complete or partial, and save the model if `output` is given.

    `layers` names those to learn, as in `transfer`; `arguments` can be learned from trees, as their `relations`. `misc`
    names MISC items to learn. Word classes and affixes are also learned from the `raw` texts. With `induced_tags`, that
    many tags are induced, and the parser sees no others. A `delexicalized` model is a parser of UPOS tags alone, for
    any language. `encoder` and `fine_tune` are as in `transfer`.
    """
    runtime = Runtime(threads, seed, progress)
    corpora, raw, misc = listed(corpora), listed(raw), listed(misc)
    if not corpora:
        raise AnnoportError("give at least one corpus to train on")
    if delexicalized and (layers or relations or induced_tags or raw or misc or encoder is not None):
        raise AnnoportError("a delexicalized model learns trees from UPOS alone; leave out the other choices")
    check_tagset_size(induced_tags)
    settings = Settings() if relations is None else Settings(relations=relations)
    refuse_to_overwrite(output, [*corpora, *raw, encoder])
    use = EncoderUse.open(encoder, fine_tune, induced_tags)
    if relations and "arguments" not in listed(layers or ()):
        raise AnnoportError("--relations is for arguments; add them to --layers")
    curriculum = Curriculum(misc, only=_columns(layers, misc), relations=settings.relations, encoder=use)
    reader = Reader(format, encoding, lenient=lenient, progress=progress)
    parts = [reader.annotated(part) for part in corpora]
    if delexicalized:
        model = Model(Tokenizer(), Vocabulary.empty(), train_delexicalized(parts, runtime))
    else:
        texts = [reader.for_other_files().read(text, "the raw text") for text in raw]
        model = _lexicalized(Corpus.concatenate(parts), texts, curriculum, induced_tags, runtime)
    if output is not None:
        model.save(output)
    return model


def _columns(layers: Sequence[str] | None, misc: Sequence[str]) -> list[str] | None:
    if layers is None:
        return None
    known = LAYERS | {"xpos": ("xpos",)}
    if wrong := [layer for layer in listed(layers) or [""] if layer not in known]:
        raise AnnoportError(f"{wrong[0]!r} is not a layer; choose from {', '.join(known)}, or use --misc")
    return [*(column for layer in listed(layers) for column in known[layer]), *misc]


def _lexicalized(
    corpus: Corpus, raw: Sequence[Text | Corpus], curriculum: Curriculum, induced_tags: int | None, runtime: Runtime
) -> Model:
    for item in curriculum.labels:
        if not corpus.attribute(item).known.any():
            raise InputError(corpus.name, f"no word has {item}=… in MISC; check the item's name")
    if curriculum.only is not None:
        learned = {layer.partition(":")[0] for layer in layers_to_learn(corpus, Witness(), curriculum)}
        # A tree may be learned with no tags and no relations.
        lacking = set(curriculum.only) - learned - ({"upos", "deprel"} if "head" in learned else set())
        if lacking:
            raise InputError(corpus.name, f"has no {', '.join(sorted(lacking))} to learn from; check --layers")
    tokenizer = Tokenizer.train(corpus, runtime)
    vocabulary = Vocabulary.train(corpus, [Reader().words(text, tokenizer) for text in raw], runtime, induced_tags)
    components, _ = train_components(corpus, vocabulary, Witness(), curriculum, runtime)
    if not components and tokenizer.cuts is None:
        raise InputError(corpus.name, "has no annotation to learn from; use `transfer` with a translation, or `induce`")
    model = Model(tokenizer, vocabulary, components)
    if curriculum.encoder and not model.encoder:
        runtime.progress.note("The encoder is not used: it serves tags, trees and entities, and none was learned.")
    return model
