"""A treebank, tagger, parser and entity recognizer for any language, from translations alone."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .alignment import AlignedPair as AlignedPair
    from .alignment import Aligner as Aligner
    from .alignment import Alignment as Alignment
    from .annotation import Model as Model
    from .corpus import Corpus as Corpus
    from .corpus import Links as Links
    from .corpus import Text as Text
    from .corpus.selection import Oracle as Oracle
    from .formats import read as read
    from .formats import write as write
    from .query import Groups as Groups
    from .query import Index as Index
    from .query import Matches as Matches
    from .query import RequestError as RequestError
    from .query import TimeLimitError as TimeLimitError
    from .runtime import AnnoportError as AnnoportError
    from .runtime import InputError as InputError
    from .runtime import Progress as Progress
    from .web import review as review
    from .workflows import mt as mt
    from .workflows import senses as senses
    from .workflows import verbs as verbs
    from .workflows.align import align as align
    from .workflows.annotate import annotate as annotate
    from .workflows.bootstrap import Bootstrapped as Bootstrapped
    from .workflows.bootstrap import bootstrap as bootstrap
    from .workflows.check import check as check
    from .workflows.checking.result import Check as Check
    from .workflows.convert import convert as convert
    from .workflows.demo import demo as demo
    from .workflows.export import export as export
    from .workflows.induce import induce as induce
    from .workflows.knowledge import Knowledge as Knowledge
    from .workflows.many_targets import Outcome as Outcome
    from .workflows.many_targets import transfer_many as transfer_many
    from .workflows.pair import SentencePairs as SentencePairs
    from .workflows.pair import pair as pair
    from .workflows.project import project as project
    from .workflows.score import score as score
    from .workflows.search import load_index as load_index
    from .workflows.search import search as search
    from .workflows.settings import Settings as Settings
    from .workflows.symmetrize import symmetrize as symmetrize
    from .workflows.task import Task as Task
    from .workflows.train import train as train
    from .workflows.transfer import Transfer as Transfer
    from .workflows.transfer import transfer as transfer
    from .workflows.valency import valency as valency

# Imported on first use, so that `annoport --help` need not wait for NumPy and Numba.
_MODULE_OF = {
    "AlignedPair": "alignment",
    "Aligner": "alignment",
    "Alignment": "alignment",
    "AnnoportError": "runtime",
    "Bootstrapped": "workflows.bootstrap",
    "Check": "workflows.checking.result",
    "Corpus": "corpus",
    "Groups": "query",
    "Index": "query",
    "InputError": "runtime",
    "Knowledge": "workflows.knowledge",
    "Links": "corpus",
    "Matches": "query",
    "Model": "annotation",
    "Oracle": "corpus.selection",
    "Outcome": "workflows.many_targets",
    "Progress": "runtime",
    "RequestError": "query",
    "SentencePairs": "workflows.pair",
    "Settings": "workflows.settings",
    "Task": "workflows.task",
    "Text": "corpus",
    "TimeLimitError": "query",
    "Transfer": "workflows.transfer",
    "align": "workflows.align",
    "annotate": "workflows.annotate",
    "bootstrap": "workflows.bootstrap",
    "check": "workflows.check",
    "convert": "workflows.convert",
    "demo": "workflows.demo",
    "export": "workflows.export",
    "induce": "workflows.induce",
    "load_index": "workflows.search",
    "pair": "workflows.pair",
    "project": "workflows.project",
    "read": "formats",
    "review": "web",
    "score": "workflows.score",
    "search": "workflows.search",
    "symmetrize": "workflows.symmetrize",
    "train": "workflows.train",
    "transfer": "workflows.transfer",
    "transfer_many": "workflows.many_targets",
    "valency": "workflows.valency",
    "write": "formats",
}
# A command with subcommands is a module with a function for each.
_GROUPS = ("mt", "senses", "verbs")
__all__ = [*_MODULE_OF, *_GROUPS]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name in _GROUPS:
            return import_module(f".workflows.{name}", __name__)
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'annoport' has no attribute {name!r}")
        return getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)

    def __dir__() -> list[str]:
        return __all__
