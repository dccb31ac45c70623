"""Learning again, after a person has corrected part of a draft."""

from collections.abc import Sequence
from typing import NamedTuple

from ..annotation import Model, Tokenizer, Vocabulary
from ..annotation.arguments import Arguments
from ..annotation.encoded import EncoderUse
from ..annotation.tagger import Tagger
from ..annotation.training import Curriculum, train_components
from ..corpus import Corpus
from ..corpus.arguments import ARGUMENT_RELATIONS
from ..corpus.layers import BUILT_IN_LAYERS, given, without_drafts
from ..projection import Projector, Rules, Source
from ..runtime import Runtime


class Learned(NamedTuple):
    model: Model
    corpus: Corpus  # As annotated by the model together with the evidence.
    projector: Projector


def relearn(corpus: Corpus, sources: Sequence[Source], runtime: Runtime, earlier: Model | None = None) -> Learned:
    """Learn from the corpus's certain values and its sources, and annotate all that is not certain afresh.

    The sources' links must be to this corpus's words. With no sources, the corpus's drafts are the soft evidence.
    An `earlier` model of the text lends its tokenizer, word classes, layers, settings and encoder. One that was
    fine-tuned is used as it then was.
    """
    parts = earlier.components if earlier else ()
    columns = earlier.columns if earlier else [layer for layer in BUILT_IN_LAYERS if given(corpus, layer).any()]
    relations = next((part.relations for part in parts if isinstance(part, Arguments)), ARGUMENT_RELATIONS)
    word_tags = next((part.word_tags for part in parts if isinstance(part, Tagger)), {})
    projected = [column for column in columns if any(source.has(column) for source in sources)]
    projector = Projector(sources, projected, rules=Rules(relations=relations))
    named = [column for column in columns if column not in BUILT_IN_LAYERS]
    use = EncoderUse(earlier.encoder) if earlier and earlier.encoder else None
    curriculum = Curriculum(named, word_tags, columns, relations, encoder=use)
    vocabulary = earlier.vocabulary if earlier else Vocabulary.train(corpus, [], runtime)
    components, annotated = train_components(
        without_drafts(corpus, projected), vocabulary, projector, curriculum, runtime
    )
    tokenizer = earlier.tokenizer if earlier else Tokenizer.train(corpus, runtime)
    return Learned(Model(tokenizer, vocabulary, components), annotated, projector)
