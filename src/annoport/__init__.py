"""A treebank, tagger, parser and entity recognizer for any language, from translations alone."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .corpus import Corpus as Corpus
    from .corpus import Links as Links
    from .corpus import Text as Text
    from .formats import read as read
    from .formats import write as write
    from .runtime import AnnoportError as AnnoportError
    from .runtime import InputError as InputError
    from .runtime import Progress as Progress
    from .workflows.convert import convert as convert

# Imported on first use, so that `annoport --help` need not wait for NumPy and Numba.
_MODULE_OF = {
    "AnnoportError": "runtime",
    "Corpus": "corpus",
    "InputError": "runtime",
    "Links": "corpus",
    "Progress": "runtime",
    "Text": "corpus",
    "convert": "workflows.convert",
    "read": "formats",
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
