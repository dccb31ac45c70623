"""What every pretrained model needs: the extra's packages, and its files. This module does not import torch."""

import os
import pickle
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from ..runtime import AnnoportError, InputError


def whole_characters(text: str) -> str:
    """Tokenizers refuse a lone surrogate, which a Python string may hold."""
    return re.sub(r"[\ud800-\udfff]", "\ufffd", text)


def missing_extra(package: str | None) -> AnnoportError:
    return AnnoportError(f"a Hugging Face model needs {package}; run: pip install 'annoport[neural]'")


def not_downloaded(name: str) -> InputError:
    problem = "is not all on this machine, and the Hugging Face hub cannot be reached"
    return InputError(name, f"{problem}; connect once to download it, or name a folder that holds it")


def hub_answers(name: str) -> bool:
    """Asks once. With no network, the hub's client would retry each file for minutes before it used its own copy."""
    from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=constants.HF_HUB_ETAG_TIMEOUT)
    except Exception as error:  # The client also lets its HTTP library's errors through.
        return isinstance(error, errors.HfHubHTTPError | errors.HFValidationError)  # A refusal is an answer.
    return True


@contextmanager
def needing_extra() -> Iterator[None]:
    try:
        yield
    except ImportError as missing:
        raise missing_extra(missing.name) from None


@cache
def device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def load_pretrained(kind: str, name: str, advice: str, revision: str | None = None, **options: Any) -> tuple[Any, Any]:
    """The tokenizer, and the model as that `Auto` class, on a GPU if there is one. No code of theirs is ever run."""
    with needing_extra():
        import torch  # noqa: F401 (without it, transformers would fail later and less clearly)
        import transformers
        from safetensors import SafetensorError

    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()  # It would list the layers that are left out on purpose.
    # For pickled weights it would ask a web service, in the user's name, to open a pull request on the model.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    offline = not os.path.isdir(name) and not hub_answers(name)  # noqa: PTH112 (a Path refuses long names)
    safely = {"revision": revision, "trust_remote_code": False, "local_files_only": offline}
    try:
        model, report = getattr(transformers, kind).from_pretrained(
            name, weights_only=True, output_loading_info=True, **safely, **options
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **safely)
    except (pickle.UnpicklingError, SafetensorError, EOFError):  # Torch's own message advises running the code.
        problem = "has weights that are damaged, or that hold code, which is never run"
        raise InputError(name, f"{problem}; download them again in full, as safetensors if there is a choice") from None
    except Exception as error:  # The hub, the weight formats and the tokenizers share no narrower class.
        cause = str(error).strip().partition("\n")[0]
        if offline and isinstance(error, OSError):
            raise not_downloaded(name) from None
        raise InputError(name, f"cannot be loaded ({cause}); {advice}") from None
    if lacking := sorted(part for part in report["missing_keys"] if "pooler" not in part):  # They would be random.
        raise InputError(name, f"has no weights for {lacking[0]}; {advice}")
    return tokenizer, model.to(device())
