"""What every pretrained model needs: the extra's packages, and its files. This module does not import torch."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from ..runtime import AnnoportError, InputError


def missing_extra(package: str | None) -> AnnoportError:
    return AnnoportError(f"a Hugging Face model needs {package}; run: pip install 'annoport[neural]'")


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

    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()  # It would list the layers that are left out on purpose.
    safely = {"revision": revision, "trust_remote_code": False}
    try:
        model, report = getattr(transformers, kind).from_pretrained(
            name, weights_only=True, output_loading_info=True, **safely, **options
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **safely)
    except Exception as error:  # The hub, the weight formats and the tokenizers share no narrower class.
        cause = str(error).strip().partition("\n")[0]
        raise InputError(name, f"cannot be loaded ({cause}); {advice}") from None
    if lacking := sorted(part for part in report["missing_keys"] if "pooler" not in part):  # They would be random.
        raise InputError(name, f"has no weights for {lacking[0]}; {advice}")
    return tokenizer, model.to(device())
