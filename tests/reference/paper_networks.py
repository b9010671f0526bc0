"""DeconvNet in plain PyTorch, from the paper's table, and what the checks of our networks share."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional as nnf

DEPTHS = (2, 2, 3, 3, 3)
WIDTHS = (8, 16, 32, 64, 64)
CONNECTED = 128


def deconvnet(weights: Mapping[str, Tensor], x: Tensor, training: bool) -> Tensor:
    def layer(name: str, x: Tensor) -> Tensor:
        kernel = weights[f"{name}.weight"]
        operator = nnf.conv_transpose2d if "deconv" in name else nnf.conv2d
        x = operator(x, kernel, weights[f"{name}.bias"], padding=int(kernel.shape[-1] == 3))
        mean, variance, scale, shift = (weights[f"{name}.{part}"] for part in ("mean", "variance", "scale", "shift"))
        return nnf.relu(nnf.batch_norm(x, mean, variance, scale, shift, training))

    switches = []
    for stage, depth in enumerate(DEPTHS, 1):
        for number in range(1, depth + 1):
            x = layer(f"conv{stage}_{number}", x)
        x, where = nnf.max_pool2d(x, 2, return_indices=True)
        switches.append(where)
    for name in ("fc6", "fc7", "fc6-deconv"):
        x = layer(name, x)
    for stage, depth in reversed(list(enumerate(DEPTHS, 1))):
        x = nnf.max_unpool2d(x, switches.pop(), (2, 2))
        for number in range(1, depth + 1):
            x = layer(f"deconv{stage}_{number}", x)
    return nnf.conv2d(x, weights["classes.weight"], weights["classes.bias"])


def imagenet_input(pixels: Tensor) -> Tensor:
    mean, deviation = torch.tensor([123.675, 116.28, 103.53]), torch.tensor([58.395, 57.12, 57.375])
    return ((pixels - mean) / deviation).permute(0, 3, 1, 2).contiguous()


def relative_error(found: Tensor, expected: Tensor) -> float:
    return float((found.detach() - expected.detach()).norm() / expected.detach().norm())
