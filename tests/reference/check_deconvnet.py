"""Checks our DeconvNet's scores, loss, gradients and SGD against PyTorch's on the same weights.

Training is compared in double precision. Inference is our fp32 path, in which rounding turns a few pooling near-ties.
"""

import sys

import torch
from paper_networks import deconvnet, imagenet_input, relative_error
from safetensors.torch import load_file
from torch.nn import functional as nnf

case = load_file(sys.argv[1])
weights = {name.removeprefix("start."): value.clone() for name, value in case.items() if name.startswith("start.")}
learned = {name: value.requires_grad_() for name, value in weights.items() if f"gradient.{name}" in case}
assert len(learned) == 29 * 4 + 2, len(learned)
inputs = imagenet_input(case["pixels"].double())


def check(what: str, found: torch.Tensor, expected: torch.Tensor, tolerance: float) -> None:
    error = relative_error(found, expected)
    assert error < tolerance, f"{what} is off by {error}"


with torch.no_grad():
    scores = deconvnet(weights, inputs, training=False)
spread = scores.mean((0, 2, 3), keepdim=True)
check("the scores", case["scores"] - spread, scores - spread, 0.02)

loss = nnf.cross_entropy(deconvnet(weights, inputs, training=True), case["labels"].long(), ignore_index=255)
check("the loss", case["loss"], loss, 1e-4)
torch.autograd.backward(loss)
for name, value in learned.items():
    # Batch norm cancels the bias before it, whose gradient is then only rounding.
    if not name.endswith(".bias") or name == "classes.bias":
        assert value.grad is not None
        check(f"the gradient of {name}", case[f"gradient.{name}"], value.grad, 1e-4)
    value.grad = case[f"gradient.{name}"]

optimiser = torch.optim.SGD(learned.values(), lr=0.1, momentum=0.9, weight_decay=0.05)
optimiser.step()
optimiser.step()
for name, value in weights.items():
    check(f"{name} after two steps", case[f"end.{name}"], value, 1e-6)
