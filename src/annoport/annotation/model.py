"""A model: a tokenizer, and a component for each layer that it knows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import resources
from typing import Protocol

from ..corpus import Column, Corpus
from ..corpus.faults import check_given_heads, check_lengths
from ..corpus.layers import ARGUMENTS
from ..corpus.soundness import check_corpus
from ..corpus.witness import Witness
from ..formats.model_file import State, read_model, require, write_model
from ..neural.encoder import Encoder
from ..runtime import PathLike, Runtime
from .arguments import Arguments
from .delexicalized import Delexicalizer
from .draft import Draft
from .encoded import EncoderVoter
from .fine_tagger import FineTagger
from .labeller import Labeller
from .lemmatizer import Lemmatizer
from .morphology import Morphology
from .number import NumberClues
from .parser import Parser
from .tagger import Tagger, with_tag_atoms
from .tokenizer import Tokenizer
from .vocabulary import Vocabulary

FORMAT_VERSION = 1
ENGLISH = "en"
WORD_CLASS_TAGS = tuple(f"class {number}" for number in range(30))
_KIND = "annotation"
_MOST_COMPONENTS = 1000


class Component(Protocol):
    @property
    def columns(self) -> Sequence[str]: ...

    def apply(self, draft: Draft, runtime: Runtime) -> Draft: ...

    def state(self) -> State: ...


_COMPONENTS = {
    "encoder": EncoderVoter,
    "tagger": Tagger,
    "fine tagger": FineTagger,
    "delexicalizer": Delexicalizer,
    "parser": Parser,
    "arguments": Arguments,
    "number clues": NumberClues,
    "features": Morphology,
    "labels": Labeller,
    "lemmas": Lemmatizer,
}


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    components: Sequence[Component]  # Each may use the layers of those before it.

    def __repr__(self) -> str:
        return f"<Model of {', '.join(['words', *self.columns])}>"

    @property
    def columns(self) -> list[str]:
        """The CoNLL-U columns and MISC items that the model fills."""
        return [column for part in self.components for column in part.columns]

    @property
    def encoder(self) -> Encoder | None:
        """The pretrained encoder that the model needs, with its `name` and `revision`."""
        return next((part.encoder for part in self.components if isinstance(part, EncoderVoter)), None)

    def with_encoder_at(self, name: PathLike) -> "Model":
        """The same model, for when its encoder's folder has moved."""
        components = [
            replace(part, encoder=part.encoder.moved_to(name)) if isinstance(part, EncoderVoter) else part
            for part in self.components
        ]
        return replace(self, components=components)

    @classmethod
    def load(cls, path: PathLike) -> "Model":
        """Read a model file, or the built-in English model for `en`."""
        if path == ENGLISH:
            return english_model()
        return read_model(path, _KIND, FORMAT_VERSION, cls.from_state)

    @classmethod
    def from_state(cls, state: State) -> "Model":
        require(len(state["components"]) <= _MOST_COMPONENTS, "there are too many components")
        components = [_COMPONENTS[name].from_state(stored) for name, stored in state["components"]]  # type: ignore[attr-defined]
        return cls(Tokenizer.from_state(state["tokenizer"]), Vocabulary.from_state(state["vocabulary"]), components)

    def state(self) -> State:
        name_of = {kind: name for name, kind in _COMPONENTS.items()}
        return {
            "tokenizer": self.tokenizer.state(),
            "vocabulary": self.vocabulary.state(),
            "components": [[name_of[type(part)], part.state()] for part in self.components],
        }

    def save(self, path: PathLike) -> None:
        write_model(path, _KIND, FORMAT_VERSION, self.state())

    def apply(self, corpus: Corpus, runtime: Runtime, witness: Witness | None = None) -> Corpus:
        """Fill the corpus's gaps, keeping to all that it gives."""
        check_corpus(corpus)
        if not corpus.word_count:
            return corpus
        if "head" in self.columns:
            check_lengths(corpus)
            check_given_heads(corpus)
        draft = first_draft(corpus, self.vocabulary, witness or Witness(), keep_beliefs=ARGUMENTS in self.columns)
        with runtime.stage("Annotating", len(self.components)) as advance:
            for component in self.components:
                draft = component.apply(draft, runtime)
                advance(1)
        return draft.corpus


@cache
def english_model() -> Model:
    with resources.as_file(resources.files(__package__) / "english.annoport") as built_in:
        return Model.load(built_in)


def first_draft(
    corpus: Corpus, vocabulary: Vocabulary, witness: Witness, disguise: float = 1.0, *, keep_beliefs: bool = False
) -> Draft:
    """Word classes stand in for tags until a tagger, if there is one, replaces them."""
    items = vocabulary.describe(corpus, disguise)
    classes = Column.of_labels(items.atoms["class"], WORD_CLASS_TAGS)
    return with_tag_atoms(Draft(corpus, items, witness, {} if keep_beliefs else None), classes)
