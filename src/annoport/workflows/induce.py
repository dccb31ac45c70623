"""Learning a parser with no trees and no translation."""

from collections.abc import Sequence

from ..annotation import Model, Tokenizer, Vocabulary
from ..annotation.fine_tagger import FineTagger
from ..annotation.induction import induce_parser
from ..annotation.model import first_draft
from ..annotation.tagger import Tagger
from ..annotation.vocabulary import check_tagset_size
from ..corpus import NO_HEAD, Column, Corpus
from ..corpus.faults import check_lengths
from ..corpus.layers import erase
from ..corpus.universal import UPOS_TAGS
from ..corpus.witness import Witness
from ..runtime import InputError, PathLike, Progress, Runtime, refuse_to_overwrite
from ..runtime.arrays import group_sums
from .inputs import ColumnNames, Reader, TextLike, listed

DEFAULT_TAGS = 40
_FEW_WORDS = 5000
_LEAST_TAGGED = 0.4


def induce(
    text: TextLike,
    output: PathLike | None = None,
    *,
    induced_tags: int | None = None,
    raw: Sequence[TextLike] = (),
    format: str | None = None,
    columns: ColumnNames = None,
    encoding: str = "utf-8",
    tokenized: bool = False,
    lenient: bool = False,
    threads: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Model:
    """Learn a tagger and a parser from a text that has no trees, and save the model if `output` is given.

    The grammar is over the text's UPOS, or else its XPOS. With neither, or with `induced_tags`, it is over that many
    tags (40 by default) that are induced from the text and the `raw` texts.
    """
    runtime, raw = Runtime(threads, seed, progress), listed(raw)
    reader = Reader(format, encoding, tokenized, columns, lenient, progress)
    check_tagset_size(induced_tags)
    refuse_to_overwrite(output, [text, *raw])
    content, texts = reader.read(text), [reader.for_other_files().read(part, "the raw text") for part in raw]
    corpus = _without_trees(reader.words(content), runtime)
    tokenizer = Tokenizer.train(corpus, runtime) if isinstance(content, Corpus) else Tokenizer()
    column = None if induced_tags else _tag_column(corpus, runtime)
    induced_tags = None if column else induced_tags or DEFAULT_TAGS
    vocabulary = Vocabulary.train(corpus, [reader.words(part, tokenizer) for part in texts], runtime, induced_tags)

    if column != "upos":
        corpus = erase(corpus, "upos")
    draft = first_draft(corpus if column else erase(corpus, "xpos"), vocabulary, Witness())
    tagger: Tagger | FineTagger
    if column == "upos":
        tagger, draft = Tagger.train(draft, {}, runtime, with_mistakes=False)
    else:
        tagger, draft = (FineTagger.train if column else FineTagger.induce)(draft, runtime)
    parser = induce_parser(draft, tagger.classifier.labels, runtime, universal=column == "upos")
    model = Model(tokenizer, vocabulary, [tagger, parser])
    if output is not None:
        model.save(output)
    return model


def _without_trees(corpus: Corpus, runtime: Runtime) -> Corpus:
    if not corpus.word_count:
        raise InputError(corpus.name, "has no words")
    check_lengths(corpus)
    if (corpus.head != NO_HEAD).any():
        runtime.progress.note(f"The trees in {corpus.name} are ignored; `train` would learn from them.")
    if corpus.word_count < _FEW_WORDS:
        runtime.progress.note(f"{corpus.word_count:,} words are few to find a grammar in; give more if you can.")
    return erase(erase(corpus, "head"), "deprel")


def _tag_column(corpus: Corpus, runtime: Runtime) -> str | None:
    """Tags for only some sentences serve too, since a tagger learns from them and fills the gaps."""

    def usable(tags: Column) -> bool:
        # Tags on chosen words alone, such as names, would teach the tagger that every word is one of those.
        begun = (group_sums(tags.known, corpus.sentence_offsets) > 0)[corpus.sentence_of_word]
        return len(tags.values()) > 1 and tags.known[begun].mean() > _LEAST_TAGGED

    if corpus.upos.known.any() and not usable(corpus.upos):
        runtime.progress.note(f"Too few words of {corpus.name} have UPOS to learn from; tag whole sentences.")
    elif corpus.upos.known.any():
        if corpus.upos.isin(*UPOS_TAGS).sum() * 2 < corpus.upos.known.sum():
            listing = ", ".join(sorted(set(corpus.upos.values()).difference(UPOS_TAGS))[:5])
            raise InputError(corpus.name, f"has tags in UPOS that are not UD's ({listing}); move them to XPOS")
        return "upos"
    if usable(corpus.xpos):
        runtime.progress.note("Using XPOS. With UPOS tags, UD's head rules would apply, and give far better trees.")
        return "xpos"
    runtime.progress.note(f"{corpus.name} has no tags to go by, so {DEFAULT_TAGS} are induced. Expect rough trees.")
    return None
