"""Loading a model file of any kind, with all the checks that its command would make."""

import sys
from importlib import import_module

from ...formats.model_file import kind_of, read_model
from ...runtime import PathLike
from .result import Content

MODEL = "annoport"
# Imported only when needed, since each loads Numba.
_CLASSES = {
    "annotation": ("annotation", "Model"),
    "alignment": ("alignment", "Aligner"),
    "translation": ("translation.translator", "Translator"),
    "senses": ("lexical.senses", "SenseModel"),
}


def model_content(path: PathLike) -> Content:
    if (kind := kind_of(path)) in _CLASSES:
        module, name = _CLASSES[kind]
        getattr(import_module(f"...{module}", __package__), name).load(path)
    else:  # Another command's own file, of which only the layout and the checksum can be checked.
        read_model(path, kind, sys.maxsize, lambda _: None)
    return Content(str(path), "model", model=kind)
