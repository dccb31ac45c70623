"""From source annotation and links to evidence on the target, a module for each layer."""

from .plain import project_plainly
from .projector import Projector
from .realignment import realigned
from .rules import Rules
from .source import Source
from .splits import propose_splits

__all__ = ["Projector", "Rules", "Source", "project_plainly", "propose_splits", "realigned"]
