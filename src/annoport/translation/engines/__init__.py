"""Engines that translate a text into English, behind one interface and a cache on disk."""

from .batches import translate_segments
from .choice import open_engine
from .engine import Engine, Reply

__all__ = ["Engine", "Reply", "open_engine", "translate_segments"]
