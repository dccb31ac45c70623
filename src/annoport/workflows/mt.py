"""Training a phrase-based translator, translating with it, and exporting its tables."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Unpack, overload

from .. import formats
from ..corpus import Corpus, ParallelText, Text
from ..formats import arpa as arpa_format
from ..formats import phrase_table as table_format
from ..formats.choice import extension_of
from ..formats.gazetteer import read_gazetteer
from ..formats.parts import Part, Parts
from ..pairing import pair
from ..runtime import AnnoportError, Cluster, InputError, PathLike, Progress, Runtime, refuse_to_overwrite, write_text
from ..runtime.files import written_together
from ..translation.decoder import BEAM, DISTORTION_LIMIT
from ..translation.exchange import to_ngrams, to_phrase_pairs
from ..translation.listing import Listing
from ..translation.markup import Mark, placed, strip_markup
from ..translation.results import Translation
from ..translation.translator import Translator, check_search
from ..translation.tuning import ROUNDS
from .inputs import ColumnNames, Reader, TextLike, files_of, listed
from .streaming import Output, StreamOptions, deliver, file_of, read_into, through_parts

if TYPE_CHECKING:
    from ..translation.advice import Adviser
    from ..translation.names.recognition import Method
    from ..translation.text import AlignedText

__all__ = ["Translation", "Translator", "export", "train", "translate"]

PART_WORDS = 10_000
_ORDER = 5


def train(
    source: TextLike,
    target: TextLike | None = None,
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
    columns: ColumnNames = None,
    encoding: str = "utf-8",
    tokenized: bool = False,
    lenient: bool = False,
    threads: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Translator:
    """Learn to translate `source` into `target`, and save the model if `output` is given.

    With no `target`, `source` is a table or translation memory that has both, in these `columns`.
    The weights are tuned for `rounds` on the `dev` pair of texts, or on pairs held out. Unless `fold_dev` is off,
    those pairs then join the tables. `target_text` adds to the language model of this `order`. `speech` trains for
    input with no punctuation. `split` cuts rare source words into pieces. `arpa` and `phrase_table` name files to use
    in place of our own estimates. `gazetteers`, `entities` and `recognizer` serve `names`.
    """
    # These import SciPy, which translating need not wait for.
    from ..translation.preparation import Material
    from ..translation.training import Settings, train_translator

    runtime, reader = Runtime(threads, seed, progress), Reader(format, encoding, tokenized, columns, lenient, progress)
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

    others = replace(reader, columns=None)
    material = Material(
        _paired(reader, source, target),
        _paired(others, *dev) if dev else None,
        [others.words(others.read(text, "the target text")) for text in target_text],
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
            entities=None if entities is None else reader.for_other_files().annotated(entities),
            recognizer=recognizer,
        )
    translator = train_translator(material, Settings(order, rounds, fold_dev, advisers), runtime)
    if output is not None:
        translator.save(output)
    return translator


def _paired(reader: Reader, source: TextLike, target: TextLike | None) -> ParallelText:
    if isinstance(source, str | os.PathLike):
        first, rest = reader.read_all(source, [] if target is None else [target])
    else:
        first, rest = reader.read(source, "the source"), [] if target is None else [reader.read(target, "the target")]
    if len(rest) != 1:
        advice = "give a source and a target, or one table with --columns SOURCE,TARGET"
        raise AnnoportError(f"a translator learns from two texts, not {len(rest) + 1}; {advice}")
    return pair(reader.words(first), reader.words(rest[0]))


class _Options(StreamOptions, total=False):
    markup: bool
    nbest: int | None
    links: bool
    trace: bool
    json: bool
    beam: int
    distortion_limit: int


@overload
def translate(
    model: PathLike | Translator, text: TextLike, output: None = None, **options: Unpack[_Options]
) -> list[Translation]: ...
@overload
def translate(model: PathLike | Translator, text: TextLike, output: Output, **options: Unpack[_Options]) -> None: ...
def translate(
    model: PathLike | Translator,
    text: TextLike,
    output: Output | None = None,
    *,
    markup: bool = False,
    nbest: int | None = None,
    links: bool = False,
    trace: bool = False,
    json: bool = False,
    beam: int = BEAM,
    distortion_limit: int = DISTORTION_LIMIT,
    format: str | None = None,
    columns: ColumnNames = None,
    encoding: str = "utf-8",
    tokenized: bool = False,
    lenient: bool = False,
    threads: int | None = None,
    cluster: "Cluster | None" = None,
    progress: Progress | None = None,
) -> list[Translation] | None:
    """Translate each segment. With `markup`, XML tags offer translations.

    With no `output` the translations are returned, with the rest of each `nbest` list in `alternatives`.
    With one, a line is written for each as it comes, so the text may be of any size; `nbest`, `links`, `trace` and
    `json` add to those lines, and a file that ends in .tsv keeps the segments' keys.
    """
    runtime, file = Runtime(threads, progress=progress, cluster=cluster), file_of(output)
    reader = Reader(format, encoding, tokenized, columns, lenient, progress)
    refuse_to_overwrite(file, [model, *files_of(text)])
    check_search(beam, distortion_limit, wanted := 1 if nbest is None else nbest)
    listing = Listing(extension_of(file or "") == "tsv", nbest is not None, links, trace, json)
    if listing.is_plain and formats.format_of(file or "", default="txt") not in ("txt", "tsv"):
        raise InputError(output, "would hold lines of plain text; name a .txt or .tsv file")
    translator = model if isinstance(model, Translator) else Translator.load(model)
    job = _Job(translator, markup, tokenized, wanted, beam, distortion_limit, listing)
    with runtime, Parts(PART_WORDS) as parts:
        read_into(parts, text, reader, runtime, counted=False)
        if output is None:
            return list(chain.from_iterable(through_parts(_Job.translations, job, parts, runtime, "Translating")))
        deliver(output, through_parts(_Job.lines, job, parts, runtime, "Translating"))
    return None


@dataclass(frozen=True)
class _Job:
    """What is done to each part."""

    translator: Translator
    markup: bool
    tokenized: bool
    nbest: int
    beam: int
    distortion_limit: int
    listing: Listing

    def lines(self, part: Part, runtime: Runtime) -> str:
        return "".join(self.listing.lines(self.translations(part, runtime), part.content.keys, part.place.first))

    def translations(self, part: Part, runtime: Runtime) -> list[Translation]:
        content, marks = part.content, list[Mark]()
        if self.markup and isinstance(content, Corpus):
            raise InputError(content.name, "is already split into words; markup is for plain text")
        try:
            if self.markup and isinstance(content, Text):
                content, marks = strip_markup(replace(content, lines=None), self.tokenized)
            words = Reader(tokenized=self.tokenized).words(content)
            return self.translator.translate(
                words,
                runtime,
                marks=placed(marks, words),
                nbest=self.nbest,
                beam=self.beam,
                distortion_limit=self.distortion_limit,
                tokenized=self.tokenized,
            )
        except InputError as error:  # Faults in markup are told by the segment's number in the part.
            if error.line and isinstance(part.content, Text):
                raise InputError(error.where, error.problem, part.content.line_of(error.line - 1)) from None
            raise


def export(model: PathLike | Translator, *, arpa: PathLike | None = None, phrase_table: PathLike | None = None) -> None:
    """Write the language model as an ARPA file, the phrase table as Moses does, or both."""
    if arpa is None and phrase_table is None:
        raise AnnoportError("name a file to write, with --arpa or --phrase-table")
    refuse_to_overwrite([arpa, phrase_table], [model])
    translator = model if isinstance(model, Translator) else Translator.load(model)
    decoder = translator.decoder
    with written_together():
        if arpa is not None:
            write_text(arpa, arpa_format.render(to_ngrams(decoder.words, decoder.vocabulary)))
        if phrase_table is not None:
            pairs = to_phrase_pairs(decoder.table, translator.vocabulary, decoder.vocabulary)
            write_text(phrase_table, table_format.render(pairs))
