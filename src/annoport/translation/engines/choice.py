"""From the name that a user gives to an engine."""

from ...runtime import AnnoportError
from .command import Command
from .endpoint import Endpoint
from .engine import Engine
from .models import OwnModel, PretrainedModel


def open_engine(name: str, language: str | None = None) -> Engine:
    """`language` is that of the text, for the engines that must be told."""
    kind, _, rest = name.partition(":")
    if language and kind.strip().lower() not in ("hf", "openai"):
        raise AnnoportError("only hf: and openai: engines are told the language; leave out --language")
    if rest := rest.strip():
        match kind.strip().lower():
            case "command":
                return Command(rest)
            case "hf":
                return PretrainedModel(rest, language)
            case "openai":
                return Endpoint(rest, language)
            case "mt":
                return OwnModel(rest)
    if name.endswith(".annoport"):
        return OwnModel(name)
    # The name is not repeated, since a mistyped address or command may hold a key.
    raise AnnoportError("name the engine as 'command:PROGRAM ARGUMENTS', hf:MODEL, openai:MODEL@URL or mt:FILE")
