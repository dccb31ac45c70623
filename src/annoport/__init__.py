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
    from .formats import read as read
    from .formats import write as write
    from .runtime import AnnoportError as AnnoportError
    from .runtime import InputError as InputError
    from .runtime import Progress as Progress
    from .workflows.align import align as align
    from .workflows.annotate import annotate as annotate
    from .workflows.convert import convert as convert
    from .workflows.demo import demo as demo
    from .workflows.export import export as export
    from .workflows.knowledge import Knowledge as Knowledge
    from .workflows.project import project as project
    from .workflows.score import score as score
    from .workflows.symmetrize import symmetrize as symmetrize
    from .workflows.train import train as train
    from .workflows.transfer import Transfer as Transfer
    from .workflows.transfer import transfer as transfer

# Imported on first use, so that `annoport --help` need not wait for NumPy and Numba.
_MODULE_OF = {
    "AlignedPair": "alignment",
    "Aligner": "alignment",
    "Alignment": "alignment",
    "AnnoportError": "runtime",
    "Corpus": "corpus",
    "InputError": "runtime",
    "Knowledge": "workflows.knowledge",
    "Links": "corpus",
    "Model": "annotation",
    "Progress": "runtime",
    "Text": "corpus",
    "Transfer": "workflows.transfer",
    "align": "workflows.align",
    "annotate": "workflows.annotate",
    "convert": "workflows.convert",
    "demo": "workflows.demo",
    "export": "workflows.export",
    "project": "workflows.project",
    "read": "formats",
    "score": "workflows.score",
    "symmetrize": "workflows.symmetrize",
    "train": "workflows.train",
    "transfer": "workflows.transfer",
    "write": "formats",
}
__all__ = list(_MODULE_OF)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'annoport' has no attribute {name!r}")
        return getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)

    def __dir__() -> list[str]:
        return __all__
