"""Training a phrase-based translator, translating with it, and exporting its tables."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from .. import formats
from ..corpus import Corpus, ParallelText, Text
from ..formats import arpa as arpa_format
from ..formats import phrase_table as table_format
from ..formats.gazetteer import read_gazetteer
from ..pairing import pair
from ..runtime import AnnoportError, InputError, PathLike, Progress, Runtime, refuse_to_overwrite, write_text
from ..translation.decoder import BEAM, DISTORTION_LIMIT
from ..translation.exchange import to_ngrams, to_phrase_pairs
from ..translation.markup import Mark, placed, strip_markup
from ..translation.results import Translation
from ..translation.translator import Translator
from ..translation.tuning import ROUNDS
from .inputs import Reader, TextLike, listed

if TYPE_CHECKING:
    from ..translation.advice import Adviser
    from ..translation.names.recognition import Method
    from ..translation.text import AlignedText

__all__ = ["Translation", "Translator", "export", "train", "translate"]

_ORDER = 5


def train(
    source: TextLike,
    target: TextLike,
    output: PathLike | None = None,
    *,
    dev: tuple[TextLike, TextLike] | None = None,
    target_text: Sequence[TextLike] = (),
    senses: bool = True,
    names: bool = True,
    gazetteers: Sequence[PathLike] = (),
    entities: PathLike | Corpus | None = None,
    recognizer: "Method" = "tagger",
    speech: bool = False,
    split: bool = True,
    order: int = _ORDER,
    rounds: int = ROUNDS,
    fold_dev: bool = True,
    arpa: PathLike | None = None,
    phrase_table: PathLike | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    tokenized: bool = False,
    threads: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Translator:
    """Learn to translate `source` into `target`, and save the model if `output` is given.

    The weights are tuned for `rounds` on the `dev` pair of texts, or on pairs held out. Unless `fold_dev` is off,
    those pairs then join the tables. `target_text` adds to the language model of this `order`. `speech` trains for
    input with no punctuation. `split` cuts rare source words into pieces. `arpa` and `phrase_table` name files to use
    in place of our own estimates. `gazetteers`, `entities` and `recognizer` serve `names`.
    """
    # These import SciPy, which translating need not wait for.
    from ..translation.preparation import Material
    from ..translation.training import Settings, train_translator

    runtime, reader = Runtime(threads, seed, progress), Reader(format, encoding, tokenized)
    target_text, gazetteers = listed(target_text), listed(gazetteers)
    if not 2 <= order <= arpa_format.MAX_ORDER:
        raise AnnoportError(f"the language model's order must be from 2 to {arpa_format.MAX_ORDER}, not {order}")
    if rounds < 0:
        raise AnnoportError(f"the rounds of tuning must be 0 or more, not {rounds}")
    if recognizer not in ("tagger", "ensemble"):
        raise AnnoportError(f"{recognizer!r} is no recognizer; choose tagger or ensemble")
    if arpa and (target_text or order != _ORDER):
        raise AnnoportError("an ARPA file replaces our language model; leave out its order and more target text")
    if (gazetteers or entities is not None) and not names:
        raise AnnoportError("gazetteers and entities are for translating names; turn names on, or give none")
    refuse_to_overwrite(output, [source, target, *(dev or ()), *target_text, *gazetteers, entities, arpa, phrase_table])

    def paired(ours: TextLike, theirs: TextLike, role: str) -> ParallelText:
        texts = reader.read(ours, f"the {role}source"), reader.read(theirs, f"the {role}target")
        return pair(*map(reader.words, texts))

    material = Material(
        paired(source, target, ""),
        paired(*dev, "dev ") if dev else None,
        [reader.words(reader.read(text, "the target text")) for text in target_text],
        arpa_format.read(arpa, encoding) if arpa else None,
        table_format.read(phrase_table, encoding) if phrase_table else (),
        tokenized,
        split,
        speech,
    )
    advisers: dict[str, Callable[[AlignedText, Runtime], Adviser]] = {}
    if senses:
        from ..translation.senses import SenseAdviser

        advisers["senses"] = SenseAdviser.train
    if names:
        from ..translation.names import NameAdviser
        from .sources import is_english

        advisers["names"] = partial(
            NameAdviser.train,
            english=is_english(material.text.target),
            names=[name for file in gazetteers for name in read_gazetteer(file, encoding)],
            entities=None if entities is None else Reader(encoding=encoding).annotated(entities),
            recognizer=recognizer,
        )
    translator = train_translator(material, Settings(order, rounds, fold_dev, advisers), runtime)
    if output is not None:
        translator.save(output)
    return translator


def translate(
    model: PathLike | Translator,
    text: TextLike,
    output: PathLike | None = None,
    *,
    markup: bool = False,
    nbest: int = 1,
    beam: int = BEAM,
    distortion_limit: int = DISTORTION_LIMIT,
    format: str | None = None,
    encoding: str = "utf-8",
    tokenized: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[Translation]:
    """Translate each segment, and write a line for each if `output` is given.

    With `markup`, XML tags offer translations. With `nbest`, the rest of each list is in `alternatives`.
    An `output` that ends in .tsv keeps the segments' keys.
    """
    runtime, reader = Runtime(threads, progress=progress), Reader(format, encoding, tokenized)
    refuse_to_overwrite(output, [model, text])
    if (written := formats.format_of(output or "", default="txt")) not in ("txt", "tsv"):
        raise InputError(output, "would hold lines of plain text; name a .txt or .tsv file")
    translator = model if isinstance(model, Translator) else Translator.load(model)
    content: Text | Corpus = reader.read(text)
    marks: list[Mark] = []
    if markup:
        if isinstance(content, Corpus):
            raise InputError(content.name, "is already split into words; markup is for plain text")
        content, marks = strip_markup(content, tokenized)
    words = reader.words(content)
    translations = translator.translate(
        words,
        runtime,
        marks=placed(marks, words),
        nbest=nbest,
        beam=beam,
        distortion_limit=distortion_limit,
        tokenized=tokenized,
    )
    if output is not None:
        formats.write(Text(list(map(str, translations)), words.keys), output, format=written)
    return translations


def export(model: PathLike | Translator, *, arpa: PathLike | None = None, phrase_table: PathLike | None = None) -> None:
    """Write the language model as an ARPA file, the phrase table as Moses does, or both."""
    if arpa is None and phrase_table is None:
        raise AnnoportError("name a file to write, with --arpa or --phrase-table")
    if arpa is not None and phrase_table is not None and Path(arpa).resolve() == Path(phrase_table).resolve():
        raise InputError(arpa, "cannot hold both; name two files")
    refuse_to_overwrite(arpa, [model])
    refuse_to_overwrite(phrase_table, [model])
    translator = model if isinstance(model, Translator) else Translator.load(model)
    decoder = translator.decoder
    if arpa is not None:
        write_text(arpa, arpa_format.render(to_ngrams(decoder.words, decoder.vocabulary)))
    if phrase_table is not None:
        write_text(
            phrase_table, table_format.render(to_phrase_pairs(decoder.table, translator.vocabulary, decoder.vocabulary))
        )
