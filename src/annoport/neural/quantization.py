"""Linear layers in 8-bit integers, which an x86 processor multiplies about twice as fast as floats."""

from typing import Any

import torch

# Without VNNI, two products are added in 16 bits, so the weights give up a bit to keep that sum from saturating.
_WEIGHT_LEVELS, _INPUT_LEVELS, _ZERO = 63, 127, 128


def is_fast_here() -> bool:
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")


def quantize(model: Any) -> None:
    for module in list(model.modules()):
        for name, child in module.named_children():
            if type(child) is torch.nn.Linear:
                setattr(module, name, IntegerLinear(child))


class IntegerLinear(torch.nn.Module):  # type: ignore[misc]
    """Each subword is scaled alone, so that its vector does not depend on the rest of the batch."""

    def __init__(self, linear: Any) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self._steps = weight.abs().amax(1).clamp(min=1e-12) / _WEIGHT_LEVELS
        self._packed = torch.ops.onednn.qlinear_prepack((weight / self._steps[:, None]).round().to(torch.int8), None)
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()

    def forward(self, inputs: Any) -> Any:
        rows = inputs.reshape(-1, inputs.shape[-1])
        step = torch.maximum(rows.amax(1, True), -rows.amin(1, True)).clamp_(min=1e-12) / _INPUT_LEVELS
        levels = (rows / step).add_(_ZERO + 0.5).to(torch.int16).to(torch.uint8)
        weights = self._packed, self._steps, self._zeros
        products = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, _ZERO, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, products, step, out=products).view(*inputs.shape[:-1], -1)
