"""Finding an encoder, in a folder or on the Hugging Face hub, without loading it."""

import hashlib
import json
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ..runtime import InputError
from .loading import hub_answers, missing_extra, not_downloaded

RECOMMENDED = "sentence-transformers/LaBSE"
_CONFIG = "config.json"
_MODEL_FILES = (".json", ".safetensors", ".bin", ".model", "vocab.txt", "merges.txt")  # Not notes or texts.
_HASHED = "sha256:"


class Repository(NamedTuple):
    name: str  # On the hub, or a folder's full path.
    revision: str  # A commit on the hub, or a hash of the folder's files.
    layers: int
    width: int


def find_repository(name: str, revision: str | None = None) -> Repository:
    """The latest revision, or the one given. A name that is a folder here is that folder."""
    for package in ("torch", "transformers"):
        if find_spec(package) is None:
            raise missing_extra(package)
    if not name.strip():
        raise InputError("the encoder", f"has an empty name; give a folder, or a model such as {RECOMMENDED}")
    try:
        folder = Path(name).expanduser()
        local = folder.is_dir()
    except (OSError, RuntimeError):  # Too long a name, no right to look, or `~nobody`.
        raise InputError(name, "is not a folder that can be read; check the name") from None
    if local:
        name, config = str(folder.resolve()), folder / _CONFIG
    elif revision and revision.startswith(_HASHED):
        problem = "is not a folder, and the model was trained with the encoder in one"
        raise InputError(name, f"{problem}; put that back, or give its new place to annotate or align as --encoder")
    elif folder.is_absolute() or folder.exists() or name.startswith("."):
        raise InputError(name, "is not a folder; give --encoder one that holds an encoder, or a Hugging Face name")
    else:
        config = _downloaded_config(name, revision)
    try:
        sizes = json.loads(config.read_bytes())
        layers = int(sizes.get("num_hidden_layers") or sizes["n_layers"])
        width = int(sizes.get("hidden_size") or sizes.get("dim") or sizes["emb_dim"])
        # The hub's client keeps each revision in a folder named after its commit, which may have been copied here.
        found = config.parent.name if not local or folder.resolve().name == revision else _digest(folder)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise InputError(name, f"has no {_CONFIG} of a text encoder; name one such as {RECOMMENDED}") from None
    if revision and revision != found:
        if not revision.startswith(_HASHED):
            advice = f"give the hub's name for it, or a copy of its snapshot folder, named {revision}"
            raise InputError(name, f"may not be the revision that the model was trained with; {advice}")
        raise InputError(name, "is not the encoder that the model was trained with; restore that one, or train again")
    return Repository(name, found, layers, width)


def _downloaded_config(name: str, revision: str | None) -> Path:
    from huggingface_hub import errors, hf_hub_download

    try:
        return Path(hf_hub_download(name, _CONFIG, revision=revision, local_files_only=not hub_answers(name)))
    except Exception as error:  # The hub's client also lets its HTTP library's errors through.
        refusals = errors.HfHubHTTPError, errors.HFValidationError
        if isinstance(error, refusals) or isinstance(error.__cause__, refusals):
            problem = "is not a folder, nor a model that the Hugging Face hub lets you read"
            raise InputError(name, f"{problem}; check the name, or try {RECOMMENDED}") from None
        raise not_downloaded(name) from None


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.iterdir()):
        if path.name.endswith(_MODEL_FILES) and not path.name.startswith(".") and path.is_file():
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return _HASHED + digest.hexdigest()
